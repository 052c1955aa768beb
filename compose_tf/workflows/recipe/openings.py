"""Model-written beginnings of mail and forum posts, for the teacher to continue."""

from random import Random

from compose_tf.text.aliases import GIVEN, alias_pools

TOPICS = (
    "the budget", "the contract", "the invoice", "the quarterly report", "the job offer",
    "the interview", "the release", "the roadmap", "the workshop", "the conference talk",
    "the grant proposal", "the paper", "the reviews", "the thesis", "the seminar", "the lease",
    "the repairs", "the delivery", "the refund", "the booking", "the trip", "the weekend",
    "the birthday party", "the school play", "the appointment", "the new website", "the slides",
)  # fmt: skip
TECHNICAL = (
    "the build", "the unit tests", "the pull request", "the installer", "the database",
    "the compiler", "the Python package", "the R package", "the documentation", "the API",
    "the Docker image", "the network driver", "the firmware", "the memory leak", "the cluster",
    "the regression model", "the dependencies", "the config file", "the server", "the backup",
)  # fmt: skip
MAILS = (
    "Hi {name},\n\nThanks for your note about {topic}.",
    "Hi {name},\n\nI wanted to follow up on {topic}.",
    "Dear {name},\n\nI am writing to you about {topic}.",
    "Hey {name},\n\nQuick question about {topic}:",
    "Hello {name},\n\nSorry for the late reply. As for {topic},",
    "Hi all,\n\nHere is an update on {topic}.",
    "Hi {name},\n\nCould you take a look at {topic}?",
    "Hi {name},\n\nIt was good to talk about {topic} yesterday.",
)
POSTS = (
    "Hi everyone,\n\nI'm having trouble with {topic}.",
    "I think the problem is in {topic}.",
    "Thanks for the report. I had a look at {topic}, and",
    "You don't need to change {topic} for that. Instead,",
    "Has anyone tried updating {topic}? When I",
    "That's expected. The way {topic} works is",
    "In my experience, {topic}",
    "Dear list,\n\nAfter the last change to {topic},",
)


def opening(random: Random, locale: str) -> str:
    forms, topics = random.choice([(MAILS, TOPICS + TECHNICAL), (POSTS, TECHNICAL)])
    name = random.choice(alias_pools(locale)[GIVEN])
    return random.choice(forms).format(name=name, topic=random.choice(topics))

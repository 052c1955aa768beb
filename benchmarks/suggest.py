"""The time of a key, of a paste and of a cold start, with no profile and with a large one.

python benchmarks/suggest.py [MAIL] [--model transformer] [--keys 3000] [--learned 50000]
"""

import os
import tempfile
from collections.abc import Sequence
from datetime import datetime
from itertools import islice
from pathlib import Path

import click
import numpy as np
from apps import context_of, timed, typing
from children import compose_tf
from inputs import grown, long_draft, mail_argument, read_shuffled

from compose_tf import Composer
from compose_tf.mail.jsonl import write_jsonl
from compose_tf.mail.message import Message

NOW = datetime(2025, 3, 14, 9, 30)
Press = tuple[Message, str]


@click.command(help=__doc__)
@mail_argument
@click.option("--model", default="transformer", show_default=True)
@click.option("--keys", default=3000, show_default=True)
@click.option("--learned", default=50_000, show_default=True, help="Messages in the profile.")
@click.option("--starts", default=5, show_default=True, help="Cold starts, of which the median.")
def main(mail: Path, model: str, keys: int, learned: int, starts: int) -> None:
    messages = read_shuffled(mail)
    presses = list(islice(typing(messages), keys))
    typed = {message for message, _ in presses}
    others = [message for message in messages if message not in typed]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["COMPOSE_TF_HOME"] = scratch
        history, profile = Path(scratch, "history.jsonl"), Path(scratch, "large")
        write_jsonl(grown(others, learned), history)
        learning = compose_tf("learn", history, "--profile", profile)

        plain, personal = time_keys(presses, Composer.load(model), Composer.load(model, profile))
        before = long_draft(others, 5000) + "\n\n"
        (late,) = time_keys([(m, before + draft) for m, draft in presses], Composer.load(model))
        pasted = [(m, ((m.body + "\n") * (10**6 // len(m.body)))[: 10**6]) for m in others[:10]]
        (pastes,) = time_keys(pasted, Composer.load(model))

        print("| ms | Mean | p50 | p90 | p99 | Slowest |\n|---|--:|--:|--:|--:|--:|")
        for name, times in {
            "A key": plain,
            "A key after 5,000 words": late,
            f"A key, with {learned:,} messages learned": personal,
            "A paste of 1 MB": pastes,
        }.items():
            figures = times.mean(), *np.percentile(times, [50, 90, 99, 100])
            print(f"| {name} | {' | '.join(f'{figure:.2f}' for figure in figures)} |")

        print("\n| From a cold process | Seconds | Peak MB |\n|---|--:|--:|")
        for name, options in {"": [], ", with the profile": ["--profile", profile]}.items():
            command = "suggest", "Thanks for the upd", "--model", model, *options
            seconds, peak = np.median([compose_tf(*command)[:2] for _ in range(starts)], axis=0)
            print(f"| `compose-tf suggest`{name} | {seconds:.2f} | {peak:.0f} |")
        print(f"| `compose-tf learn` | {learning.seconds:.1f} | {learning.megabytes:.0f} |")
    rise = np.percentile(personal, 90) / np.percentile(plain, 90) - 1
    print(f"\n{learning.printed.splitlines()[-1].replace(str(profile), 'use')}")
    print(f"It changes p90 by {rise:+.0%}.")


def time_keys(presses: Sequence[Press], *composers: Composer) -> np.ndarray:
    """A row of milliseconds for each Composer. They take turns, so that noise hits them alike."""
    asks = [
        lambda m, draft, composer=composer: composer.suggest(draft, **context_of(m), date=NOW)
        for composer in composers
    ]
    return np.array([[timed(ask, *press) for ask in asks] for press in presses]).T


if __name__ == "__main__":
    main()

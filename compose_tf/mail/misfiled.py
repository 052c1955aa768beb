"""Tells received mail that lies in a sent folder from the writer's own."""

from collections import Counter, defaultdict

from compose_tf.mail.letter import Letter
from compose_tf.mail.people import ADDRESS, Person

MARGIN = 2  # the writer has at least this many times a stranger's mail in their sent folders


class Misfiled:
    """Some clients file a whole conversation under Sent, and people drag mail there."""

    def __init__(self) -> None:
        self._sent: Counter[Person] = Counter()
        self._wrote_to: defaultdict[Person, Counter[str]] = defaultdict(Counter)

    def note(self, letter: Letter) -> None:
        """Count a mail in a sent folder."""
        addresses = {person.address for person in letter.to if person.address}
        self._sent[letter.sender] += 1
        self._wrote_to[letter.sender].update({*addresses, *ADDRESS.findall(letter.copied.lower())})

    def strangers(self) -> set[str]:
        """The senders whose mail there mostly went to someone else, who sent far more of it."""
        by_address = {person.address: person for person, _ in self._sent.most_common()[::-1]}
        return {
            str(sender)
            for sender, sent in self._sent.items()
            for address, count in self._wrote_to[sender].items()
            if 2 * count >= sent
            and (owner := by_address.get(address))
            and self._sent[owner] >= MARGIN * sent
            and not (owner.matches(sender) or Person(owner.name).matches(Person(sender.name)))
        }

"""What became of each message that was read."""

from collections import Counter
from dataclasses import dataclass, field

NAMED_IN_SUMMARY = 20


@dataclass
class Tally:
    """read = kept + dropped + unreadable, once reading has ended."""

    read: int = 0
    kept: int = 0
    dropped: Counter[str] = field(default_factory=Counter)  # by reason
    unreadable: list[str] = field(default_factory=list)  # "place: cause"

    def drop_kept(self, reason: str) -> None:
        """For a caller that turns down a message after it was yielded."""
        self.kept -= 1
        self.dropped[reason] += 1

    def summary(self) -> str:
        """The closing lines of a command. They name places, and quote no mail."""
        noun = "message" if self.read == 1 else "messages"
        lines = [
            f"Read {self.read:,} {noun}: kept {self.kept:,}, skipped {self.read - self.kept:,}."
        ]
        width = len(f"{self.read:,}")
        lines += [f"  {count:>{width},}  {reason}" for reason, count in self.dropped.most_common()]
        if self.unreadable:
            lines.append(f"  {len(self.unreadable):>{width},}  unreadable")
            indent = " " * (width + 6)
            lines += [indent + note for note in self.unreadable[:NAMED_IN_SUMMARY]]
            if (more := len(self.unreadable) - NAMED_IN_SUMMARY) > 0:
                lines.append(f"{indent}and {more:,} more")
        return "\n".join(lines)

    def reasons(self) -> str:
        """Why messages were skipped, on one line."""
        counts = [f"{count:,} {reason}" for reason, count in self.dropped.most_common()]
        if self.unreadable:
            counts.append(f"{len(self.unreadable):,} unreadable ({self.unreadable[0]})")
        return ", ".join(counts) or "no messages"

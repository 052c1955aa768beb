"""Mailboxes to one file of message JSONL, for training."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from compose_tf.errors import ComposeError
from compose_tf.mail.jsonl import read_jsonl, write_jsonl
from compose_tf.mail.message import Message
from compose_tf.mail.selection import Selection
from compose_tf.mail.sources import (
    AskPassword,
    Progress,
    is_local,
    message_key,
    read_mail,
    resolve_source,
)
from compose_tf.mail.tally import Tally

EVERY_SENDER = Selection(every_sender=True)


def prepare(
    sources: Iterable[str | Path],
    out: str | Path,
    selection: Selection = EVERY_SENDER,
    *,
    progress: Progress | None = None,
    ask_password: AskPassword | None = None,
) -> Tally:
    """Write the sources' cleaned messages to `out`, whole or not at all."""
    resolved = [resolve_source(source) for source in sources]
    out = Path(out)
    _check_output(out, [Path(source) for source in resolved if is_local(source)])
    tally = Tally()

    def messages() -> Iterator[Message]:
        seen = set()
        for message in read_mail(
            resolved, selection, tally, progress=progress, ask_password=ask_password
        ):
            key = message_key(replace(message, date=""))  # a copy's clock may have been changed
            if key in seen:
                tally.drop_kept("duplicate")
            else:
                seen.add(key)
                yield message
        if not tally.kept:
            raise ComposeError(f"nothing usable in {', '.join(resolved)}: {tally.reasons()}")

    write_jsonl(messages(), out)
    return tally


def _check_output(out: Path, sources: list[Path]) -> None:
    """A slip such as `prepare --out *.mbox` must not cost a mailbox."""
    if out.is_dir():
        raise ComposeError(f"{out} is a folder; --out needs a file name, such as mail.jsonl")
    if not out.exists():
        return
    if any(out.samefile(source) for source in sources):
        raise ComposeError(f"{out} is one of the sources; choose another --out")
    if ".jsonl" not in out.suffixes and out.stat().st_size and not _is_jsonl(out):
        raise ComposeError(f"{out} exists and is not message JSONL; choose another --out")


def _is_jsonl(path: Path) -> bool:
    try:
        return any(read_jsonl(path))
    except ComposeError:
        return False

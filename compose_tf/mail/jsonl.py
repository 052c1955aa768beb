"""Message JSONL: one object a line, with the fields of `Message` as strings."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import fields
from datetime import datetime
from pathlib import Path

from compose_tf.errors import ComposeError
from compose_tf.mail.compression import naming_damage, open_compressed
from compose_tf.mail.message import Message
from compose_tf.staging import staged

FIELDS = [field.name for field in fields(Message)]


def read_jsonl(path: str | Path) -> Iterator[Message]:
    """Stream the messages of a .jsonl file, which may be .gz or .xz."""
    path = Path(path)
    if not path.is_file():
        raise ComposeError(f"{path} is not a file" if path.exists() else f"{path} does not exist")
    with naming_damage(path), open_compressed(path, "rb") as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                yield parse_line(line)
            except ComposeError as error:
                raise ComposeError(f"{path}, line {number}: {error}") from None


def parse_line(line: bytes) -> Message:
    """The message on one line. Keys other than `Message`'s are ignored, and null means missing."""
    try:
        record = json.loads(line.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise ComposeError("not UTF-8 text") from None
    except (ValueError, RecursionError):
        raise ComposeError("not message JSONL, or cut off") from None
    if not isinstance(record, dict) or record.get("body") is None:
        raise ComposeError('not a JSON object with a "body"')
    values = {key: record[key] for key in FIELDS if record.get(key) is not None}
    for key, value in values.items():
        if not isinstance(value, str):
            raise ComposeError(f'"{key}" is not a string')
        # JSON can spell half of an emoji, which no encoder downstream accepts.
        values[key] = value.encode(errors="ignore").decode().replace("\r\n", "\n")
    try:
        if values.get("date"):
            datetime.fromisoformat(values["date"])
    except ValueError:
        raise ComposeError('"date" is not ISO 8601, like 2024-05-31T09:30:00+02:00') from None
    return Message(**values)


def write_jsonl(messages: Iterable[Message], path: str | Path) -> int:
    """Write the whole file or nothing, compressed if it is named .gz or .xz. Returns the count."""
    count = 0
    with (
        staged(Path(path)) as draft,
        open_compressed(draft, "wt", encoding="utf-8", newline="\n") as file,
    ):
        for message in messages:
            record = {key: getattr(message, key) for key in FIELDS}
            file.write(json.dumps(record, ensure_ascii=False) + "\n")
            count += 1
    return count

"""Kaggle's layout of the Enron corpus: a CSV with the columns `file` and `message`."""

import csv
import io
from collections.abc import Iterator
from functools import partial
from typing import IO

from compose_tf.errors import ComposeError
from compose_tf.mail import limits
from compose_tf.mail.letter import Found, Letter, unreadable
from compose_tf.mail.mime import parse_letter


def read_csv(stream: IO[bytes], place: str) -> Iterator[Found]:
    csv.field_size_limit(max(csv.field_size_limit(), 10 * limits.TEXT_CHARACTERS))
    # Each message names its own charset, so bytes that are not UTF-8 pass through unchanged.
    text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape", newline="")
    header = next(filter(str.strip, iter(partial(text.readline, 10_000), "")), "")
    delimiter = max(",;\t", key=header.count)  # a spreadsheet saves with its locale's
    columns = [name.strip().strip('"').lower() for name in header.split(delimiter)]
    rows = csv.reader(text, delimiter=delimiter, strict=True)
    try:
        if not {"file", "message"} <= set(columns):
            raise ComposeError(
                f'{place} does not start with the columns "file" and "message" '
                "of Kaggle's emails.csv"
            )
        file, message = columns.index("file"), columns.index("message")
        for number, row in enumerate((row for row in rows if any(map(str.strip, row))), 1):
            where = f"{place}, row {number}"
            if len(row) <= max(file, message) or any(row[len(columns) :]):
                yield unreadable(where, f"{len(row)} columns under a header of {len(columns)}")
            else:
                folder = tuple(row[file].strip().split("/")[:-1])
                yield Found(where, folder, partial(parse_cell, row[message]))
    except csv.Error as error:
        raise ComposeError(
            f"{place} is cut off or damaged at line {rows.line_num + 1} ({error})"
        ) from error
    finally:
        text.detach()


def parse_cell(cell: str) -> Letter:
    return parse_letter(cell.lstrip().encode(errors="surrogateescape"))

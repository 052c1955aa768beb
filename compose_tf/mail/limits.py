"""Sizes past which input is refused. Each is well above real mail."""

MEGABYTE = 2**20

MESSAGE_BYTES = 160 * MEGABYTE  # with attachments; Exchange stops at 150 MB
HEADER_BYTES = MEGABYTE
TEXT_CHARACTERS = 5_000_000  # of one message, without attachments and inline pictures
MIME_DEPTH = 30
MIME_PARTS = 5_000
HTML_DEPTH = 5_000
ARCHIVE_DEPTH = 3  # a .tar.gz is two
EXPANSION = 100  # times the file's size; mail compresses up to about ten times
EXPANSION_FLOOR = 256 * MEGABYTE  # what even a tiny archive may unpack to

TOO_LARGE = f"larger than the limit of {MESSAGE_BYTES // MEGABYTE} MB for one message"
TOO_MUCH_TEXT = f"more text than the limit of {TEXT_CHARACTERS:,} characters"

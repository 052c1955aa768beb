"""The teacher writes: prose before it is tuned, and mail after."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

from compose_tf.mail.jsonl import read_jsonl, write_jsonl
from compose_tf.mail.message import Message
from compose_tf.models.transformer import Transformer
from compose_tf.text.aliases import GIVEN, SURNAME, alias_pools
from compose_tf.text.context import Context
from compose_tf.text.draft import clean_draft
from compose_tf.text.prompts import MailLayout
from compose_tf.text.subwords import Subwords
from compose_tf.training.plan import Progress
from compose_tf.training.sampling import Sampler
from compose_tf.workflows.recipe.corpus import is_fit
from compose_tf.workflows.recipe.openings import opening
from compose_tf.workflows.recipe.settings import Recipe

ROWS = 64  # texts written at once, and kept in one file
MIN_P = 0.003
LONGEST_PROSE = 192  # tokens
REPLIES = 0.4  # of written mail answers a text of the prose
TO_LAST_SENTENCE = re.compile(r".*[.!?](?=\s)", re.DOTALL)

Writer = Callable[[int, Random], Iterator[Message]]  # tries this many, and yields the good ones


def kept_in(
    folder: Path,
    count: int,
    new_writer: Callable[[], Writer],
    seed: int,
    report: Callable[[Progress], None],
) -> list[Message]:
    """`count` tries' worth of texts. Only the files that are missing are written."""
    files = {start: folder / f"{start}.jsonl" for start in range(0, count, ROWS)}
    if missing := [start for start, file in files.items() if not file.exists()]:
        write = new_writer()
        for start in missing:
            report(Progress(start / count, 0.0, []))
            random = Random(f"{folder.name} {seed} {start}")
            write_jsonl(filter(is_fit, write(min(ROWS, count - start), random)), files[start])
    return [message for file in files.values() for message in read_jsonl(file)]


def prose_writer(teacher: Transformer, vocabulary: Subwords, recipe: Recipe) -> Writer:
    sampler = Sampler(teacher, vocabulary.end, temperature=0.9, min_p=MIN_P)
    longest = min(LONGEST_PROSE, teacher.shape.window)

    def write(count: int, random: Random) -> Iterator[Message]:
        starts = [
            random.choice(recipe.openings) if recipe.openings else opening(random, recipe.locale)
            for _ in range(count)
        ]
        prompts = [[vocabulary.end, *vocabulary.encode(start)] for start in starts]
        written = sampler.write(prompts, longest, [random.getrandbits(32)])
        for start, ids in zip(starts, written, strict=True):
            more = _text(ids, vocabulary)
            if ids[-1:] != [vocabulary.end]:
                more = whole[0] if (whole := TO_LAST_SENTENCE.match(more)) else ""
            if is_prose(more):
                yield Message(clean_draft(start + more).strip())

    return write


def mail_writer(
    teacher: Transformer, layout: MailLayout, prose: Sequence[Message], locale: str
) -> Writer:
    """The teacher is given names and a date, and writes the subject and the body."""
    vocabulary, pools = layout.vocabulary, alias_pools(locale)
    sampler = Sampler(teacher, vocabulary.end, temperature=0.95, min_p=MIN_P)

    def header(random: Random) -> Message:
        sender, to = (
            f"{random.choice(pools[GIVEN])} {random.choice(pools[SURNAME])}" for _ in range(2)
        )
        date = datetime(2024, 1, 1) + timedelta(random.randrange(366), hours=random.randint(7, 19))
        previous = random.choice(prose).body if prose and random.random() < REPLIES else ""
        return Message("", sender, to, date.isoformat(), previous=previous)

    def write(count: int, random: Random) -> Iterator[Message]:
        headers = [header(random) for _ in range(count)]
        prompts = [layout.opening(Context.of(one), subject_line=True).head for one in headers]
        written = sampler.write(prompts, layout.window, [random.getrandbits(32)])
        for one, ids in zip(headers, written, strict=True):
            if vocabulary.body in ids and ids[-1] == vocabulary.end:
                at = ids.index(vocabulary.body)
                subject, body = (_text(part, vocabulary).strip() for part in (ids[:at], ids[at:]))
                if is_prose(body):
                    yield Message(body, one.sender, one.to, one.date, subject, one.previous)

    return write


def is_prose(text: str) -> bool:
    """Not code, a table, broken characters, or the same words over and over."""
    words = text.lower().split()
    letters = sum(map(str.isalpha, text)) / max(sum(map(len, words)), 1)
    return letters > 0.85 and len(set(words)) > 0.4 * len(words) and "\ufffd" not in text


def _text(ids: Sequence[int], vocabulary: Subwords) -> str:
    return b"".join(vocabulary.pieces[i] for i in ids).decode(errors="replace")

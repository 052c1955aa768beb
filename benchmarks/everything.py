"""Times each feature through each interface, on a small input and on one ten times as large.

python benchmarks/everything.py [MAIL] [--scale 1.0] [--only FEATURE]...

Each run is a child process with an empty profile. A command's time is the whole process's; the
others' leave out loading. Memory is the peak of the largest process. "Faster" is the peer's time
over ours, on the large input.
"""

import mailbox
import os
import pickle
import tempfile
from collections.abc import Callable, Sequence
from email.message import EmailMessage
from itertools import islice
from pathlib import Path
from textwrap import indent
from typing import NamedTuple

import cases
import click
from apps import typing
from children import Usage, compose_tf, python
from inputs import grown, long_draft, mail_argument, read_shuffled

from compose_tf.mail.jsonl import write_jsonl
from compose_tf.mail.message import Message
from compose_tf.store.catalog import available

FEATURES = ("prepare", "learn", "suggest", "heatmap", "evaluate", "train", "export", "complete")
COMMAND = "command line"


class Row(NamedTuple):
    feature: str
    interface: str
    small: int
    unit: str
    run: Callable[[int], Usage]
    peer: str = ""
    run_peer: Callable[[int], Usage] | None = None


@click.command(help=__doc__)
@mail_argument
@click.option("--scale", default=1.0, show_default=True, help="Multiplies the inputs' sizes.")
@click.option("--only", type=click.Choice(FEATURES), multiple=True, default=FEATURES)
def main(mail: Path, scale: float, only: Sequence[str]) -> None:
    messages = read_shuffled(mail)
    print("| Feature | Through | Input | Small, s | Large, s | Growth | Peak MB | Peer | Faster |")
    print("|---|---|---|--:|--:|--:|--:|---|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["COMPOSE_TF_HOME"] = scratch
        inputs = Inputs(messages, Path(scratch))
        for row in [*writers_rows(inputs), *learners_rows(inputs)]:
            if row.feature in only:
                print(measure(row, scale), flush=True)


def measure(row: Row, scale: float) -> str:
    if row.feature == "export":  # its input is a model
        sizes, described = (0, 1), row.unit
    else:
        count = max(1, round(row.small * scale))
        sizes, described = (count, 10 * count), f"{count:,} and {10 * count:,} {row.unit}"
    small, large = map(row.run, sizes)
    beside = ["", ""]
    if row.run_peer:
        peer = row.run_peer(sizes[1])
        beside = [
            f"{row.peer}: {peer.seconds:.2f} s, {peer.megabytes:,.0f} MB",
            f"{peer.seconds / large.seconds:.1f}×",
        ]
    times = f"{small.seconds:.2f}", f"{large.seconds:.2f}", f"{large.seconds / small.seconds:.1f}×"
    peaks = f"{small.megabytes:,.0f} and {large.megabytes:,.0f}"
    return f"| {' | '.join([row.feature, row.interface, described, *times, peaks, *beside])} |"


class Inputs(NamedTuple):
    messages: Sequence[Message]
    scratch: Path

    def path(self, name: str) -> Path:
        """A place that nothing has used."""
        return Path(tempfile.mkdtemp(dir=self.scratch), name)

    def jsonl(self, count: int) -> Path:
        write_jsonl(grown(self.messages, count), path := self.path("mail.jsonl"))
        return path

    def mbox(self, count: int) -> Path:
        """The messages as a mail program would keep them, with their quotes."""
        box = mailbox.mbox(path := self.path("Sent.mbox"))
        for message in grown(self.messages, count):
            letter = EmailMessage()
            letter["From"], letter["To"] = "sam@example.com", "maya@example.com"
            letter["Subject"] = " ".join(message.subject.split())
            quote = f"\n\nOn 4 Mar 2024, Maya Rao wrote:\n{indent(message.previous, '> ')}"
            letter.set_content(message.body + quote * bool(message.previous))
            box.add(letter)
        box.close()
        return path

    def keys(self, count: int) -> cases.Presses:
        return list(islice(typing(self.messages), count))

    def drafts(self, count: int) -> list[str]:
        return [message.body[: len(message.body) // 2] for message in grown(self.messages, count)]

    def words(self, count: int) -> str:
        return long_draft(self.messages, count)

    def case(self, function: Callable[..., float], *arguments: object) -> Usage:
        (path := self.path("arguments")).write_bytes(pickle.dumps(arguments))
        usage = python(cases.__file__, function.__name__, path)
        return usage._replace(seconds=float(usage.printed.split()[-1]))


def writers_rows(inputs: Inputs) -> list[Row]:
    case, keys, words, mbox = inputs.case, inputs.keys, inputs.words, inputs.mbox

    def prepare(count: int) -> Usage:
        return compose_tf("prepare", mbox(count), "--out", inputs.path("mail.jsonl"))

    def learn(count: int) -> Usage:
        return compose_tf("learn", inputs.jsonl(count), "--profile", inputs.path("profile"))

    def library(model: str) -> Callable[[int], Usage]:
        return lambda count: case(cases.library, keys(count), model)

    standard = "mailbox, email and mail-parser-reply", lambda n: case(cases.read_standard, mbox(n))
    return [
        Row(
            "prepare",
            "library",
            300,
            "messages",
            lambda n: case(cases.read_ours, mbox(n)),
            *standard,
        ),
        Row("prepare", COMMAND, 300, "messages", prepare),
        Row("learn", COMMAND, 300, "messages", learn),
        *(Row("suggest", f"library, {name}", 200, "keys", library(name)) for name in available()),
        Row("suggest", "HTTP", 200, "keys", lambda n: case(cases.http, keys(n))),
        Row("suggest", "LSP", 200, "keys", lambda n: case(cases.lsp, keys(n))),
        Row("suggest", COMMAND, 500, "words", lambda n: compose_tf("suggest", "--", words(n))),
        Row("suggest", "LiteRT step", 200, "tokens", lambda n: case(cases.litert, words(n), n)),
    ]


def learners_rows(inputs: Inputs) -> list[Row]:
    case, path = inputs.case, inputs.path

    def heatmap(count: int) -> Usage:
        return compose_tf("heatmap", "--out", path("attention.png"), "--", inputs.words(count))

    def evaluate(count: int) -> Usage:
        return compose_tf("evaluate", inputs.jsonl(count), "--messages", count)

    def train(count: int) -> Usage:
        options = "--size", "small", "--epochs", 1, "--examples", count, "--graph"
        return compose_tf("train", inputs.jsonl(max(20, count)), "--out", path("model"), *options)

    def steps(graph: bool) -> Callable[[int], Usage]:
        return lambda count: case(cases.train_steps, inputs.messages[:2000], count, graph)

    def export(kind: str) -> Callable[[int], Usage]:
        def run(which: int) -> Usage:
            model = ("seq2seq", "transformer")[which]
            out = inputs.scratch / f"{model}.{kind}"
            return compose_tf("export", "--format", kind, "--model", model, "--out", out)

        return run

    def serve(count: int) -> Usage:
        if not (exported := inputs.scratch / "transformer.savedmodel").exists():
            export("savedmodel")(1)
        return case(cases.savedmodel, inputs.drafts(count), exported)

    both = "the seq2seq and the Transformer"
    greedy = "the library", lambda count: case(cases.greedy, inputs.drafts(count))
    return [
        Row("heatmap", COMMAND, 20, "words", heatmap),
        Row("evaluate", COMMAND, 3, "messages", evaluate),
        Row("train", "library, small", 1, "batches", steps(True), "the blog's loop", steps(False)),
        Row("train", f"{COMMAND}, small", 60, "pairs", train),
        Row("export", f"{COMMAND}, SavedModel", 0, both, export("savedmodel")),
        Row("export", f"{COMMAND}, LiteRT", 0, both, export("litert")),
        Row("complete", "SavedModel", 3, "drafts", serve, *greedy),
    ]


if __name__ == "__main__":
    main()

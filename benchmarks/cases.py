"""What everything.py times inside a child process, where no command does it.

Each case imports only what it needs, since imports count towards its peak memory, and returns the
seconds of its work, without loading.
"""

import pickle
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from compose_tf.mail.message import Message

Presses = Sequence[tuple[Message, str]]


def library(presses: Presses, model: str) -> float:
    from compose_tf import Composer

    composer = Composer.load(model)

    def ask(m: Message, draft: str) -> object:
        fields = {"subject": m.subject, "previous": m.previous, "sender": m.sender, "to": m.to}
        return composer.suggest(draft, **fields, date=datetime.now())

    return seconds(ask, presses)


def http(presses: Presses) -> float:
    from apps import http_client, web_server

    with web_server("transformer") as (address, _):
        ask = http_client(address)
        ask(Message(""), "Hello")
        return seconds(ask, presses)


def lsp(presses: Presses) -> float:
    from apps import language_server

    with language_server("transformer") as ask:
        ask(Message(""), "Hello")
        return seconds(ask, presses)


def litert(text: str, tokens: int) -> float:
    """The exported step alone, a token at a time."""
    from compose_tf.store.catalog import locate
    from compose_tf.store.folder import ModelFolder
    from compose_tf.suggest.runtimes import open_runtime

    folder = ModelFolder.open(locate("transformer"))
    runtime, ids = open_runtime(folder), folder.vocabulary.encode(text)[:tokens]
    state, start = None, time.perf_counter()
    for at, token in enumerate(ids):
        (step,) = runtime.read(state if at % runtime.longest else None, [token])
        state = step.state
    return time.perf_counter() - start


def savedmodel(drafts: Sequence[str], path: Path) -> float:
    import tensorflow as tf

    loaded = tf.saved_model.load(path)
    loaded.complete(tf.constant(["Hello"]))
    return seconds(loaded.complete, [(tf.constant(drafts),)])


def greedy(drafts: Sequence[str]) -> float:
    from compose_tf import Composer

    return seconds(Composer.load().complete, zip(drafts))


def read_ours(mbox: Path) -> float:
    import mail

    return seconds(mail.read_ours, [(mbox,)])


def read_standard(mbox: Path) -> float:
    import mail

    return seconds(mail.read_standard, [(mbox,)])


def train_steps(messages: Sequence[Message], steps: int, graph: bool) -> float:
    from training import BLOG, GRAPH, epoch_of, race, spanning

    way, (shape, epoch) = GRAPH if graph else BLOG, epoch_of(messages, "small")
    return race([way], shape, spanning(epoch, steps))[way][0]


def seconds(function: Callable[..., object], calls: Iterable[Sequence[Any]]) -> float:
    start = time.perf_counter()
    for arguments in calls:
        function(*arguments)
    return time.perf_counter() - start


if __name__ == "__main__":
    print(globals()[sys.argv[1]](*pickle.loads(Path(sys.argv[2]).read_bytes())))

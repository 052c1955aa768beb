"""A Composer of a few lines, and a server around it."""

import threading
from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
from waitress import wasyncore

from compose_tf.apps.web.app import create_app
from compose_tf.apps.web.composers import Composers
from compose_tf.apps.web.server import address, create_server, listen

TOKEN = "a-token-for-the-tests"
PHRASES = (
    "Thanks for the update",
    "Best regards,\nSam",
    "Use <img src=x> tags",
    "Budget review",
    "Dear Maya,\n\nHello",
)


class FakeComposer:
    """Finishes any of PHRASES from its first two letters, and notes what it was asked."""

    def __init__(self, model="transformer", style="words", asked=None):
        self.model, self.style = model, style
        self.asked = [] if asked is None else asked

    def with_style(self, style):
        return FakeComposer(self.model, style, self.asked)

    def suggest(self, draft, *, after="", **context):
        self.asked.append(
            {"draft": draft, "after": after, "model": self.model, "style": self.style, **context}
        )
        if after.partition("\n")[0].strip():
            return None
        for phrase in PHRASES:
            for cut in range(len(phrase) - 1, 1, -1):
                if draft.endswith(phrase[:cut]):
                    return SimpleNamespace(text=phrase[cut:], confidence=0.75)
        return None

    def suggest_subject(self, subject, **context):
        return self.suggest(subject, is_subject=True, **context)

    def attention(self, draft, completion, **context):
        """Head h of layer l looks only at typed character l + h."""
        layers, heads = (1, 1) if self.model == "seq2seq" else (2, 3)
        weights = np.zeros((layers, heads, len(completion), len(draft)), np.float32)
        for layer, head in np.ndindex(layers, heads):
            weights[layer, head, :, (layer + head) % len(draft)] = 1
        return SimpleNamespace(typed=list(draft), predicted=list(completion), weights=weights)


def fake_app(asked):
    composers = Composers(["transformer", "seq2seq"], lambda name: FakeComposer(name, asked=asked))
    return create_app(composers, TOKEN)


@contextmanager
def serving(app):
    """Run the app on a free loopback port, and yield its address."""
    listener = listen(0)
    server = create_server(app, listener)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        yield address(listener, TOKEN)
    finally:
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(lambda: wasyncore.close_all(server._map))
        thread.join()

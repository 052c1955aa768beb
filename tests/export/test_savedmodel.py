import json
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import tensorflow as tf
from click.testing import CliRunner

from compose_tf import Composer
from compose_tf.apps.cli import main
from compose_tf.export.greedy import LONGEST
from compose_tf.models.stored import load_model
from compose_tf.store.folder import ModelFolder
from compose_tf.text.context import Context
from compose_tf.text.draft import clean_draft

ORDINARY = [
    "Please let me k",
    "Hi Maya,\r\n\r\nThanks\xa0for the ",
    "Let me know if you have any que",
]
DRAFTS = [*ORDINARY, "", "Привет, 你好 🙂", "<|end|>", "x" * 300, "Call me. " * 100_000 + "Thank"]
CONTEXT = Context("Re: Plan", "Is it ready?", "Sam Lee", "Maya Rao", "Friday morning, March")

FRESH = """
import json, sys
sys.modules.update(compose_tf=None, tokenizers=None)
import tensorflow as tf

def plain(outputs):
    return {name: tensor.numpy().tolist() for name, tensor in outputs.items()}

drafts, context = json.load(sys.stdin)
context = {name: tf.constant([value]) for name, value in context.items()}
answers = {}
for path in sys.argv[1:]:
    model = tf.saved_model.load(path)
    serve = model.signatures["serving_default"]
    answers[path] = {
        "batch": plain(serve(draft=tf.constant(drafts))),
        "alone": plain(model.complete(drafts[:1])),
        "none": plain(serve(draft=tf.constant([], tf.string))),
        "context": plain(model.signatures["with_context"](draft=tf.constant(["Hi "]), **context)),
    }
print(json.dumps(answers, default=bytes.decode))
"""


@pytest.fixture(scope="module")
def answers(tiny_seq2seq, tiny_transformer, tmp_path_factory):
    """By model folder, what its export says in a process that has only TensorFlow."""
    outs = {path: tmp_path_factory.mktemp("saved") for path in (tiny_seq2seq, tiny_transformer)}
    for path, out in outs.items():
        result = CliRunner().invoke(main, ["export", "--model", str(path), "--out", str(out)])
        assert result.exit_code == 0, result.exception
    printed = subprocess.check_output(
        [sys.executable, "-c", FRESH, *outs.values()],
        input=json.dumps([DRAFTS, CONTEXT._asdict()]).encode(),
    )
    return dict(zip(outs, json.loads(printed).values(), strict=True))


@pytest.fixture(scope="module", params=["tiny_seq2seq", "tiny_transformer"])
def export(request, answers):
    folder = ModelFolder.open(request.getfixturevalue(request.param))
    model = load_model(folder.path, folder.shape)

    @tf.function(input_signature=[tf.TensorSpec((1, None), tf.int32)] * 2, autograph=False)
    def whole(source, ids):
        if folder.architecture == "seq2seq":
            logits, _, attention = model.decoder(ids, *model.begin(source))
        else:
            logits = model(ids)
            attention = tf.reduce_mean(model.read(model.embedding(ids)).attention, axis=(0, 2))
        return tf.nn.softmax(logits[0]), attention[0]

    def read(source, ids):
        return [part.numpy() for part in whole(np.int32([source]), np.int32([ids]))]

    return SimpleNamespace(folder=folder, read=read, **answers[folder.path])


def live(export, draft, context):
    """The plain way: every candidate is listed, and all is read anew for each id."""
    vocabulary, pieces = export.folder.vocabulary, export.folder.vocabulary.pieces
    layout, draft = export.folder.layout(), clean_draft(draft)
    opening, settled, tail = layout.prompt(context, draft)
    ids, own = [*opening.head, *settled], vocabulary.encode(tail)
    rest, so_far, candidates = tail.encode(), 1.0, []
    for kept in range(max(len(own), 1)):
        chances = export.read(opening.source, ids + own[:kept])[0][-1].astype(float) * so_far
        fitting = [i for i, piece in enumerate(pieces) if piece.startswith(rest)]
        candidates += [(chances[i], kept, i, pieces[i][len(rest) :]) for i in fitting]
        if own:
            rest, so_far = rest[len(pieces[own[kept]]) :], chances[own[kept]]
    chance, kept, token, text = max(candidates)
    ids, predicted = ids + own[:kept], [token]
    probabilities = [chance / sum(candidate[0] for candidate in candidates)]
    room = LONGEST if opening.source else export.folder.shape.window - len(ids)
    while pieces[predicted[-1]] and len(text) < LONGEST and len(predicted) < room:
        chances = export.read(opening.source, ids + predicted)[0][-1]
        predicted.append(int(chances.argmax()))
        probabilities.append(chances.max())
        text += pieces[predicted[-1]]
    if opening.source:  # the seq2seq's attention is shown with the whole draft in the encoder
        opening = layout.whole(context, draft).opening
        ids = [*opening.head]
    attention = export.read(opening.source, ids + predicted[:-1])[1][-len(predicted) :]
    typed = opening.source or ids + predicted[:-1]
    labels = [[*map(vocabulary.label, part)] for part in (typed, predicted)]
    return text.decode(errors="ignore"), probabilities, attention, *labels


def check(outputs, row, text, probabilities, attention, typed, predicted):
    got = {name: batch[row] for name, batch in outputs.items()}
    assert [*filter(None, got["predicted"])] == predicted
    assert [*filter(None, got["typed"])] == typed
    if predicted[-1] in ("<end>", "<|end|>"):
        assert got["completion"] == text.rstrip()
    else:
        assert got["completion"].split() == f"{text}x".split()[:-1]
    assert got["confidence"] == pytest.approx(np.prod(probabilities), rel=1e-2, abs=1e-30)
    np.testing.assert_allclose(got["probabilities"][: len(predicted)], probabilities, atol=1e-3)
    padding = np.subtract(np.shape(got["attention"]), attention.shape)
    padded = np.pad(attention, [(0, size) for size in padding])
    np.testing.assert_allclose(got["attention"], padded, atol=1e-4)


@pytest.mark.parametrize("row", range(len(DRAFTS)))
def test_the_export_decodes_as_the_live_model_does(export, row):
    check(export.batch, row, *live(export, DRAFTS[row], Context()))


def test_the_export_reads_the_context_as_the_live_model_does(export):
    check(export.context, 0, *live(export, "Hi ", CONTEXT))


def test_a_draft_gets_the_same_answer_alone_as_in_a_batch(export):
    for name in ("completion", "confidence"):
        assert export.alone[name] == export.batch[name][:1]


def test_an_empty_batch_gets_an_empty_answer(export):
    assert export.none == {name: [] for name in export.batch}


def test_an_open_word_goes_on_with_the_composers_letter(export):
    composer = Composer.load(export.folder.path)
    for row in (0, 2):
        assert export.batch["completion"][row][0] == composer.complete(DRAFTS[row]).text[0]

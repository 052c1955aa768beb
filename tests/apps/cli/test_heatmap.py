from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from matplotlib.image import imread

from compose_tf.apps.cli import main


def run(*arguments):
    return CliRunner().invoke(main, ["heatmap", *map(str, arguments)])


def texts(svg):
    return [text.text for text in ElementTree.parse(svg).findall(".//{*}text")]


def test_an_svg_spells_out_the_draft_and_the_completion(tiny_seq2seq, tmp_path):
    out = tmp_path / "attention.svg"
    run("Hi,\nlet me k", "--completion", "now if", "--model", tiny_seq2seq, "--out", out)
    assert "<start>Hi,↵let␣me␣k" in "".join(texts(out))
    assert "now␣if" in "".join(texts(out))


def test_markup_in_a_draft_stays_text(tiny_transformer, tmp_path):
    out, draft = tmp_path / "attention.svg", r"<b>$\frac{$&"
    run(draft, "--completion", " now", "--model", tiny_transformer, "--out", out, "--head", 1)
    assert draft in "".join(texts(out))
    assert "Attention: mean of 2 layers, head 1" in texts(out)


@pytest.mark.parametrize("model", ["tiny_seq2seq", "tiny_transformer"])
@pytest.mark.parametrize("draft", ["", "Привет 🙂 " * 2000], ids=["empty", "long"])
def test_any_draft_gives_a_png_of_a_size_to_read(model, draft, request, tmp_path):
    out = tmp_path / "attention.PNG"
    result = run(draft, "--model", request.getfixturevalue(model), "--out", out)
    assert result.exit_code == 0, result.output
    assert all(100 < side < 2200 for side in imread(out).shape[:2])


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [("a.txt", [], ".png or .svg"), ("a.png", ["--layer", 1], "only layer 0")],
)
def test_bad_input_gets_one_line_and_no_file(name, options, cause, tiny_seq2seq, tmp_path):
    result = run("Hi", "--model", tiny_seq2seq, "--out", tmp_path / name, *options)
    assert result.exit_code == 1
    assert cause in result.output and result.output.count("\n") == 1
    assert not any(tmp_path.iterdir())

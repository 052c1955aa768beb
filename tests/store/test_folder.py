import json
import shutil

import pytest

from compose_tf import ComposeError, Composer
from compose_tf.store.catalog import locate
from compose_tf.store.folder import ModelFolder


@pytest.fixture(params=["tiny_seq2seq", "tiny_transformer"])
def copy(request, tmp_path):
    return shutil.copytree(request.getfixturevalue(request.param), tmp_path / "model")


def needed(folder):
    vocabulary = ModelFolder.open(folder).vocabulary.FILE
    return [folder / name for name in ("settings.json", "config.json", "model.tflite", vocabulary)]


@pytest.mark.parametrize("kept", [0.0, 0.5])
def test_a_cut_off_file_is_named(copy, kept):
    for file in needed(copy):
        whole = file.read_bytes()
        file.write_bytes(whole[: int(len(whole) * kept)])
        with pytest.raises(ComposeError, match=file.name):
            Composer.load(copy)
        file.write_bytes(whole)


def test_a_missing_file_is_named(copy):
    for file in needed(copy):
        away = file.rename(file.with_suffix(".away"))
        with pytest.raises(ComposeError, match=file.name):
            Composer.load(copy)
        away.rename(file)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"format": 2}, "upgrade"),
        ({"colour": "red"}, "colour"),
        ({"architecture": "gru"}, "gru"),
        ({"thresholds": {"words": "high"}}, "settings.json"),
        ({"gates": {"message 0": [1.0]}}, "gates"),
    ],
)
def test_settings_that_cannot_be_followed_are_refused(copy, change, complaint):
    settings = copy / "settings.json"
    settings.write_text(json.dumps(json.loads(settings.read_text()) | change))
    with pytest.raises(ComposeError, match=complaint):
        Composer.load(copy)


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ComposeError, match="transformer, seq2seq"):
        Composer.load("transfromer")


@pytest.mark.parametrize(("name", "megabytes"), [("seq2seq", 10), ("transformer", 55)])
def test_the_shipped_models_stay_small(name, megabytes):
    assert sum(file.stat().st_size for file in locate(name).iterdir()) <= megabytes * 1e6

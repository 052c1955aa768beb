import json
import os
import subprocess
import sys

import huggingface_hub
import ml_dtypes
import numpy as np
import pytest
from safetensors.numpy import save_file
from scipy.special import softmax
from tokenizers import Tokenizer, decoders, normalizers

from compose_tf import ComposeError, Composer
from compose_tf.models.stored import load_model
from compose_tf.store import catalog, converted
from compose_tf.store.folder import ModelFolder
from compose_tf.suggest.runtimes import open_runtime
from compose_tf.text.subwords import Subwords
from compose_tf.workflows import convert

CONFIG = {
    "model_type": "llama",
    "vocab_size": 272,  # more than the tokenizer has
    "hidden_size": 32,
    "intermediate_size": 48,
    "num_hidden_layers": 1,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "tie_word_embeddings": True,
    "eos_token_id": [0, 1],
}
LAYER = {
    "input_layernorm": (32,),
    "post_attention_layernorm": (32,),
    "self_attn.q_proj": (32, 32),
    "self_attn.k_proj": (16, 32),
    "self_attn.v_proj": (16, 32),
    "self_attn.o_proj": (32, 32),
    "mlp.gate_proj": (48, 32),
    "mlp.up_proj": (48, 32),
    "mlp.down_proj": (32, 48),
}


def write_llama(folder, **changes):
    """As others publish them: bfloat16, in shards, with no body mark."""
    folder.mkdir(exist_ok=True)
    (folder / "config.json").write_text(json.dumps(CONFIG | changes))
    tokenizer = Subwords.learn(["please please"], 264).tokenizer.to_str()
    (folder / "tokenizer.json").write_text(tokenizer.replace("<|body|>", "<pad>"), "utf-8")
    random, layer = np.random.default_rng(0), {f"layers.0.{k}": v for k, v in LAYER.items()}
    for number, sizes in enumerate([{"embed_tokens": (272, 32), "norm": (32,)}, layer]):
        weights = {
            f"model.{name}.weight": random.normal(len(size) == 1, 0.2, size).astype(
                ml_dtypes.bfloat16
            )
            for name, size in sizes.items()
        }
        save_file(weights, folder / f"model-{number}.safetensors")
    return folder


@pytest.fixture
def llama(tmp_path):
    return write_llama(tmp_path / "llama")


@pytest.fixture
def conversions(monkeypatch):
    """Runs the converter in this process, and lists its runs."""
    runs = []

    def run(origin, target):
        runs.append(target)
        convert.main(origin, target)

    monkeypatch.setattr(converted, "_run_converter", run)
    return runs


def test_a_llama_folder_runs_without_tensorflow_and_is_left_as_it_was(llama, private_home):
    before = {file: file.read_bytes() for file in llama.iterdir()}
    script = (
        "import sys, compose_tf; compose_tf.Composer.load('llama').suggest('Dear Sam, pl');"
        "print('tensorflow' in sys.modules)"
    )
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=llama.parent, capture_output=True, text=True, check=True
    )
    assert run.stdout == "False\n"
    assert "Converting" in run.stderr
    assert {file: file.read_bytes() for file in llama.iterdir()} == before

    copy, ids = ModelFolder.open(catalog.locate(llama)), [0, 70, 263, 9]
    assert copy.path.is_relative_to(private_home)
    wanted = softmax(load_model(llama, copy.shape)(np.array([ids]))[0], -1)
    got = [step.probabilities.copy() for step in open_runtime(copy).read(None, ids)]
    np.testing.assert_allclose(got, wanted, rtol=0.2)


def test_a_folder_is_converted_once_and_again_when_it_changes(llama, conversions):
    first = catalog.locate(llama)
    assert catalog.locate(os.path.relpath(llama)) == first
    assert len(conversions) == 1
    (left := first.with_name(f".{first.name}.killed")).mkdir()
    write_llama(llama, rope_theta=500.0)
    assert ModelFolder.open(catalog.locate(llama)).shape.rotary_base == 500.0
    assert conversions == [first, first]
    assert not left.exists()


def test_smollm2_is_downloaded_once_and_then_available(monkeypatch, conversions):
    asked = []

    def download(repository, local_dir, **options):
        asked.append(repository)
        write_llama(local_dir)

    monkeypatch.setattr(huggingface_hub, "model_info", lambda *_, **__: None)
    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    assert "smollm2" not in catalog.available()
    Composer.load("smollm2")
    assert ModelFolder.open(catalog.locate("smollm2")).calibration.confidence
    assert asked == ["HuggingFaceTB/SmolLM2-135M"]
    assert "smollm2" in catalog.available()


def test_without_a_network_the_message_says_what_to_do(monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(ComposeError, match=r"^cannot download .* `hf download HuggingFaceTB/"):
        Composer.load("smollm2")
    assert "smollm2" not in catalog.available()


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"model_type": "gpt2"}, "model_type is 'gpt2'"),
        ({"tie_word_embeddings": False}, "tie_word_embeddings"),
        ({"rope_scaling": {"rope_type": "llama3"}}, "rope_scaling"),
        ({"head_dim": 64}, "head_dim"),
        ({"num_key_value_heads": 3}, "heads"),
        ({"num_hidden_layers": "two"}, "num_hidden_layers is 'two'"),
        ({"num_attention_heads": 0}, "num_attention_heads is 0"),
        ({"quantization_config": {"bits": 4}}, "quantization_config"),
        ({"num_hidden_layers": 1_000_000}, "weights, over"),
        ({"eos_token_id": 999}, "eos_token_id"),
        ({"hidden_size": 64}, "does not fit"),
    ],
)
def test_an_unsupported_model_is_refused_with_the_reason(tmp_path, conversions, changes, reason):
    with pytest.raises(ComposeError, match=reason):
        Composer.load(write_llama(tmp_path / "llama", **changes))
    assert not conversions[0].exists()


@pytest.mark.parametrize(
    ("part", "value", "reason"),
    [
        ("decoder", decoders.Metaspace(), "not byte-level"),
        ("normalizer", normalizers.Lowercase(), "changes the text"),
    ],
)
def test_an_unsupported_tokenizer_is_refused(llama, conversions, part, value, reason):
    tokenizer = Tokenizer.from_file(str(llama / "tokenizer.json"))
    setattr(tokenizer, part, value)
    tokenizer.save(str(llama / "tokenizer.json"))
    with pytest.raises(ComposeError, match=reason):
        Composer.load(llama)


def test_pickled_weights_are_not_read(llama):
    for shard in llama.glob("*.safetensors"):
        shard.rename(shard.with_suffix(".bin"))
    with pytest.raises(ComposeError, match=r"has no \*\.safetensors"):
        Composer.load(llama)

"""Hugging Face's Llama layout: its config.json, as a TransformerShape and back."""

from typing import Any

from compose_tf.errors import ComposeError
from compose_tf.store.shapes import TransformerShape

LONGEST_WINDOW = 512  # a key's cost grows with the window, and mail gains little from more

SIZES = {
    "vocabulary": "vocab_size",
    "width": "hidden_size",
    "feed_forward": "intermediate_size",
    "layers": "num_hidden_layers",
    "heads": "num_attention_heads",
    "key_value_heads": "num_key_value_heads",
    "window": "max_position_embeddings",
    "rotary_base": "rope_theta",
    "norm_epsilon": "rms_norm_eps",
}
# The one value that the layers implement.
REQUIRED = {
    "model_type": "llama",
    "hidden_act": "silu",
    "tie_word_embeddings": True,
    "attention_bias": False,
    "mlp_bias": False,
    "rope_scaling": None,
    "rope_type": "default",
    "rope_interleaved": False,
    "quantization_config": None,
}
# What `transformers` assumes for a key that is left out.
DEFAULTS = REQUIRED | {
    "model_type": None,
    "tie_word_embeddings": False,
    "max_position_embeddings": 2048,
    "rope_theta": 10_000.0,
    "rms_norm_eps": 1e-6,
}


def shape_from_config(config: dict[str, Any]) -> TransformerShape:
    """Refuses, with the reason, a model that these layers would compute wrongly."""
    heads = {"num_key_value_heads": config.get("num_attention_heads")}
    config = DEFAULTS | heads | config | (config.get("rope_parameters") or {})
    for key, value in REQUIRED.items():
        if config[key] != value:
            raise ComposeError(f"unsupported model: {key} is {config[key]!r}, not {value!r}")
    sizes: dict[str, Any] = {name: config[key] for name, key in SIZES.items()}
    for name, size in sizes.items():
        is_real = name in ("rotary_base", "norm_epsilon")
        if not (isinstance(size, (int, float) if is_real else int) and size > 0):
            raise ComposeError(f"unsupported model: {SIZES[name]} is {size!r}")
    shape = TransformerShape(**sizes | {"window": min(sizes["window"], LONGEST_WINDOW)})
    if config.get("head_dim") not in (None, shape.head_size):
        raise ComposeError("unsupported model: head_dim is not hidden_size / num_attention_heads")
    if shape.width % (2 * shape.heads) or shape.heads % shape.key_value_heads:
        raise ComposeError("unsupported model: its heads do not divide hidden_size, or each other")
    return shape


def config_from_shape(shape: TransformerShape, end: int) -> dict[str, Any]:
    return {
        "architectures": ["LlamaForCausalLM"],
        **{key: value for key, value in REQUIRED.items() if not key.startswith(("rope", "quant"))},
        **{key: getattr(shape, name) for name, key in SIZES.items()},
        "bos_token_id": end,
        "eos_token_id": end,
    }

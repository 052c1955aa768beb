"""The sizes of the two architectures, as kept in a model folder's config.json."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Seq2SeqShape:
    vocabulary: int
    embedding: int = 64
    encoder_units: int = 256
    decoder_units: int = 512
    attention_units: int = 64  # 0 leaves attention out
    window: int = 64  # typed characters that the encoder reads


@dataclass(frozen=True)
class TransformerShape:
    vocabulary: int
    width: int = 384
    feed_forward: int = 1024
    layers: int = 10
    heads: int = 6
    key_value_heads: int = 2
    window: int = 512  # tokens
    rotary_base: float = 10_000.0
    norm_epsilon: float = 1e-5

    @property
    def head_size(self) -> int:
        return self.width // self.heads


Shape = Seq2SeqShape | TransformerShape

# A vocabulary is learned from the mail; a Transformer's has at most the size given here.
SIZES: dict[str, dict[str, Shape]] = {
    "seq2seq": {
        "tiny": Seq2SeqShape(0, 16, 64, 64, 32),
        "small": Seq2SeqShape(0, 32, 128, 256, 64),
        "full": Seq2SeqShape(0),
    },
    "transformer": {
        "tiny": TransformerShape(1024, 64, 128, layers=2, heads=4, window=256),
        "small": TransformerShape(4096, 192, 512, layers=4, heads=4),
        "full": TransformerShape(16_384),
    },
}

"""The Transformer's vocabulary: byte-level BPE, in Hugging Face's tokenizer.json."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Self

from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, trainers

from compose_tf.errors import ComposeError

END_MARK, BODY_MARK = "<|end|>", "<|body|>"

WORD = re.compile(r"\s*\S+|\s+")
LONG_WORD = 200  # characters: a longer one is not worth its room in the cache
# Merges stay inside these parts. Digits and line ends stand alone.
PARTS = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+|\s"

# Byte-level BPE writes a visible Latin-1 byte as itself, and the others from U+0100 up.
_UNSEEN = [*range(33), *range(127, 161), 173]
_TO_LATIN_1 = dict(enumerate(_UNSEEN, 256))


class Subwords:
    FILE = "tokenizer.json"

    def __init__(self, tokenizer: Tokenizer, end: int = 0) -> None:
        if not isinstance(tokenizer.decoder, decoders.ByteLevel):
            raise ComposeError("unsupported model: its tokenizer is not byte-level BPE")
        tokenizer.encode_special_tokens = True
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer, self.end = tokenizer, end
        self.body: int | None = tokenizer.token_to_id(BODY_MARK)
        self.pieces = [b""] * tokenizer.get_vocab_size()
        marks = tokenizer.get_added_tokens_decoder()
        for token, i in tokenizer.get_vocab().items():
            if i not in marks:
                self.pieces[i] = token.translate(_TO_LATIN_1).encode("latin-1")
        # A draft is encoded again at every key, and all but its last word are the same.
        self._encode_word = lru_cache(maxsize=1 << 15)(self._encode)

    @classmethod
    def learn(cls, texts: Iterable[str], size: int) -> Self:
        tokenizer = Tokenizer(models.BPE())
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
            [
                pre_tokenizers.Split(Regex(PARTS), "isolated"),
                pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
            ]
        )
        tokenizer.decoder = decoders.ByteLevel()
        trainer = trainers.BpeTrainer(
            vocab_size=size,
            min_frequency=2,
            special_tokens=[END_MARK, BODY_MARK],
            initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
            show_progress=False,
        )
        tokenizer.train_from_iterator(texts, trainer)
        return cls(tokenizer)

    @classmethod
    def load(cls, folder: Path, end: int = 0) -> Self:
        return cls(Tokenizer.from_buffer((folder / cls.FILE).read_bytes()), end)

    def save(self, folder: Path) -> None:
        self.tokenizer.save(str(folder / self.FILE), pretty=False)

    def encode(self, text: str) -> list[int]:
        words = WORD.findall(text)
        if max(map(len, words), default=0) > LONG_WORD:
            return list(self._encode(text))
        return list(chain.from_iterable(map(self._encode_word, words)))

    def label(self, token: int) -> str:
        text = self.pieces[token].decode(errors="replace")
        return text or self.tokenizer.id_to_token(token) or ""

    def _encode(self, word: str) -> tuple[int, ...]:
        return tuple(self.tokenizer.encode(word, add_special_tokens=False).ids)

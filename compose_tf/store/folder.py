"""A model is a folder. docs/models.md describes its files."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Self

from compose_tf.errors import ComposeError
from compose_tf.store.calibration import Calibration
from compose_tf.store.llama import config_from_shape, shape_from_config
from compose_tf.store.shapes import Seq2SeqShape, Shape, TransformerShape
from compose_tf.text.characters import Characters
from compose_tf.text.prompts import Layout, MailLayout, SentenceLayout
from compose_tf.text.subwords import Subwords

FORMAT = 1
SETTINGS, CONFIG, LITERT, CARD = "settings.json", "config.json", "model.tflite", "README.md"


@dataclass(frozen=True)
class ModelFolder:
    """All of a model but its weights, which are read by whatever runs it."""

    path: Path
    shape: Shape
    vocabulary: Characters | Subwords
    calibration: Calibration = field(default_factory=Calibration)

    @classmethod
    def open(cls, path: Path) -> Self:
        if not (path / SETTINGS).is_file():
            raise ComposeError(f"{path} is not a model folder: it has no {SETTINGS}")
        with _reading(path / SETTINGS):
            settings = json.loads((path / SETTINGS).read_bytes())
            if (version := settings.pop("format")) != FORMAT:
                raise ComposeError(f"{path} is in format {version}; upgrade compose-tf to read it")
            opener = {"seq2seq": cls._open_seq2seq, "transformer": cls.open_llama}
            open_rest = opener[settings.pop("architecture")]
            calibration = Calibration(**settings)
        return replace(open_rest(path), calibration=calibration)

    @classmethod
    def open_llama(cls, path: Path) -> Self:
        """A folder in Hugging Face's Llama layout, with or without settings of ours."""
        with _reading(path / CONFIG):
            config = json.loads((path / CONFIG).read_bytes())
            shape, end = shape_from_config(config), config.get("eos_token_id") or 0
        with _reading(path / Subwords.FILE):
            vocabulary = Subwords.load(path, end[0] if isinstance(end, list) else end)
        # Some embeddings are padded with rows that no token uses.
        vocabulary.pieces += [b""] * (shape.vocabulary - len(vocabulary.pieces))
        return cls(path, shape, vocabulary)

    @classmethod
    def _open_seq2seq(cls, path: Path) -> Self:
        with _reading(path / CONFIG):
            shape = Seq2SeqShape(**json.loads((path / CONFIG).read_bytes()))
        with _reading(path / Characters.FILE):
            return cls(path, shape, Characters.load(path))

    def __post_init__(self) -> None:
        if len(self.vocabulary.pieces) != self.shape.vocabulary:
            raise ComposeError(f"in {self.path}, the vocabulary does not fit {CONFIG}")

    @property
    def architecture(self) -> str:
        return "transformer" if isinstance(self.shape, TransformerShape) else "seq2seq"

    def layout(self) -> Layout:
        if isinstance(self.vocabulary, Subwords):
            return MailLayout(self.vocabulary, self.shape.window)
        return SentenceLayout(self.vocabulary, self.shape.window)

    def save(self) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        if isinstance(self.shape, TransformerShape):
            config = config_from_shape(self.shape, self.vocabulary.end)
        else:
            config = asdict(self.shape)
        settings = {"format": FORMAT, "architecture": self.architecture, **asdict(self.calibration)}
        for name, content in ((CONFIG, config), (SETTINGS, settings)):
            (self.path / name).write_text(json.dumps(content, indent=1) + "\n")
        self.vocabulary.save(self.path)


@contextmanager
def _reading(file: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise ComposeError(f"the model folder is damaged: {file} is missing") from error
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise ComposeError(f"the model folder is damaged: {file}: {error!r}") from error

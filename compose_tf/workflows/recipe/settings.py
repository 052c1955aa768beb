"""What a run of the recipe is asked to do."""

from dataclasses import dataclass, field
from pathlib import Path

from compose_tf.store.weights import Precision

# Amounts at scale 1. On the Enron corpus, they are those that made the shipped Transformer.
PROSE_TEXTS = 1.4  # for each message
WRITTEN_MAILS = 1.8
TUNING_PASSES = 2  # over the real mail
DISTILLING_PASSES = 12
# Shares of the text that is trained on. Real mail is the rest.
PROSE_SHARE = 0.31
WRITTEN_SHARE = 0.31

TEACHER_RATE, TEACHER_BATCH = 4e-4, 64 * 512  # a smaller batch gets a lower rate


@dataclass(frozen=True)
class Recipe:
    teacher: Path  # a folder in the Llama layout
    size: str = "full"  # of the student
    scale: float = 1.0  # multiplies every amount above
    locale: str = "en_US"  # of the made-up names
    openings: tuple[str, ...] = ()  # for the teacher's prose, in place of the English ones
    batch_size: int = 2048  # in tokens
    learning_rate: float = 3e-3  # of the student
    seed: int = 0
    precision: Precision = field(default="float32", repr=False)  # the repr names a run

"""Completes a draft, and draws what the model looked at."""

import re
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

from compose_tf.errors import ComposeError
from compose_tf.staging import staged
from compose_tf.suggest.attention import Attention
from compose_tf.suggest.composer import Composer

FORMATS = (".png", ".svg")
FIRST_WORDS = re.compile(r".{0,47}\S(?!\S)|.{0,48}", re.DOTALL)


def attend(
    composer: Composer, draft: str, completion: str | None = None, **context: Any
) -> Attention:
    """The attention over `completion`, which by default is the start of the model's own."""
    if completion is None:
        greedy = composer.complete(draft, **context)
        completion = FIRST_WORDS.findall(greedy.text)[0] if greedy else ""
    attention = composer.attention(draft, completion, **context)
    # With no completion there is still the one step that looks for it.
    return attention if completion else attention._replace(predicted=["(next)"])


def save_picture(figure: Figure, out: Path) -> None:
    if out.suffix.lower() not in FORMATS or out.is_dir():
        raise ComposeError(f"{out} is not the name of a {' or '.join(FORMATS)} file")
    with staged(out) as draft, rc_context({"svg.fonttype": "none"}):
        figure.savefig(draft, format=out.suffix[1:].lower(), dpi=120, bbox_inches="tight")

"""Pictures of attention. They need only weights and labels."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np
from matplotlib import font_manager
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from compose_tf.errors import ComposeError
from compose_tf.evaluation.labels import visible
from compose_tf.suggest.attention import Attention

CELL = 0.19  # inches
FONT = "DejaVu Sans"  # comes with matplotlib
AS_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False, "fontsize": 9, "fontfamily": FONT}
LATEST, STRONGEST = 32, 20  # the columns that are kept of too many
MOST_COLUMNS = LATEST + 2 * STRONGEST + 1


def attention_heatmap(
    attention: Attention,
    layer: int | None = None,
    head: int | None = None,
    *,
    by_head: bool = False,
) -> Figure:
    """A row for each predicted id, averaged over the layers and heads that are not chosen.

    With `by_head`, a row for each layer and head, averaged over the predicted ids.
    """
    layers = _chosen("layer", layer, attention.weights.shape[0])
    heads = _chosen("head", head, attention.weights.shape[1])
    weights = attention.weights[layers][:, heads]
    if not weights.any():
        raise ComposeError("this model was trained without attention, so there is none to draw")
    if by_head:
        rows = [f"{i}.{j}" for i in layers for j in heads]
        matrix = weights.mean(axis=2).reshape(len(rows), -1)
        title, ylabel = "Attention, mean over the completion", "layer.head"
    else:
        rows, matrix = attention.predicted, weights.mean(axis=(0, 1))
        title, ylabel = "Attention", "predicted"
        if attention.weights.shape[:2] != (1, 1):
            title += f": {_named('layer', layers)}, {_named('head', heads)}"
    matrix, columns = fold(matrix, attention.typed)
    return heatmap(matrix, columns, rows, title=title, xlabel="typed", ylabel=ylabel)


def heatmap(
    weights: np.ndarray,
    columns: Sequence[str],
    rows: Sequence[str],
    *,
    title: str = "",
    xlabel: str = "",
    ylabel: str = "",
) -> Figure:
    """`weights` is (rows, columns). The figure grows with it, so that every label can be read."""
    columns, rows = [*map(_drawable, columns)], [*map(_drawable, rows)]
    cell = min(max(CELL, 3 / max(weights.shape)), 0.4)
    left = 0.8 + 0.075 * max(map(len, rows))
    below = 0.7 + 0.075 * max(map(len, columns))
    width, height = cell * len(columns), cell * len(rows)
    bar = min(max(height, 1.2), 3)
    size = max(left + width + 1.1, 5), below + max(height, bar) + 0.5
    figure = Figure(figsize=size)

    def placed(x: float, across: float, down: float) -> tuple[float, float, float, float]:
        """From inches, hanging under the title, to shares of the figure."""
        return x / size[0], 1 - (0.5 + down) / size[1], across / size[0], down / size[1]

    axes = figure.add_axes(placed(left, width, height))
    # On a square-root scale, one large weight does not wash out the rest.
    image = axes.imshow(
        weights, cmap="Blues", norm=PowerNorm(0.5, vmin=0), aspect="auto", interpolation="none"
    )
    axes.set_yticks(range(len(rows)), rows, **AS_TEXT)
    axes.set_xticks(range(len(columns)), columns, **AS_TEXT)
    for label in axes.get_xticklabels():
        label.set_rotation(0 if len(label.get_text()) == 1 else 90)
    axes.tick_params(length=0)
    axes.set(xlabel=xlabel, ylabel=ylabel)
    axes.set_title(title, loc="left", fontsize=11, parse_math=False)
    figure.colorbar(image, figure.add_axes(placed(left + width + 0.15, 0.12, bar)), label="weight")
    return figure


def fold(weights: np.ndarray, labels: Sequence[str]) -> tuple[np.ndarray, list[str]]:
    """Of too many columns, keep the latest and the strongest.

    Each run of the others becomes one column, which shows the largest weight in it.
    """
    if len(labels) <= MOST_COLUMNS:
        return weights, list(labels)
    strongest = np.argsort(-weights.max(axis=0)[:-LATEST], kind="stable")[:STRONGEST]
    kept = {*strongest.tolist(), *range(len(labels) - LATEST, len(labels))}
    runs = [[*run] for _, run in groupby(range(len(labels)), lambda i: i if i in kept else None)]
    folded = np.stack([weights[:, run].max(axis=1) for run in runs], axis=1)
    return folded, [labels[run[0]] if len(run) == 1 else f"(…{len(run)})" for run in runs]


def _chosen(name: str, number: int | None, count: int) -> list[int]:
    if number is None:
        return list(range(count))
    if not 0 <= number < count:
        known = f"{name}s 0 to {count - 1}" if count > 1 else f"only {name} 0"
        raise ComposeError(f"there is no {name} {number}: this model has {known}")
    return [number]


def _named(name: str, numbers: Sequence[int]) -> str:
    return f"{name} {numbers[0]}" if len(numbers) == 1 else f"mean of {len(numbers)} {name}s"


def _drawable(label: str) -> str:
    """A character that the font lacks is shown as its code point, and not as an empty box."""
    font = font_manager.get_font(font_manager.findfont(FONT))
    return "".join(c if font.get_char_index(ord(c)) else f"U+{ord(c):04X}" for c in visible(label))

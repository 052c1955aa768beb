"""Plots keystrokes saved against precision for each model, as its threshold varies.

python benchmarks/tradeoff.py [MAIL] [--characters 40000] [--model NAME]... [--out FILE]

Give it mail that no model has learned from.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from inputs import mail_argument, read_shuffled
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from compose_tf.evaluation.typist import Typed
from compose_tf.mail.message import Message
from compose_tf.staging import staged
from compose_tf.store import catalog
from compose_tf.store.folder import ModelFolder
from compose_tf.suggest.choice import STYLES, Style, Suggestion, choose, confidence, weights_of
from compose_tf.suggest.engine import Engine
from compose_tf.workflows.calibrate import record, sample

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "tradeoff.png"
THRESHOLDS = np.arange(0.2, 0.96, 0.025)
FEWEST_SHOWN = 20  # precision on fewer is noise

Options = Sequence[list[Suggestion]]  # at each key of a message


class Curve(NamedTuple):
    points: list[Typed]
    default: Typed  # at the model's own threshold


@click.command(help=__doc__)
@mail_argument
@click.option("--characters", default=40_000, show_default=True, help="To type.")
@click.option("--model", "models", multiple=True, help="[default: all that are available]")
@click.option("--out", type=click.Path(path_type=Path), default=PICTURE)
def main(mail: Path, characters: int, models: Sequence[str], out: Path) -> None:
    messages = sample(read_shuffled(mail), characters)
    curves = {model: curves_of(model, messages) for model in models or catalog.available()}
    print("| Model | Style | Keystrokes saved | Precision |\n|---|---|--:|--:|")
    for model, by_style in curves.items():
        for style, (_, default) in by_style.items():
            print(f"| {model} | {style} | {default.saved:.1%} | {default.precision:.1%} |")
    with staged(out) as draft:
        plot(curves, sum(len(message.body) for message in messages)).savefig(draft, dpi=130)


def curves_of(model: str, messages: Sequence[Message]) -> dict[str, Curve]:
    """The model runs once, and every threshold is tried on what it offered."""
    engine = Engine(ModelFolder.open(catalog.locate(model)))
    weights = weights_of(engine.calibration.confidence)
    recorded = [
        (body, [[Suggestion(text, confidence(signs, weights)) for text, signs in k] for k in keys])
        for body, keys, _ in (record(engine, message) for message in messages)
    ]

    def type_all(style: Style, threshold: float) -> Typed:
        typed = Typed()
        for body, options in recorded:
            typed.type(body, partial(offer, body, options, style, threshold))
        return typed

    return {
        name: Curve(
            [type_all(style, threshold) for threshold in THRESHOLDS],
            type_all(style, engine.calibration.thresholds[name]),
        )
        for name, style in STYLES.items()
    }


def offer(body: str, options: Options, style: Style, threshold: float, at: int) -> str:
    chosen = choose(body[:at], options.__getitem__, style, threshold)
    return chosen.text if chosen else ""


def plot(curves: Mapping[str, Mapping[str, Curve]], characters: int) -> Figure:
    figure = Figure(figsize=(9, 3.8), layout="constrained")
    panels = figure.subplots(1, len(STYLES))
    for axes, (name, style) in zip(panels, STYLES.items(), strict=True):
        for i, (model, by_style) in enumerate(curves.items()):
            points, default = by_style[name]
            sure = [point for point in points if point.shown >= FEWEST_SHOWN]
            axes.plot([p.precision for p in sure], [p.saved for p in sure], f"C{i}", label=model)
            if default.shown:
                axes.plot(default.precision, default.saved, f"oC{i}")
        axes.axvline(style.precision, color="grey", linestyle=":")
        axes.set(title=name, xlabel="precision", xlim=(0.4, 1), ylim=(0, None))
        axes.xaxis.set_major_formatter(PercentFormatter(1.0, decimals=0))
        axes.yaxis.set_major_formatter(PercentFormatter(1.0))
        axes.grid(alpha=0.3)
    panels[0].set_ylabel("keystrokes saved")
    panels[0].legend()
    figure.supxlabel(
        f"{characters:,} characters, by a simulated typist who misses nothing. "
        "Dots are the default thresholds; dotted lines, the precision aimed at.",
        fontsize="small",
    )
    return figure


if __name__ == "__main__":
    main()

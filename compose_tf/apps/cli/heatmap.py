"""`compose-tf heatmap`."""

import sys
from pathlib import Path
from typing import Any

import click

from compose_tf.apps.cli.context import context_options, model_option


@click.command()
@click.argument("text")
@model_option
@click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="The .png or .svg to write.",
)
@click.option("--layer", type=int, help="Counted from 0.  [default: the mean of all]")
@click.option("--head", type=int, help="Counted from 0.  [default: the mean of all]")
@click.option("--by-head", is_flag=True, help="An overview: one row for each layer and head.")
@click.option("--completion", help="Trace this text.  [default: the model's own]")
@context_options
def heatmap(
    text: str,
    model: str,
    out: Path,
    layer: int | None,
    head: int | None,
    by_head: bool,
    completion: str | None,
    **context: Any,
) -> None:
    """Draw what the model looks at as it completes TEXT. With -, TEXT is standard input."""
    from compose_tf import Composer
    from compose_tf.evaluation.heatmap import attention_heatmap
    from compose_tf.workflows.heatmap import attend, save_picture

    draft = sys.stdin.buffer.read().decode(errors="replace") if text == "-" else text
    attention = attend(Composer.load(model), draft, completion, **context)
    save_picture(attention_heatmap(attention, layer, head, by_head=by_head), out)
    click.echo(f"Wrote {out}")

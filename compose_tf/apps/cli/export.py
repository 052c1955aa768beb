"""`compose-tf export`."""

from pathlib import Path

import click

from compose_tf.apps.cli.context import model_option
from compose_tf.quiet import import_tensorflow, muted


@click.command()
@click.option(
    "--format",
    "kind",
    type=click.Choice(["savedmodel", "litert"]),
    default="savedmodel",
    show_default=True,
    help="Strings to strings in TensorFlow, or one step on ids in LiteRT.",
)
@model_option
@click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path),
    help="The SavedModel's folder, or the .tflite file.",
)
@click.option("--float", "in_float", is_flag=True, help="Keep LiteRT's weights at 32 bits, not 8.")
def export(kind: str, model: str, out: Path, in_float: bool) -> None:
    """Write a model so that it runs without compose-tf, and so without its filters."""
    from compose_tf.store.catalog import locate
    from compose_tf.store.folder import ModelFolder

    folder = ModelFolder.open(locate(model))
    import_tensorflow()  # after the quick checks, since it takes seconds
    from compose_tf.workflows.export import to_litert, to_savedmodel

    with muted():
        if kind == "savedmodel":
            to_savedmodel(folder, out)
        else:
            to_litert(folder, out, quantize=not in_float)
    click.echo(f"Wrote {out}")

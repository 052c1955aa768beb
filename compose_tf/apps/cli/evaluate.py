"""`compose-tf evaluate`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from compose_tf.apps.cli.context import model_option, style_option


@click.command()
@click.argument("mail", type=click.Path(path_type=Path))
@model_option
@style_option
@click.option(
    "--split",
    type=click.Choice(["test", "all"]),
    help="The part that `train` holds out, or all.  [default: what the model has not seen]",
)
@click.option(
    "--messages",
    "most",
    type=click.IntRange(min=1),
    default=100,
    show_default=True,
    help="Score a seeded sample of at most this many.",
)
@click.option("--fields", is_flag=True, help="Also report what each field of the context is worth.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Also write evaluation.json and evaluation.txt here.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of tables.")
def evaluate(mail: Path, model: str, out: Path | None, as_json: bool, **options: Any) -> None:
    """Score a model on MAIL, the message JSONL that `prepare` writes.

    Reports bits per character, BLEU, ExactMatch and simulated typing, with examples.
    """
    from rich.console import Console
    from rich.progress import track

    from compose_tf.mail.jsonl import read_jsonl
    from compose_tf.workflows import evaluate as workflow

    errors = Console(stderr=True)
    bar = partial(
        track, description="Typing", console=errors, transient=True, disable=not errors.is_terminal
    )
    report = workflow.evaluate(read_jsonl(mail), model, track=bar, **options)
    if as_json:
        click.echo(report.json())
    else:
        Console().print(report)
    if out:
        workflow.save_report(report, out)

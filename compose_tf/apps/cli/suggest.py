"""`compose-tf suggest`."""

import json
import sys
from pathlib import Path
from typing import Any

import click

from compose_tf.apps.cli.context import context_options, model_option, style_option
from compose_tf.apps.cli.profile_option import profile_option
from compose_tf.home import default_profile


@click.command()
@click.argument("text")
@model_option
@style_option
@profile_option
@context_options
@click.option("--after", default="", help="What follows the caret.")
@click.option("--greedy", is_flag=True, help="Decode to the end mark, however unsure.")
@click.option("--json", "as_json", is_flag=True, help="Print the text and confidence, or null.")
def suggest(
    text: str,
    model: str,
    style: str,
    folder: Path | None,
    after: str,
    greedy: bool,
    as_json: bool,
    **context: Any,
) -> None:
    """Print what is likely to follow TEXT, or nothing. With -, TEXT is standard input."""
    from compose_tf import Composer

    composer = Composer.load(model, folder or default_profile(), style, missing_ok=not folder)
    draft = sys.stdin.buffer.read().decode(errors="replace") if text == "-" else text
    if greedy:
        suggestion = composer.complete(draft, **context)
    else:
        suggestion = composer.suggest(draft, after=after, **context)
    if as_json:
        click.echo(json.dumps(suggestion and suggestion._asdict()))
    elif suggestion:
        click.echo(suggestion.text)

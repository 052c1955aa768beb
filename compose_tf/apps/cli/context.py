"""The options that say which model completes a draft, and what the draft is about."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, TypeVar

import click

from compose_tf.store.catalog import DEFAULT
from compose_tf.suggest.choice import STYLES

Command = TypeVar("Command", bound=Callable[..., Any])

model_option = click.option(
    "--model",
    default=DEFAULT,
    show_default=True,
    metavar="NAME|FOLDER",
    help="transformer, seq2seq, smollm2, or a model folder.",
)
style_option = click.option(
    "--style",
    type=click.Choice(list(STYLES)),
    default="words",
    show_default=True,
    help="Phrases are rarer and longer.",
)


def context_options(command: Command) -> Command:
    """Adds the keyword arguments subject, previous, sender, to and date."""
    options = [
        click.option("--subject", default=""),
        click.option("--previous", default="", help="The message being answered."),
        click.option("--sender", default="", help="The writer's name, or their From header."),
        click.option("--to", default="", help="The recipient's name, or the To header."),
        click.option(
            "--date",
            type=datetime.fromisoformat,
            default=lambda: datetime.now().isoformat(),
            metavar="TIME",
            help="Local time, like 2025-03-14T09:30.  [default: now]",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command

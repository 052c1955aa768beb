"""The `compose-tf` command. Each subcommand is the function of its name in a module of its name."""

from importlib import import_module
from typing import Any

import click

from compose_tf.errors import ComposeError

COMMANDS = (
    "suggest", "learn", "forget", "serve", "lsp",
    "prepare", "train", "evaluate", "heatmap", "export",
)  # fmt: skip


class Commands(click.Group):
    """Imports only the subcommand that runs, and turns bad input into one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when the reader has gone
        except (ComposeError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands)
@click.version_option(package_name="compose-tf")
def main() -> None:
    """Smart Compose for your own machine."""

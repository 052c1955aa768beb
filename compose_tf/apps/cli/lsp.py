"""`compose-tf lsp`"""

from pathlib import Path

import click

from compose_tf.apps.cli.context import model_option, style_option
from compose_tf.apps.cli.profile_option import profile_option
from compose_tf.home import default_profile


@click.command()
@model_option
@style_option
@profile_option
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some editors add it
def lsp(model: str, style: str, folder: Path | None) -> None:
    """Run the language server on standard input and output."""
    from compose_tf import Composer
    from compose_tf.apps.lsp.server import create_server, serve_stdio

    composer = Composer.load(model, folder or default_profile(), style, missing_ok=not folder)
    serve_stdio(create_server(composer))

"""`compose-tf lsp`"""

import click

from compose_tf.apps.cli.context import model_option, style_option
from compose_tf.home import default_profile


@click.command()
@model_option
@style_option
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some editors add it
def lsp(model: str, style: str) -> None:
    """Run the language server on standard input and output."""
    from compose_tf import Composer
    from compose_tf.apps.lsp.server import create_server, serve_stdio

    composer = Composer.load(model, profile=default_profile(), style=style, missing_ok=True)
    serve_stdio(create_server(composer))

"""`compose-tf serve`"""

from pathlib import Path

import click

from compose_tf.apps.cli.context import model_option
from compose_tf.apps.cli.profile_option import profile_option
from compose_tf.home import default_profile


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8377,
    show_default=True,
    help="The port on 127.0.0.1; 0 picks a free one.",
)
@model_option
@profile_option
@click.option(
    "--learn-every",
    type=click.FloatRange(0, 7 * 24 * 60),
    default=15,
    show_default=True,
    metavar="MINUTES",
    help="How often to learn new sent mail from the profile's local sources; 0 for never.",
)
def serve(port: int, model: str, folder: Path | None, learn_every: float) -> None:
    """Run the web page and the HTTP API, for this user on this machine."""
    from compose_tf import Composer
    from compose_tf.apps.web.access import stored_token
    from compose_tf.apps.web.app import create_app
    from compose_tf.apps.web.composers import Composers
    from compose_tf.apps.web.learning import learning
    from compose_tf.apps.web.server import address, create_server, listen
    from compose_tf.store.catalog import available

    profile = folder or default_profile()
    with listen(port) as listener:
        composers = Composers(
            [model, *(name for name in available() if name != model)],
            # A named profile must exist at the start. Later, `forget` may have erased it.
            lambda name: Composer.load(name, profile, missing_ok=not folder or name != model),
        )
        composers.get(model, "words")  # a bad model fails here, and the first key does not wait
        token = stored_token()
        server = create_server(create_app(composers, token), listener)
        click.echo(f"Write at {address(listener, token)}")
        click.echo("Press Ctrl+C to stop.", err=True)
        with learning(profile, learn_every * 60):
            server.run()

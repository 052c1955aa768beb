"""The option that names a profile."""

from pathlib import Path

import click

profile_option = click.option(
    "--profile",
    "folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The profile, if not your default one.",
)

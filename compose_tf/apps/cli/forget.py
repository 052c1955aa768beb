"""`compose-tf forget`."""

import sys
from pathlib import Path

import click

from compose_tf.apps.cli.profile_option import profile_option
from compose_tf.home import default_profile


@click.command()
@click.argument("text", required=False)
@profile_option
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
def forget(text: str | None, folder: Path | None, yes: bool) -> None:
    """Erase your profile, or the messages in it that hold TEXT.

    Mail that holds TEXT is never learned again. A tuned model is erased either way. Your
    mailboxes are not touched.
    """
    from compose_tf.personal.folder import erase
    from compose_tf.personal.profile import Profile
    from compose_tf.workflows.forget import forget_text

    def confirm(what: str) -> None:
        if not yes and sys.stdin.isatty():
            click.confirm(f"Forget {what} for good?", abort=True)

    profile = Profile(folder or default_profile())
    if text is None:
        if profile.exists():
            confirm(f"everything in {profile.folder}")
        click.echo(
            f"{'Erased the' if erase(profile) else 'There is no'} profile in {profile.folder}."
        )
        return

    was_tuned, sources = profile.tuned.exists(), len(profile.sources())
    count = forget_text(
        profile, text, lambda count: confirm(f"{count:,} of {profile.count():,} messages")
    )
    click.echo(
        f"Forgot {count:,} of {count + profile.count():,} messages."
        " Mail with that text will not be learned again."
    )
    if len(profile.sources()) < sources:
        click.echo("Sources with that text in their name or options are no longer remembered.")
    if was_tuned:
        click.echo("Erased the tuned model too; `compose-tf learn --tune` makes a new one.")

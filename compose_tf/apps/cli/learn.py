"""`compose-tf learn`."""

import math
import textwrap
from datetime import date
from pathlib import Path

import click

from compose_tf.apps.cli.profile_option import profile_option
from compose_tf.apps.cli.selection import gather_sources, reading_terminal, selection_options
from compose_tf.errors import ComposeError
from compose_tf.home import default_profile
from compose_tf.mail.message import Message
from compose_tf.text.draft import clean_draft

DEFAULT_MINUTES = 10
SAMPLE_CHARACTERS = 1500


@click.command()
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@profile_option
@selection_options
@click.option(
    "--show", is_flag=True, help="Print samples of what would be kept, and store nothing."
)
@click.option("--tune", is_flag=True, help="Also fine-tune the Transformer on your mail.")
@click.option(
    "--minutes", type=float, metavar="N", help=f"The time for --tune.  [default: {DEFAULT_MINUTES}]"
)
def learn(
    sources: tuple[str, ...],
    folder: Path | None,
    me: tuple[str, ...],
    since: date | None,
    exclude: tuple[str, ...],
    thunderbird: bool,
    show: bool,
    tune: bool,
    minutes: float | None,
) -> None:
    """Learn how you write from your sent mail. Nothing leaves this machine.

    A SOURCE is a Gmail Takeout, an mbox, a Maildir, .eml, .emlx, .msg or .pst files, message JSONL,
    .txt or .md files, a folder of these, or imaps://USER@HOST. Without one, adds what is new in
    those that you named before.
    """
    from compose_tf.mail.selection import Selection
    from compose_tf.personal.profile import Profile
    from compose_tf.workflows import learn as workflow

    if show and tune:
        raise click.UsageError("--show stores nothing, so there is nothing for --tune to train on")
    if minutes is not None and not (tune and 0 < minutes < math.inf):
        raise click.UsageError("--minutes goes with --tune, and takes a number above 0")

    profile = Profile(folder or default_profile())
    named, selection = gather_sources(sources, thunderbird), Selection(me, since, exclude)
    with reading_terminal() as terminal:
        report = workflow.learn(profile, named, selection, show=show, **terminal)

    samples = map(_describe, report.samples if show else [])
    click.echo("\n".join([*samples, *report.notes, report.tally.summary()]))
    if report.secret_lines:
        click.echo(
            f"Lines left out as likely passwords, keys or card numbers: {report.secret_lines:,}."
        )
    if show:
        click.echo("Nothing was stored. Run it again without --show to learn.")
    else:
        count = profile.count()
        click.echo(f"The profile in {profile.folder} holds {count:,} message{'s' * (count != 1)}.")
    if tune:
        click.echo(workflow.tune_profile(profile, minutes or DEFAULT_MINUTES))
    if report.failures:
        raise ComposeError(f"some sources were not read: {'; '.join(report.failures.values())}")


def _describe(message: Message) -> str:
    fields = {"To": message.to, "Date": message.date, "Subject": message.subject}
    fields["Answering"] = message.previous
    head = [f"{name}: {textwrap.shorten(text, 88)}\n" for name, text in fields.items() if text]
    body = message.body[:SAMPLE_CHARACTERS] + " [...]" * (len(message.body) > SAMPLE_CHARACTERS)
    # Cleaning also keeps a stranger's control characters from the terminal.
    return f"{clean_draft(''.join(head))}\n{textwrap.indent(body, '    ')}\n".lstrip("\n")

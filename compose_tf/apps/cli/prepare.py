"""`compose-tf prepare`."""

from datetime import date
from pathlib import Path

import click

from compose_tf.apps.cli.selection import gather_sources, reading_terminal, selection_options


@click.command()
@click.argument("sources", nargs=-1, metavar="SOURCE...")
@click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="The message JSONL to write; .gz and .xz are compressed.",
)
@selection_options
def prepare(
    sources: tuple[str, ...],
    out: Path,
    me: tuple[str, ...],
    since: date | None,
    exclude: tuple[str, ...],
    thunderbird: bool,
) -> None:
    """Turn mailboxes into message JSONL for training.

    Keeps what each sender typed: every sender's, unless --me is given. A SOURCE is Enron's
    emails.csv or maildir, a Gmail Takeout, an mbox, a Maildir, .eml, .emlx, .msg or .pst files,
    message JSONL, text files, a folder of these, or imaps://USER@HOST.
    """
    from compose_tf.mail.selection import Selection
    from compose_tf.workflows import prepare as workflow

    if not sources and not thunderbird:
        raise click.UsageError("name a SOURCE, or pass --thunderbird")
    selection = Selection(me, since, exclude, every_sender=True)
    with reading_terminal() as terminal:
        tally = workflow.prepare(gather_sources(sources, thunderbird), out, selection, **terminal)
    click.echo(f"{tally.summary()}\nWrote {out}")

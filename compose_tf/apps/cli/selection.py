"""What `prepare` and `learn` share: the options that choose mail, and the progress bar."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

OPTIONS = (
    click.option(
        "--me",
        multiple=True,
        metavar="ADDRESS_OR_NAME",
        help="Keep only this sender's mail, from any folder. Repeatable.",
    ),
    click.option(
        "--since",
        type=click.DateTime(["%Y-%m-%d", "%Y-%m", "%Y"]),
        callback=lambda _context, _option, value: value and value.date(),
        metavar="YYYY[-MM[-DD]]",
        help="Skip mail from before this day.",
    ),
    click.option(
        "--exclude",
        multiple=True,
        metavar="TEXT",
        help="Skip mail with this in a recipient, folder, label, subject or body. Repeatable.",
    ),
    click.option("--thunderbird", is_flag=True, help="Find and read your Thunderbird profiles."),
)


def selection_options(command: Command) -> Command:
    """Adds `me` and `exclude` (tuples), `since` (a date or None) and `thunderbird`."""
    for option in reversed(OPTIONS):
        command = option(command)
    return command


def gather_sources(typed: Sequence[str], thunderbird: bool) -> list[str]:
    """The sources of a command line, in the form that can be stored."""
    from compose_tf.mail.sources import resolve_source, thunderbird_sources

    return [*map(resolve_source, typed), *(thunderbird_sources() if thunderbird else [])]


@contextmanager
def reading_terminal() -> Iterator[dict[str, Any]]:
    """Yield the `progress` and `ask_password` arguments of `read_mail`."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Reading", total=1000)
        shown = ("", -1)

        def progress(source: str, share: float) -> None:
            nonlocal shown
            if shown != (now := (source, int(share * 1000))):
                shown = now
                bar.update(task, completed=now[1], description=escape(Path(source).name))

        def ask_password(account: str) -> str:
            if not sys.stdin.isatty():
                return ""
            bar.stop()
            password = click.prompt(f"Password for {account}", hide_input=True, err=True)
            bar.start()
            return password

        yield {"progress": progress, "ask_password": ask_password}

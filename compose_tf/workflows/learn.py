"""Read the writer's mail into their profile, and keep the profile up to date."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from pathlib import Path

from compose_tf.errors import ComposeError
from compose_tf.mail.message import Message
from compose_tf.mail.selection import Selection
from compose_tf.mail.sources import (
    AskPassword,
    Progress,
    UnknownWriter,
    fingerprint,
    is_local,
    read_mail,
    resolve_source,
)
from compose_tf.mail.tally import Tally
from compose_tf.personal.editing import Edit, Outcome, editing, rehearsing, storable
from compose_tf.personal.folder import ProfileBusyError, locked, publish
from compose_tf.personal.profile import Profile, Remembered

SAMPLES = 5

Read = Callable[[Iterable[str], Selection, Tally], Iterable[Message]]


@dataclass
class Report:
    """What one run read, kept and skipped."""

    tally: Tally = field(default_factory=Tally)
    secret_lines: int = 0
    samples: list[Message] = field(default_factory=list)  # drawn evenly from what was kept
    notes: list[str] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)  # by remembered source, the cause


def learn(
    profile: Profile,
    sources: Sequence[str | Path] = (),
    selection: Selection | None = None,
    *,
    show: bool = False,
    progress: Progress | None = None,
    ask_password: AskPassword | None = None,
) -> Report:
    """Add the mail in `sources`, or else what is new in the remembered ones.

    With `show`, only report what that would do.
    """
    selection = selection or Selection()
    read = partial(read_mail, progress=progress, ask_password=ask_password)
    report = Report()
    if sources:
        wanted = _named(profile, [resolve_source(source) for source in sources], selection, report)
    else:
        wanted = _changed(profile, selection, report)
        if not profile.sources():
            advice = (
                f"{profile.folder} remembers no source of mail; name one, or pass --thunderbird"
            )
            if not profile.count():
                raise ComposeError(advice)
            report.notes.append(f"{advice}.")  # what it holds can still be tuned on

    def fill(edit: Edit) -> None:
        # A new --me that matches nobody must stop the command, or it would be remembered.
        (_add_together if sources or selection.me else _add_each)(edit, wanted, read, report)
        if not report.tally.kept and not profile.exists():
            raise ComposeError(f"found nothing to learn: {report.tally.reasons()}")

    if show:
        with rehearsing(profile) as edit:
            fill(edit)
    else:
        with locked(profile):
            _change(profile, fill if wanted else None)
    return report


def tune_profile(profile: Profile, minutes: float) -> str:
    """Fine-tune on the profile. Returns the line that says what was gained."""
    from compose_tf.workflows.tune import tune

    with locked(profile):
        verdict = tune(profile, minutes)
        publish(profile)
    return verdict


def refresh(folder: Path) -> Report:
    """Learn what is new in the remembered local sources.

    A source that cannot be read, like a busy profile, is left for the next call.
    """
    profile, report = Profile(folder), Report()

    def pending() -> list[Remembered]:
        return [one for one in _changed(profile, Selection(), report) if is_local(one.location)]

    if pending():
        with suppress(ProfileBusyError), locked(profile, patience=0):
            if wanted := pending():  # a `forget` may have come in between
                _change(profile, lambda edit: _add_each(edit, wanted, read_mail, report))
    return report


def _change(profile: Profile, fill: Callable[[Edit], None] | None) -> None:
    from compose_tf.workflows.personalise import personalise

    if fill:
        with editing(profile) as edit:
            fill(edit)
    # A new revision's folder is empty, and so is that of a run killed at this point.
    if not any(profile.derived().iterdir()):
        personalise(profile)
        publish(profile)


def _named(
    profile: Profile, locations: list[str], selection: Selection, report: Report
) -> list[Remembered]:
    """Naming a source again starts its --since anew, but never lets in what was excluded."""
    earlier = {source.location: source.options for source in profile.sources()}
    wanted = []
    for location in dict.fromkeys(locations):
        options = _narrow(earlier.get(location, {}) | {"since": []}, selection)
        if kept_out := [text for text in options["exclude"] if text not in selection.exclude]:
            report.notes.append(f"{location}: still excluding {', '.join(kept_out)}.")
        wanted.append(Remembered(location, options, fingerprint(location) or ""))
    return wanted


def _changed(profile: Profile, selection: Selection, report: Report) -> list[Remembered]:
    wanted = []
    for before in profile.sources():
        location = before.location
        try:
            now = Remembered(
                location, _narrow(before.options, selection), fingerprint(location) or ""
            )
        except OSError as error:
            report.failures[location] = str(error)
            continue
        if is_local(location) and not now.signature:
            report.notes.append(f"{location} is gone; what was learned from it stays.")
        elif now == before and is_local(location):
            report.notes.append(f"{location} has not changed.")
        else:
            wanted.append(now)
    return wanted


def _narrow(options: dict[str, list[str]], selection: Selection) -> dict[str, list[str]]:
    return {
        "me": list(selection.me) or options.get("me", []),
        "since": [selection.since.isoformat()] if selection.since else options.get("since", []),
        "exclude": sorted({*options.get("exclude", []), *selection.exclude}),
    }


def _selection(source: Remembered) -> Selection:
    since = next(map(date.fromisoformat, source.options["since"]), None)
    return Selection(tuple(source.options["me"]), since, tuple(source.options["exclude"]))


def _add_together(edit: Edit, sources: list[Remembered], read: Read, report: Report) -> None:
    """In one pass where possible, so that a reply in one source finds its parent in another."""
    groups = defaultdict(list)
    for source in sources:
        groups[_selection(source)].append(source.location)
    for selection, locations in groups.items():
        _store(edit, read(locations, selection, report.tally), report)
    for source in sources:
        edit.remember(source)


def _add_each(edit: Edit, sources: list[Remembered], read: Read, report: Report) -> None:
    """One by one, so that an unreachable account does not hold up the rest."""
    for source in sources:
        tally = deepcopy(report.tally)
        try:
            _add_together(edit, [source], read, report)
        except UnknownWriter:  # an inbox that was named beside a sent folder
            edit.remember(source)
        except (ComposeError, OSError) as error:
            report.tally = tally
            report.failures[source.location] = str(error)


def _store(edit: Edit, messages: Iterable[Message], report: Report) -> None:
    chance = random.Random(0)
    for found in messages:
        message, secret_lines = storable(found)
        outcome = edit.add(message)
        if outcome in (Outcome.KEPT, Outcome.EMPTY):
            report.secret_lines += secret_lines
        if outcome is not Outcome.KEPT:
            report.tally.drop_kept(outcome.value)
        elif len(report.samples) < SAMPLES:
            report.samples.append(message)
        elif (place := chance.randrange(report.tally.kept)) < SAMPLES:
            report.samples[place] = message

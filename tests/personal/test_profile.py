import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from compose_tf.errors import ComposeError
from compose_tf.mail.message import Message
from compose_tf.personal.editing import Outcome, editing
from compose_tf.personal.folder import ProfileBusyError, erase, locked
from compose_tf.personal.forgotten import Trace
from compose_tf.personal.profile import Profile

MAYA = "Maya Rao <maya@example.com>"


@pytest.fixture
def profile(tmp_path):
    return Profile(tmp_path / "my profile?#%")


def store(profile, *messages):
    with locked(profile), editing(profile) as edit:
        return [edit.add(message) for message in messages]


def test_a_missing_profile_is_empty_and_is_not_made_by_reading(profile):
    assert (profile.stamp(), profile.revision(), profile.messages()) == (None, "", [])
    assert not profile.vouches("555-0142", MAYA)
    assert profile.last_to(MAYA) == ""
    assert not profile.folder.exists()


def test_messages_come_oldest_first(profile):
    late = Message("late", date="2024-05-01T09:00:00-05:00")
    early = Message("early", date="2024-05-01T12:00:00+02:00")
    store(profile, late, Message("b"), early, Message("a"))
    assert profile.messages() == [Message("b"), Message("a"), early, late]


def test_two_copies_of_a_mail_count_once(profile):
    one = Message("See you\nthere.", to=MAYA, date="2024-05-01T12:00:00+02:00")
    other = Message("See you there.", to="Rao, Maya", date="2024-05-01T10:00:00+00:00")
    next_day = Message(one.body, to=MAYA, date="2024-05-02T12:00:00+02:00")
    assert store(profile, one, other, next_day) == [Outcome.KEPT, Outcome.KNOWN, Outcome.KEPT]


def test_derived_files_last_as_long_as_their_revision(profile):
    store(profile, Message("one"))
    revision, index = profile.revision(), profile.derived() / "index"
    index.touch()
    store(profile, Message("one"))
    assert profile.revision() == revision
    assert index.exists()
    stamp = profile.stamp()
    store(profile, Message("two"))
    assert profile.revision() != revision
    assert profile.stamp() != stamp
    assert not index.exists()


def test_the_last_mail_to_a_person_is_found_by_name_or_address(profile):
    store(
        profile,
        Message("new", to=f"Sam Lee, {MAYA}", date="2024-05-02"),
        Message("old", to="Maya Rao", date="2024-05-01"),
        Message("other", to="Ana Diaz", date="2024-05-03"),
    )
    assert profile.last_to("Rao, Maya") == profile.last_to("MAYA@example.com") == "new"
    assert profile.last_to("Tom Wu") == profile.last_to("") == ""


def test_a_literal_is_vouched_only_for_those_who_have_had_it(profile):
    store(profile, Message("Call 713-555-0142 or see https://example.com/plan.", to=MAYA))
    for literal in ("713-555-0142", "713-555", "https://example.com/plan", "https://example.com"):
        assert profile.vouches(literal, "Maya Rao")
        assert profile.vouches(literal, "maya@example.com")
        for stranger in ("", "Sam Lee", f"{MAYA}, Sam Lee", "Maya Rao <maya@example.org>"):
            assert not profile.vouches(literal, stranger)
    assert not profile.vouches("713-55", MAYA)


def test_what_went_lately_to_several_people_is_vouched_for_anyone(profile):
    def sent(to, date="2001-05-01"):
        return Message(f"{to}: call 555-0142.", to=to, date=date)

    store(profile, sent(MAYA), sent("Maya Rao", "2001-05-02"), sent("Ana Diaz, Al Wu"), sent(""))
    assert not profile.vouches("555-0142", "Tom Wu")
    store(profile, sent("Sam Lee"))
    assert profile.vouches("555-0142", "Tom Wu")
    store(profile, Message("A year on.", date="2002-05-01"))
    assert not profile.vouches("555-0142", "Tom Wu")
    assert profile.vouches("555-0142", MAYA)


def test_a_greeting_stays_with_its_recipient_and_a_signature_goes_anywhere(profile):
    friends = (MAYA, "Maya Lee", "Maya Wu")
    store(profile, *(Message("Hi Mimi,\n\nFine.\n\nBest,\nSammy", to=to) for to in friends))
    assert profile.vouches("Mimi", MAYA)
    assert not profile.vouches("Mimi", "Tom Wu")
    assert profile.vouches("Sammy", "Tom Wu")


def test_threads_read_on_while_the_profile_changes(profile):
    store(profile, Message("0", to=MAYA))
    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(profile.last_to, [MAYA] * 400)
        for body in "123":
            store(profile, Message(body, to=MAYA))
        assert set(answers) <= set("0123")
    assert profile.last_to(MAYA) == "3"


def test_a_kill_leaves_the_old_profile_and_the_next_run_clears_up(profile):
    store(profile, Message("old"))
    script = """
import os, sys
from compose_tf.mail.message import Message
from compose_tf.personal.editing import editing
from compose_tf.personal.folder import locked
from compose_tf.personal.profile import Profile
profile = Profile(sys.argv[1])
with locked(profile), editing(profile) as edit:
    for number in range(50):
        edit.add(Message("z" * 100_000, subject=str(number)))
    os._exit(9)
"""
    assert subprocess.run([sys.executable, "-c", script, profile.folder]).returncode == 9
    assert profile.messages() == [Message("old")]
    store(profile)
    assert sum(path.stat().st_size for path in profile.folder.rglob("*")) < 100_000


def test_a_full_disk_is_named_and_leaves_the_old_profile(profile):
    store(profile, Message("old"))
    with (
        pytest.raises(ComposeError, match="disk is full"),
        locked(profile),
        editing(profile) as edit,
    ):
        edit._db.execute("PRAGMA max_page_count = 1")
        edit.add(Message("z" * 100_000))
    assert profile.messages() == [Message("old")]


def test_a_newer_format_is_refused(profile):
    store(profile, Message("one"))
    with closing(sqlite3.connect(profile.database)) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(ComposeError, match=r"format 99.*upgrade"):
        profile.revision()
    with pytest.raises(ComposeError, match="format 99"):
        store(profile, Message("two"))


@pytest.mark.parametrize("keep", [0, 50, 5000])
def test_a_damaged_profile_is_named_and_can_be_erased(profile, keep):
    store(profile, Message("one"))
    profile.database.write_bytes(profile.database.read_bytes()[:keep])
    with pytest.raises(ComposeError, match="damaged"):
        profile.messages()
    assert erase(profile)
    assert not profile.folder.exists()


def test_only_one_process_writes_at_a_time(profile):
    store(profile, Message("one"))
    with locked(profile), pytest.raises(ProfileBusyError), locked(profile, patience=0):
        pass


def test_other_files_are_never_taken_over_or_erased(profile, tmp_path):
    (tmp_path / "tuned").mkdir()
    (notes := tmp_path / "tuned" / "notes.txt").touch()
    with pytest.raises(ComposeError, match="other files"):
        store(Profile(tmp_path), Message("one"))
    assert not erase(Profile(tmp_path))

    store(profile, Message("one"))
    (profile.folder / "mine.txt").touch()
    profile.tuned.symlink_to(notes.parent)
    assert erase(profile)
    assert [path.name for path in profile.folder.iterdir()] == ["mine.txt"]
    assert notes.exists()


@given(st.binary(min_size=1, max_size=4), st.binary(), st.binary())
def test_a_trace_finds_its_text_and_nothing_else(text, before, after):
    trace = Trace.of(text)
    assert trace.is_in(before + text + after)
    assert trace.is_in(before) == (text in before)

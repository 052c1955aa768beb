"""`learn` and `forget` as their user runs them, with stand-ins for the index and the tuning."""

import json
import sys
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from compose_tf.apps.cli import main
from compose_tf.home import default_profile
from compose_tf.personal.folder import locked
from compose_tf.personal.profile import Profile
from compose_tf.workflows.forget import forget_text
from compose_tf.workflows.learn import refresh


@pytest.fixture(autouse=True)
def personalised(monkeypatch):
    """Both stand-ins copy all the text into their files. Returns the revisions indexed."""
    revisions = []

    def personalise(profile):
        revisions.append(profile.revision())
        (profile.derived() / "index").write_text(repr(profile.messages()))

    def tune(profile, minutes):
        profile.tuned.mkdir(exist_ok=True)
        (profile.tuned / "weights").write_text(repr(profile.messages()))
        return f"Tuned for {minutes:g} minutes."

    for job in (personalise, tune):
        module = SimpleNamespace(**{job.__name__: job})
        monkeypatch.setitem(sys.modules, f"compose_tf.workflows.{job.__name__}", module)
    return revisions


@pytest.fixture
def profile():
    return Profile(default_profile())


@pytest.fixture
def mail(tmp_path):
    return write(tmp_path / "mail.jsonl", "The first mail.", "The second mail.")


def write(path, *messages):
    with path.open("a") as file:
        for message in messages:
            print(json.dumps({"body": message} if isinstance(message, str) else message), file=file)
    return path


def write_mbox(path, *mails):
    with path.open("a") as file:
        for sender, body in mails:
            file.write(f"From x Wed May  1 09:00:00 2024\nFrom: {sender}\nTo: Ana Diaz\n")
            file.write(f"Date: Wed, 1 May 2024 09:00:00 +0200\nSubject: Plans\n\n{body}\n\n")
    return path


def run(*arguments, fails=False):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert bool(result.exit_code) == fails, result.output
    return result.output


def bodies(profile):
    return [message.body for message in profile.messages()]


def on_disk(profile):
    files = [path for path in profile.folder.rglob("*") if path.is_file()]
    return b"".join(path.read_bytes() for path in files).lower()


def test_learning_stores_indexes_and_reports(profile, mail, personalised):
    output = run("learn", write(mail, "The first mail.", "Fine.\nPassword: swordfish", "PIN: 4821"))
    assert bodies(profile) == ["The first mail.", "The second mail.", "Fine."]
    assert personalised == [profile.revision()]
    assert "Read 5 messages: kept 3, skipped 2." in output
    assert "card numbers: 2." in output
    assert b"swordfish" not in on_disk(profile)


def test_secrets_in_the_subject_or_the_answered_mail_are_not_stored(profile, mail):
    run(
        "learn",
        write(mail, {"body": "Ok", "subject": "pw: swordfish", "previous": "pw: swordfish"}),
    )
    assert b"swordfish" not in on_disk(profile)


@pytest.mark.skipif(sys.platform == "win32", reason="file modes are POSIX")
def test_every_file_is_the_owners_alone(profile, mail):
    profile.folder.mkdir(mode=0o755)
    assert "Tuned for 10 minutes." in run("learn", mail, "--tune")
    assert not [
        path for path in (profile.folder, *profile.folder.rglob("*")) if path.stat().st_mode & 0o77
    ]


def test_a_bare_learn_adds_only_what_is_new(profile, mail, personalised):
    run("learn", mail, "--tune")
    stamp = profile.stamp()
    assert "has not changed" in run("learn")
    assert profile.stamp() == stamp
    write(mail, "The third mail.")
    assert "2  already learned" in run("learn")
    assert len(bodies(profile)) == 3
    assert len(personalised) == 2
    assert profile.tuned.exists()


def test_tuning_alone_is_noticed_by_readers(profile, mail):
    run("learn", mail)
    stamp = profile.stamp()
    assert "Tuned for 0.5 minutes." in run("learn", "--tune", "--minutes", 0.5)
    assert profile.stamp() != stamp


def test_an_index_lost_to_a_kill_is_rebuilt(profile, mail):
    run("learn", mail)
    (profile.derived() / "index").unlink()
    run("learn")
    assert (profile.derived() / "index").exists()


def test_a_source_keeps_its_options(profile, tmp_path):
    sam, maya = "Sam Lee <sam@example.com>", "Maya Rao <maya@example.com>"
    box = write_mbox(tmp_path / "list.mbox", (sam, "Mine."), (maya, "Not mine."))
    assert "maya@example.com" in run("learn", box, fails=True)
    assert not profile.folder.exists()
    run("learn", box, "--me", "sam@example.com", "--exclude", "lawyer")
    write_mbox(box, (sam, "Mine too."), (sam, "My lawyer says no."), (maya, "Nor this."))
    run("learn")
    assert "still excluding lawyer" in run("learn", box)
    assert bodies(profile) == ["Mine.", "Mine too."]


def test_a_mistyped_me_is_refused_and_not_remembered(profile, tmp_path):
    sent = write_mbox(tmp_path / "Sent", ("Sam Lee", "Mine."))
    run("learn", sent)
    assert "Sam Lee (1)" in run("learn", "--me", "Sam Leee", fails=True)
    write_mbox(sent, ("Sam Lee", "Mine too."))
    run("learn")
    assert bodies(profile) == ["Mine.", "Mine too."]


@pytest.mark.parametrize("name", ["all.jsonl", "all.jsonl.xz"])
def test_what_prepare_wrote_beside_a_mailbox_is_not_learned_with_it(profile, tmp_path, name):
    write_mbox(tmp_path / "Sent", ("Sam Lee", "Mine."))
    write_mbox(tmp_path / "Inbox", ("Maya Rao", "Hers."))
    run("prepare", tmp_path, "--out", tmp_path / name)
    assert "JSONL file beside mail" in run("learn", tmp_path)
    assert bodies(profile) == ["Mine."]


def test_tuning_needs_no_readable_source(profile, mail):
    run("learn", mail)
    mail.write_bytes(b"\x1f\x8b\x08cut off")
    assert "Tuned for" in run("learn", "--tune", fails=True)
    run("forget", mail.name)
    assert not profile.sources()
    assert "Tuned for" in run("learn", "--tune")


def test_a_mail_in_two_places_counts_once(profile, tmp_path):
    for name in ("a.mbox", "b.mbox"):
        run("learn", write_mbox(tmp_path / name, ("Sam Lee", "Mine.")), "--me", "Sam Lee")
    assert bodies(profile) == ["Mine."]


def test_one_lost_or_broken_source_does_not_hold_up_the_rest(profile, mail, tmp_path):
    gone, broken = write(tmp_path / "gone.jsonl", "Gone."), write(tmp_path / "broken.jsonl", "Old.")
    run("learn", gone, broken, mail)
    gone.unlink()
    broken.write_bytes(b"\x1f\x8b\x08cut off")
    write(mail, "New.")
    output = run("learn", fails=True)
    assert "gone.jsonl is gone" in output
    assert "broken.jsonl" in output
    assert {"Gone.", "Old.", "New."} < set(bodies(profile))


def test_show_prints_samples_and_stores_nothing(profile, mail):
    write(mail, {"body": "Fine.\nPassword: swordfish", "to": "Maya\x1b[2J"})
    output = run("learn", mail, "--show")
    assert "The second mail." in output
    assert "swordfish" not in output
    assert "\x1b" not in output
    assert not profile.folder.exists()
    run("learn", mail)
    output = run("learn", write(mail, "The third mail."), "--show")
    assert "third" in output
    assert "second" not in output
    assert len(bodies(profile)) == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["learn"], "remembers no source"),
        (["learn", "missing.mbox"], "does not exist"),
        (["learn", "--minutes", "5"], "goes with --tune"),
        (["learn", "--tune", "--minutes", "nan"], "above 0"),
        (["forget", "anything"], "no profile"),
        (["forget", " "], "at least 3"),
    ],
)
def test_bad_input_is_named_and_makes_no_profile(profile, arguments, cause):
    assert cause in run(*arguments, fails=True)
    assert not profile.folder.exists()


def test_refresh_learns_only_when_a_source_has_changed(profile, mail):
    assert refresh(profile.folder).tally.kept == 0
    assert not profile.folder.exists()
    run("learn", mail)
    stamp = profile.stamp()
    assert refresh(profile.folder).tally.kept == 0
    assert profile.stamp() == stamp
    write(mail, "The third mail.")
    with locked(profile):
        assert refresh(profile.folder).tally.kept == 0
    assert refresh(profile.folder).tally.kept == 1


def test_a_forgotten_text_is_in_no_file_and_never_comes_back(profile, mail, tmp_path):
    write(
        mail,
        *(f"Filler number {number}." for number in range(300)),
        {"body": "See https://example.com/Zebra-77 " + "and more " * 2000, "to": "Maya Rao"},
        {"body": "Fine.", "subject": "ZEBRA-77"},
        {"body": "Yes.", "previous": "Is it zebra-77?"},
        {"body": "Hello.", "to": "zebra-77@example.com"},
    )
    run("learn", mail, write(tmp_path / "zebra-77.jsonl", "Other."), "--tune")
    assert profile.vouches("https://example.com/Zebra-77", "Maya Rao")

    assert "Forgot 4 of 307 messages" in run("forget", "Zebra-77")
    assert b"zebra" not in on_disk(profile)
    assert not profile.tuned.exists()
    assert not profile.vouches("https://example.com/Zebra-77", "Maya Rao")
    assert (profile.derived() / "index").exists()

    write(mail, "A new mail about zebra-77.", "A new mail about horses.")
    assert "5  forgotten" in run("learn")
    run("learn", mail, tmp_path / "zebra-77.jsonl")
    assert b"zebra" not in on_disk(profile)
    assert len(bodies(profile)) == 304


def test_a_phrase_is_forgotten_however_it_is_spaced(profile, mail):
    run("learn", write(mail, "It’s the\nSTRASSE\xa0plan."))
    run("forget", "it's the straße plan")
    assert len(bodies(profile)) == 2


def test_declining_to_forget_loses_nothing(profile, mail):
    def decline(count):
        raise KeyboardInterrupt(count)

    run("learn", mail, "--tune")
    before = on_disk(profile)
    with pytest.raises(KeyboardInterrupt, match="2"):
        forget_text(profile, "mail", decline)
    assert on_disk(profile) == before


def test_forgetting_everything_leaves_nothing_to_learn_from(profile, mail):
    run("learn", mail, "--tune")
    assert "Erased" in run("forget")
    assert not profile.folder.exists()
    assert mail.exists()
    assert "no profile" in run("forget")
    assert "remembers no source" in run("learn", fails=True)

import base64
import json
from datetime import date

import pytest

from compose_tf.errors import ComposeError
from compose_tf.mail.message import Message
from compose_tf.mail.selection import Selection
from compose_tf.mail.sources import (
    UnknownWriter,
    fingerprint,
    message_key,
    read_mail,
    resolve_source,
)
from compose_tf.mail.tally import Tally

MAYA = "Maya Rao <maya@example.com>"


def test_only_sent_folders_are_read_by_default(read, save, eml, mbox, tmp_path):
    save("mail/Inbox", mbox(eml("Hers.", From=MAYA)))
    save("mail/Éléments envoyés.mbox", mbox(eml("Mine.")))
    save("mail/Trash.sbd/Sent", mbox(eml("Regretted.")))
    save("mail/Drafts", mbox(eml("Unfinished.")))
    reading = read(tmp_path / "mail")
    assert reading.bodies == ["Mine."]
    assert reading.tally.dropped == {"not sent mail": 1, "deleted": 1, "draft": 1}


def test_received_mail_in_a_sent_folder_is_not_the_writers(read, save, eml, mbox):
    sam = "Sam Lee <sam@example.com>"
    sent = mbox(
        eml("Hers.", From=MAYA, To=sam),
        eml("His.", From="Tom <tom@example.com>", Cc="SAM@example.com"),
        eml("A note from home.", From="Sam Lee <sam@home.example>", To=sam),
        eml("Under my other name.", From="Support <help@example.com>"),
        eml("One."),
        eml("Two."),
    )
    path = save("Sent", sent)
    assert read(path).bodies == ["A note from home.", "Under my other name.", "One.", "Two."]
    assert len(read(path, every_sender=True)) == 6


def test_a_folder_named_sent_above_the_source_proves_nothing(read, save, eml, mbox):
    with pytest.raises(UnknownWriter):
        read(save("sent/list.mbox", mbox(eml())))


def test_takeout_labels_are_decoded_before_they_are_split(read, save, eml, mbox):
    encoded = base64.b64encode("Archivés,Envoyé".encode()).decode()
    chat = eml("hi", X_GM_THRID="1", X_Gmail_Labels="Klepet", Date=None, Subject=None, To=None)
    takeout = mbox(
        eml("Mine.", X_Gmail_Labels=f"=?UTF-8?B?{encoded}?="),
        eml("Hers.", X_Gmail_Labels='Inbox,"Not,Sent"', From=MAYA),
        eml("hello", X_Gmail_Labels="Chat,Sent"),
        chat,
    )
    reading = read(save("All mail.mbox", takeout))
    assert reading.bodies == ["Mine."]
    assert reading.tally.dropped == {"not sent mail": 1, "chat": 2}


def test_an_unknown_writer_stops_with_the_likeliest_senders(read, save, eml, mbox):
    path = save("list.mbox", mbox(eml(From=MAYA), eml("One."), eml("Two.")))
    with pytest.raises(UnknownWriter, match=r"--me.*sam@example.com> \(2\); Maya"):
        read(path, save("notes.txt", "Mine."))
    with pytest.raises(UnknownWriter, match="no mail is from Tom"):
        read(path, me=("Tom",))


@pytest.mark.parametrize("me", ["SAM@example.com", "sam lee", "Lee, Sam K.", "S <sam@example.com>"])
def test_me_is_an_address_or_a_whole_name(read, save, eml, mbox, me):
    others = [eml("No.", From=f"{name} <bigsam@example.com>") for name in ("Sam", "Sam Leeds")]
    assert read(save("list.mbox", mbox(eml("Mine."), *others)), me=(me,)).bodies == ["Mine."]


def test_since_and_exclude_narrow_the_selection(read, save, eml, mbox):
    sent = mbox(
        eml("Kept."),
        eml("Old.", Date="Sun, 3 Mar 2024 23:59:00 +0100"),
        eml("Undated.", Date=None),
        eml("Copied.", Cc="doctor@clinic.example"),
        eml("About my SALARY."),
        eml("Agreed.\n\n> Your salary goes up."),
    )
    reading = read(save("Sent", sent), since=date(2024, 3, 4), exclude=("*@clinic.*", "salary"))
    assert reading.bodies == ["Kept."]
    assert reading.tally.dropped == {"too old": 1, "undated": 1, "excluded": 3}


def test_jsonl_is_the_writers_own_unless_it_names_someone_else(read, save):
    senders = ["", "Sam Lee", "sam@example.com", MAYA]
    lines = [json.dumps({"body": f"By {sender}", "sender": sender}) for sender in senders]
    path = save("mail.jsonl", "\n".join(lines))
    assert len(read(path)) == 4
    assert [message.sender for message in read(path, me=("sam@example.com",))] == senders[:3]


def test_previous_comes_from_in_reply_to_in_any_order_else_from_the_quote(read, save, eml, mbox):
    replies = [eml(f"Yes {n}.\n\n> Quoted.", In_Reply_To=f"<{n}@example.com>") for n in (1, 2)]
    parent = eml("Whole question?\n\n> Older.", From=MAYA, Message_ID="<1@example.com>")
    reading = read(save("Sent", mbox(*replies)), save("Inbox", mbox(parent)))
    assert [message.previous for message in reading] == ["Whole question?", "Quoted."]


def test_a_message_in_two_places_counts_once_and_one_sent_again_twice(read, save, eml, mbox):
    again = eml(Date="Tue, 5 Mar 2024 09:00:00 +0100")
    reading = read(save("Sent", mbox(eml(), again)), save("Sent Items/1.eml", eml()))
    assert (len(reading), reading.tally.dropped) == (2, {"duplicate": 1})


def test_the_key_ignores_wrapping_and_zone():
    first = Message("One two", date="2024-03-04T09:00:00+01:00")
    assert message_key(first) == message_key(Message("One\ntwo", date="2024-03-04T08:00:00Z"))
    assert message_key(first) != message_key(Message("One three", date=first.date))


def test_one_unreadable_message_is_counted_named_and_skipped(read, save, eml, mbox):
    broken = eml("Secret words.", Content_Type="multipart/mixed; boundary=missing")
    reading = read(save("Sent", mbox(eml("One."), broken, eml("Two."))))
    summary = reading.tally.summary()
    assert reading.bodies == ["One.", "Two."]
    assert "Read 3 messages: kept 2, skipped 1." in summary
    assert "Sent, message 2: a multipart" in summary
    assert "Secret" not in summary


def test_automatic_mail_is_nobodys_writing(read, save, eml, mbox):
    sent = mbox(eml("I am away.", Auto_Submitted="auto-replied"), eml(Auto_Submitted="no"))
    assert read(save("Sent", sent)).bodies == ["Hello."]


def test_the_fingerprint_changes_with_any_file(save, eml, tmp_path):
    save("Sent/1.eml", eml())
    source = resolve_source(tmp_path / "Sent")
    before = fingerprint(source)
    assert fingerprint(source) == before
    save("Sent/2024/2.eml", eml())
    assert fingerprint(source) != before
    assert fingerprint("imaps://sam@localhost") is None


def test_sources_are_stored_absolute_and_never_with_a_password(save, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = save("notes.txt", "Hi")
    assert resolve_source("notes.txt") == str(path)
    assert resolve_source("imaps://a%40b@localhost/") == "imaps://a@b@localhost"
    with pytest.raises(ComposeError, match="leave the password out") as error:
        resolve_source("imaps://sam:hunter2@localhost")
    assert "hunter2" not in str(error.value)


def test_progress_rises_to_one(save, eml, tmp_path):
    for number in range(4):
        save(f"Sent/{number}.eml", eml(f"Mail {number}."))
    shares = []
    sources = [tmp_path / "Sent"]
    list(read_mail(sources, Selection(), Tally(), progress=lambda _, share: shares.append(share)))
    assert shares == [0.25, 0.5, 0.75, 1, 1]

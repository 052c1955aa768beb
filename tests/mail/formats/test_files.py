import csv
import gzip
import io
import lzma
import plistlib
import tarfile
import zipfile

import pytest

from compose_tf.errors import ComposeError
from compose_tf.mail import limits
from compose_tf.mail.sources import thunderbird_sources


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, data in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


def kaggle(*messages):
    buffer = io.StringIO()
    rows = [(f"lee-s/sent/{i}.", message.decode()) for i, message in enumerate(messages)]
    csv.writer(buffer).writerows([("file", "message"), *rows])
    return buffer.getvalue().encode()


def emlx(raw, flags=0):
    return b"%d   \n" % len(raw) + raw + plistlib.dumps({"flags": flags})


@pytest.fixture
def containers(eml, mbox):
    raw = eml("Grüße, from me.")
    return {
        "Sent.mbox.gz": gzip.compress(mbox(raw)),
        "Sent.xz": lzma.compress(mbox(raw)),
        "takeout.zip": zipped({"Takeout/Mail/Sent.mbox": mbox(raw), "Takeout/Drive/a.txt": "Hers"}),
        "enron.tar.gz": tarred({"maildir/lee-s/_sent_mail/1.": raw}),
        "emails.csv": kaggle(raw),
        "excel.csv": b'\xef\xbb\xbfFile;Message\r\n \r\nlee-s/sent/1.;"%s"\r\n' % raw,
        "archive.zip": zipped({"emails.csv": kaggle(raw)}),
        "Sent/1.eml": raw,
        "Sent Messages.mbox/1.emlx": emlx(raw),
        "Sent.mbox/mbox": b"\xef\xbb\xbf" + mbox(raw),
        "note.md": "Grüße, from me.\r\n".encode("utf-16"),
        "mail.jsonl.gz": gzip.compress('{"body": "Grüße, from me."}'.encode()),
    }


def test_every_container_is_recognised_by_itself(read, save, containers):
    bodies = {name: read(save(name, data)).bodies for name, data in containers.items()}
    assert bodies == {name: ["Grüße, from me."] for name in containers}


@pytest.mark.parametrize(
    "name",
    ["Sent.mbox.gz", "Sent.xz", "takeout.zip", "enron.tar.gz", "emails.csv", "mail.jsonl.gz"],
)
def test_a_cut_off_file_is_refused_by_name(read, save, containers, name):
    with pytest.raises(ComposeError, match=f"{name} is cut off"):
        read(save(name, containers[name][:-6]))


def test_a_csv_field_over_pythons_default_limit_is_read(read, save, eml):
    body = "word " * 30_000 + "end"
    assert read(save("emails.csv", kaggle(eml(body)))).bodies == [body]


def test_a_maildir_skips_trashed_and_undelivered_mail(read, save, eml, tmp_path):
    for name in ("cur/1;2,S", "cur/2;2,ST", "tmp/3", "new/4"):
        save(f"Maildir/.INBOX.Envoy&AOk-s/{name}", eml(f"Mail {name[4]}."))
    save("Maildir/cur/5", eml("Received."))
    save("Maildir/dovecot-uidlist", "3 V1 N2\n")
    reading = read(tmp_path / "Maildir")
    assert (reading.bodies, reading.tally.unreadable) == (["Mail 1.", "Mail 4."], [])


def test_apple_mail_skips_deleted_messages_and_attachments(read, save, eml, tmp_path):
    save("V10/Sent Messages.mbox/Data/Messages/1.partial.emlx", emlx(eml("Mine.")))
    save("V10/Sent Messages.mbox/Data/Messages/2.emlx", emlx(eml("Deleted."), flags=2))
    save("V10/Sent Messages.mbox/Data/Attachments/1/2/hers.eml", eml("Hers."))
    assert read(tmp_path / "V10").bodies == ["Mine."]


def test_thunderbird_is_found_and_its_deleted_mail_skipped(
    read, save, eml, mbox, tmp_path, monkeypatch
):
    monkeypatch.setattr("pathlib.Path.home", lambda: tmp_path)
    monkeypatch.delenv("APPDATA", raising=False)
    with pytest.raises(ComposeError, match="no Thunderbird profile"):
        thunderbird_sources()
    save(".thunderbird/profiles.ini", "[Profile0]\nIsRelative=1\nPath=a.default\n")
    save(".thunderbird/a.default/prefs.js", "")
    save(".thunderbird/a.default/pkcs11.txt", "library=")
    sent = mbox(
        eml("Mine.", X_Mozilla_Status="0001"),
        eml("Expunged.", X_Mozilla_Status="0009"),
        eml("Deleted on the server.", X_Mozilla_Status2="00200000"),
    )
    save(".thunderbird/a.default/ImapMail/host/[Gmail].sbd/Sent Mail-1", sent)
    reading = read(*thunderbird_sources())
    assert (reading.bodies, reading.tally.dropped) == (["Mine."], {"deleted": 2})


def test_text_files_count_only_in_a_folder_without_mail(read, save, eml, tmp_path):
    save("Sent/a.txt", "From: me\nTo: you\n\nA note.")
    assert read(tmp_path / "Sent").bodies == ["From: me\nTo: you\n\nA note."]
    save("Sent/b.eml", eml())
    assert read(tmp_path / "Sent").bodies == ["Hello."]


def test_a_text_file_in_an_unknown_encoding_is_named(read, save):
    assert "not UTF-8" in read(save("a.txt", "Привет".encode("cp1251"))).tally.unreadable[0]


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"Sent": data})])
def test_expansion_past_the_limit_is_refused(read, save, eml, mbox, monkeypatch, pack):
    monkeypatch.setattr(limits, "EXPANSION_FLOOR", limits.MEGABYTE)
    with pytest.raises(ComposeError, match="unpacks to more than the limit"):
        read(save("Sent.packed", pack(mbox(eml("x" * 3 * limits.MEGABYTE)))))


def test_archives_nested_past_the_limit_are_refused(read, save, eml):
    data = eml()
    for _ in range(limits.ARCHIVE_DEPTH + 1):
        data = gzip.compress(data)
    with pytest.raises(ComposeError, match="nested"):
        read(save("a.gz", data))

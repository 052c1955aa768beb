"""Neither library writes its format, so .msg files are built here and pypff is imitated."""

import struct
import sys
from types import SimpleNamespace

import compressed_rtf
import pytest

from compose_tf.errors import ComposeError
from compose_tf.mail.formats import outlook

END, FREE, FAT = 0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFD
MAIL = {
    outlook.CLASS: "IPM.Note",
    outlook.SUBJECT: "Budget",
    outlook.SENDER_NAME: "Sam Lee",
    outlook.SENDER_ADDRESS: "/O=EXAMPLE/CN=SLEE",
    outlook.SENDER_SMTP: "sam@example.com",
}
RTF = compressed_rtf.compress(rb"{\rtf1\ansi Hi Maya,\par Caf\'e9 at two?}")


def typed(value):
    if isinstance(value, str):
        return outlook.UNICODE, value.encode("utf-16-le")
    if isinstance(value, int):
        return outlook.INTEGER, struct.pack("<I", value)
    return value if isinstance(value, tuple) else (0x102, value)


def compound_file(streams):
    """The smallest valid layout: every stream in the mini stream, one sector for each table."""

    def entry(name, kind, sibling, child, start, size):
        label = name.encode("utf-16-le") + b"\0\0"
        fields = (label, len(label), kind, 1, FREE, sibling, child, start, size)
        return struct.pack("<64sHBB3I36xIQ", *fields)

    def chain(start, count):
        return [*range(start + 1, start + count), END]

    def table(links):
        return struct.pack("<128I", *links, *[FREE] * (128 - len(links)))

    def padded(data, size):
        return data + bytes(-len(data) % size)

    mini, links, entries = b"", [], b""
    for number, (name, data) in enumerate(streams.items(), 1):
        sibling = number + 1 if number < len(streams) else FREE
        entries += entry(name, 2, sibling, FREE, len(links), len(data))
        links += chain(len(links), len(padded(data, 64)) // 64)
        mini += padded(data, 64)
    directory = padded(entry("Root Entry", 5, FREE, 1, 2, len(mini)) + entries, 512)
    mini = padded(mini, 512)
    first = 2 + len(mini) // 512
    fat = [FAT, END, *chain(2, len(mini) // 512), *chain(first, len(directory) // 512)]
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H6x10I", 0x3E, 3, 0xFFFE, 9, 6, 0, 1, first, 0, 4096, 1, 1, END, 0, 0
    )
    return header.ljust(512, b"\xff") + table(fat) + table(links) + mini + directory


def msg(properties):
    listing, streams = bytes(32), {}
    for pid, value in (MAIL | properties).items():
        kind, data = typed(value)
        listing += struct.pack("<HH4x8s", kind, pid, data)
        streams[f"__substg1.0_{pid:04X}{kind:04X}"] = data
    return compound_file({"__properties_version1.0": listing} | streams)


@pytest.mark.parametrize(
    "body",
    [
        {outlook.BODY: "Hi Maya,\r\nCafé at two?"},
        {outlook.HTML: b"Hi Maya,<br>Caf\xe9 at two?", outlook.HTML_CODEPAGE: 1252},
        {outlook.RTF: RTF},
    ],
)
def test_a_msg_gives_whichever_body_it_has(read, save, body):
    (message,) = read(save("Sent/a.msg", msg(body)))
    assert message.body == "Hi Maya,\nCafé at two?"
    assert (message.sender, message.subject) == ("Sam Lee <sam@example.com>", "Budget")


def test_an_ansi_msg_is_read_in_its_code_page(read, save):
    body = {outlook.BODY: (outlook.ANSI, "本文".encode("cp932")), outlook.HTML_CODEPAGE: 50220}
    assert read(save("Sent/a.msg", msg(body))).bodies == ["本文"]


def test_contacts_and_damaged_files_are_counted(read, save, tmp_path):
    save("Sent/a.msg", msg({outlook.CLASS: "IPM.Contact", outlook.BODY: "Maya"}))
    save("Sent/b.msg", msg({outlook.BODY: "Hello."})[:600])
    tally = read(tmp_path / "Sent").tally
    assert (tally.dropped, len(tally.unreadable)) == ({"not mail": 1}, 1)


def records(properties):
    entries = [
        SimpleNamespace(entry_type=pid, value_type=typed(value)[0], data=typed(value)[1])
        for pid, value in properties.items()
    ]
    return SimpleNamespace(entries=entries)


def folder(name, bodies=(), children=()):
    people = [{outlook.NAME: "Maya Rao", outlook.KIND: 1}, {outlook.NAME: "Tom", outlook.KIND: 2}]
    return SimpleNamespace(
        name=name,
        identifier=name,
        sub_folders=children,
        number_of_sub_messages=len(bodies),
        get_sub_message=lambda index: SimpleNamespace(
            get_record_set=lambda _: records(MAIL | bodies[index]),
            recipients=SimpleNamespace(record_sets=[*map(records, people)]),
        ),
    )


def test_a_pst_gives_its_sent_folder_with_or_without_html(read, save, monkeypatch):
    sent = folder("Sent Items", [{outlook.BODY: "Plain."}, {outlook.HTML: b"<p>Rich.</p>"}])
    root = folder(None, children=[sent, folder("Inbox", [{outlook.BODY: "Hers."}])])
    store = SimpleNamespace(root_folder=root, open_file_object=lambda _: None)
    monkeypatch.setitem(sys.modules, "pypff", SimpleNamespace(file=lambda: store))
    reading = read(save("a.pst", b"!BDN"))
    assert (reading.bodies, reading[0].to) == (["Plain.", "Rich."], "Maya Rao")


def test_a_cut_off_pst_is_refused(read, save):
    pytest.importorskip("pypff")
    with pytest.raises(ComposeError, match="cut off"):
        read(save("a.pst", b"!BDN" + bytes(100)))


def test_a_pst_without_the_extra_says_what_to_install(read, save, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypff", None)
    with pytest.raises(ComposeError, match=r"compose-tf\[pst\]"):
        read(save("a.pst", b"!BDN"))

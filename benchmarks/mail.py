"""How fast mail is read, in how much memory, and how both grow.

python benchmarks/mail.py speed ARCHIVE.mbox [--messages N]
python benchmarks/mail.py memory [--gigabytes 5]
python benchmarks/mail.py scaling [--messages 5000]
"""

import email
import email.policy
import mailbox
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import click
from mailparser_reply import EmailReplyParser

from compose_tf.mail.selection import Selection
from compose_tf.mail.sources import read_mail
from compose_tf.mail.tally import Tally

ATTACHMENT_LINE = b"QUJD" * 19 + b"\n"


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("archive", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--messages", type=int, help="Use only the first so many.")
def speed(archive: Path, messages: int | None) -> None:
    """Messages a second on an uncompressed mbox, beside the standard pipeline."""
    with tempfile.TemporaryDirectory() as scratch:
        if messages:
            box, archive = mailbox.mbox(archive), Path(scratch, "first.mbox")
            keys = islice(box.iterkeys(), messages)
            archive.write_bytes(b"\n".join(box.get_bytes(key, from_=True) for key in keys))
        standard, ours = rate(read_standard, archive), rate(read_ours, archive)
    print(f"mailbox + email.policy.default + mail-parser-reply  {standard:8,.0f} messages/s")
    print(f"compose-tf, with threading and cleaning             {ours:8,.0f} messages/s")
    print(f"ratio {ours / standard:.1f}")


@main.command()
@click.option("--gigabytes", default=5.0, show_default=True)
def memory(gigabytes: float) -> None:
    """Peak memory of `prepare` on an mbox that is mostly attachments of 1 to 35 MB."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "Sent.mbox")
        with path.open("wb") as file:
            number = 0
            while file.tell() < gigabytes * 1e9:
                file.write(made_up(number, (1, 3, 8, 35)[number // 50 % 4] * (number % 50 == 0)))
                number += 1
        command = [sys.executable, "-m", "compose_tf", "prepare", path, "--out", f"{path}.jsonl"]
        start = time.perf_counter()
        subprocess.run(command, check=True)
        seconds, size = time.perf_counter() - start, path.stat().st_size
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"{size / 1e9:.1f} GB in {seconds:.1f} s, peak memory {megabytes:.0f} MB")


@main.command()
@click.option("--messages", default=5000, show_default=True)
def scaling(messages: int) -> None:
    """The time for ten times the mail."""
    seconds = []
    with tempfile.TemporaryDirectory() as scratch:
        for count in (messages, 10 * messages):
            path = Path(scratch, f"{count}.mbox")
            path.write_bytes(b"".join(made_up(number, 0) for number in range(count)))
            seconds.append(count / rate(read_ours, path))
            print(f"{count:9,} messages  {seconds[-1]:6.1f} s")
    print(f"ratio {seconds[1] / seconds[0]:.1f}")


def rate(read: Callable[[Path], int], path: Path) -> float:
    """Messages per second of CPU time."""
    start = time.process_time()
    return read(path) / (time.process_time() - start)


def read_ours(path: Path) -> int:
    tally = Tally()
    for _ in read_mail([path], Selection(every_sender=True), tally):
        pass
    return tally.read


def read_standard(path: Path) -> int:
    parser = EmailReplyParser(languages=["en"])
    box = mailbox.mbox(path)
    for key in box.iterkeys():
        message = email.message_from_bytes(box.get_bytes(key), policy=email.policy.default)
        for name in ("from", "to", "date", "subject"):
            str(message[name])
        if body := message.get_body(("plain", "html")):
            parser.parse_reply(body.get_content())
    return len(box)


def made_up(number: int, attachment_megabytes: int) -> bytes:
    text = f"""From sam@example.com Mon Mar  4 09:00:00 2024
From: Sam Lee <sam@example.com>
To: Maya Rao <maya@example.com>
Date: Mon, 4 Mar 2024 09:00:00 +0100
Subject: Re: Report {number}
Message-ID: <{number}@example.com>
In-Reply-To: <{number - 1}@example.com>
Content-Type: multipart/mixed; boundary=cut

--cut

Hi Maya,

Here is report {number}. I have made the changes that you asked for, and I
think that it can go out on Friday.

Thanks,
Sam

On Mon, 4 Mar 2024 at 08:00, Maya Rao <maya@example.com> wrote:
> Could you send me the next report?
--cut
Content-Type: application/pdf
Content-Transfer-Encoding: base64

"""
    lines = attachment_megabytes * 10**6 // len(ATTACHMENT_LINE)
    return text.encode() + ATTACHMENT_LINE * lines + b"--cut--\n\n"


if __name__ == "__main__":
    main()

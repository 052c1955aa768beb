"""An IMAP account's Sent folder: read-only, and only over verified TLS."""

import os
import ssl
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientError, LoginError
from imapclient.imapclient import SENT

from compose_tf.errors import ComposeError
from compose_tf.mail import limits
from compose_tf.mail.folders import folder_role
from compose_tf.mail.letter import Found, unreadable
from compose_tf.mail.mime import parse_letter

PASSWORD_VARIABLE = "COMPOSE_TF_IMAP_PASSWORD"
BATCH_MESSAGES, BATCH_BYTES = 200, 16 * limits.MEGABYTE
TIMEOUT_SECONDS = 60


class Account(NamedTuple):
    scheme: str  # "imaps", or "imap" for STARTTLS
    user: str
    host: str
    port: int | None
    folder: str  # empty for the Sent folder, wherever the server keeps it

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        port = f":{self.port}" if self.port else ""
        folder = f"/{quote(self.folder)}" if self.folder else ""
        return f"{self.scheme}://{quote(self.user, safe='@+')}@{host}{port}{folder}"


def parse_account(url: str) -> Account:
    """Errors do not repeat the URL, in case it holds a password."""
    form = "an IMAP source looks like imaps://USER@HOST[:PORT][/FOLDER]"
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        raise ComposeError(form) from None
    if parts.password is not None:
        raise ComposeError(
            f"leave the password out of the IMAP address: type it when asked, "
            f"or set {PASSWORD_VARIABLE}"
        )
    if parts.scheme not in ("imap", "imaps") or not parts.username or not parts.hostname:
        raise ComposeError(form)
    folder = unquote(parts.path.strip("/"))
    return Account(parts.scheme, unquote(parts.username), parts.hostname, port, folder)


def read_imap(
    account: Account,
    ask_password: Callable[[str], str] | None,
    advance: Callable[[float], None],
) -> Iterator[Found]:
    password = os.environ.get(PASSWORD_VARIABLE) or (ask_password and ask_password(str(account)))
    if not password:
        raise ComposeError(f"{account} needs a password: set {PASSWORD_VARIABLE}")
    context = ssl.create_default_context()
    wrapped = account.scheme == "imaps"
    try:
        with IMAPClient(
            account.host, account.port, ssl=wrapped, ssl_context=context, timeout=TIMEOUT_SECONDS
        ) as client:
            if not wrapped:
                client.starttls(context)
            if password.isascii() and account.user.isascii():
                client.login(account.user, password)
            else:
                client.plain_login(account.user, password)
            yield from _read_folder(client, account, advance)
    except ssl.SSLCertVerificationError as error:
        raise ComposeError(
            f"{account}: the server's certificate is not trusted ({error.verify_message})"
        ) from None
    except LoginError:
        raise ComposeError(f"{account}: the server refused this user name and password") from None
    except (IMAPClientError, OSError) as error:
        raise ComposeError(f"{account}: {' '.join(str(error).split())}") from None


def _read_folder(
    client: IMAPClient, account: Account, advance: Callable[[float], None]
) -> Iterator[Found]:
    folders = client.list_folders()
    flagged = [name for flags, _, name in folders if SENT in flags]
    named = [name for _, _, name in folders if folder_role(name.split("/")[-1:]) == "sent"]
    name = account.folder or next(iter(flagged + named), "")
    if not name:
        raise ComposeError(f"{account} has no Sent folder; name a folder after the host")
    path = (*name.split("/"), *(["Sent"] if name in flagged else []))
    client.select_folder(name, readonly=True)
    uids = client.search("UNDELETED")
    sizes: dict[int, int] = {}
    for start in range(0, len(uids), BATCH_MESSAGES):
        listing = client.fetch(uids[start : start + BATCH_MESSAGES], ["RFC822.SIZE"])
        sizes |= {uid: entry[b"RFC822.SIZE"] for uid, entry in listing.items()}
    done = 0
    for batch in _batches(sizes):
        wanted = [uid for uid in batch if sizes[uid] <= limits.MESSAGE_BYTES]
        fetched = client.fetch(wanted, ["BODY.PEEK[]"])
        for uid in batch:
            place = f"{account}, UID {uid}"
            if uid not in wanted:
                yield unreadable(place, limits.TOO_LARGE)
            elif raw := fetched.get(uid, {}).get(b"BODY[]"):  # else it has just been deleted
                yield Found(place, path, partial(parse_letter, raw))
        done += len(batch)
        advance(done / len(sizes))


def _batches(sizes: dict[int, int]) -> Iterator[list[int]]:
    batch: list[int] = []
    total = 0
    for uid, size in sizes.items():
        if batch and (len(batch) == BATCH_MESSAGES or total + size > BATCH_BYTES):
            yield batch
            batch, total = [], 0
        batch.append(uid)
        total += size
    if batch:
        yield batch

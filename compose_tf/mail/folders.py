"""What a folder or a Gmail label says about the mail in it, in the languages clients use."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress

from imapclient import imap_utf7

NAMES = {
    "sent": """sent, sent mail, sent items, sent messages, sent-mail, sentmail, sent_items,
        sent_mail, _sent_mail, gesendet, gesendete elemente, gesendete objekte,
        gesendete nachrichten, envoyé, envoyés, éléments envoyés, messages envoyés, enviado,
        enviados, enviadas, elementos enviados, itens enviados, e-mails enviados, correio enviado,
        inviata, inviati, inviato, posta inviata, verzonden, verzonden items, verzonden berichten,
        skickat, skickade, skickade objekt, sendt, sendte, sendt post, sendte elementer, lähetetyt,
        lähetetty, wysłane, elementy wysłane, odeslané, odesláno, odeslaná pošta, elküldött,
        elküldve, elküldött levelek, elküldött elemek, trimise, enviats, gönderilmiş öğeler,
        gönderilmiş postalar, gönderilenler, gönderildi, terkirim, dihantar, đã gửi, thư đã gửi,
        отправленные, отправлено, надіслані, надіслано, изпратени, απεσταλμένα, נשלח, דואר יוצא,
        פריטים שנשלחו, المرسلة, البريد المرسل, भेजे गए, ส่งแล้ว, 送信済み, 送信済みメール,
        送信済みアイテム, 送信済みトレイ, 已发送, 已发邮件, 已发送邮件, 寄件備份, 已傳送,
        보낸편지함, 보낸 편지함""",
    "inbox": "inbox, posteingang, boîte de réception, bandeja de entrada, входящие",
    "deleted": """trash, bin, deleted items, deleted messages, papierkorb, gelöschte elemente,
        corbeille, éléments supprimés, papelera, elementos eliminados, lixeira, cestino,
        prullenbak, papperskorgen, kosz, корзина, удаленные, ゴミ箱, 已删除邮件, 휴지통""",
    "spam": "spam, junk, junk e-mail, junk email, courrier indésirable, спам, 迷惑メール, 垃圾邮件",
    "draft": """draft, drafts, templates, entwurf, entwürfe, brouillon, brouillons, borrador,
        borradores, rascunho, rascunhos, bozze, concepten, utkast, черновики, 下書き, 草稿""",
    "chat": "chat, chats, tchat, чат, чаты, チャット",
}
ROLES = {name.strip(): role for role, names in NAMES.items() for name in names.split(",")}
UNWANTED = ("deleted", "spam", "draft", "chat")
DECORATION = re.compile(r"(?:\.(?:mbox|mbx|sbd|gz|xz|txt))+$|-\d+$")


def folder_role(folder: Sequence[str]) -> str:
    """A key of NAMES, or "". The innermost known name decides, unless it lies in the trash."""
    roles = [role for name in folder for part in _levels(name) if (role := ROLES.get(part))]
    return "deleted" if "deleted" in roles else roles[-1] if roles else ""


def label_role(labels: Sequence[str]) -> str:
    roles = {ROLES.get(_plain(label)) for label in labels}
    return next((role for role in (*UNWANTED, "sent") if role in roles), "")


def _levels(name: str) -> list[str]:
    """Maildir++ spells a path with dots, and in IMAP's UTF-7: ".INBOX.Envoy&AOk-s"."""
    if re.search(r"&[\w+,]+-", name):
        with suppress(ValueError):
            name = imap_utf7.decode(name.encode())
    return DECORATION.sub("", _plain(name)).split(".")


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower().strip()

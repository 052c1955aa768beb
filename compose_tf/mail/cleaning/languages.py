"""The words that mail clients put around a quote, as regular expressions without case."""


def _any_of(words: str) -> str:
    return "(?:" + "|".join(word.replace("_", " ") for word in words.split()) + ")"


WROTE = _any_of(r"""
    wrote writes schrieb a_écrit escribió escreveu ha_scritto schreef skrev kirjoitti
    napisał(?:\(a\)|a)? pisze napsal(?:\(a\)|a)? napísal(?:\(a\))? írta a_scris yazdı menulis
    đã_viết va_escriure написал(?:\(а\)|а)? пишет пише написав έγραψε כתב(?:/ה)? كتب
    写道 寫道 작성 書きました のメール
""")
# How an attribution starts, before its date.
ON = _any_of("on am le el em il op den på w_dniu dnia dne pada vào în στις в at in_a_message")

FROM = _any_of("""
    from von de da van från fra lähettäjä od feladó kimden dari(?:pada)? от(?:_кого)? від από מאת من
    发件人 寄件者 差出人 보낸_사람
""")
SENT = _any_of("""
    sent gesendet envoyé enviado(?:_el)? enviada(?:_em)? inviato verzonden skickat sendt lähetetty
    wysłano odesláno elküldve gönderildi отправлено надіслано 发送时间 寄件日期 送信日時 보낸_날짜
""")
SUBJECT = _any_of("""
    subject subj betreff objet sujet asunto assunto oggetto onderwerp ämne emne aihe temat předmět
    tárgy konu subjek тема θέμα נושא الموضوع 主题 主旨 件名 제목
""")
OTHER_FIELD = _any_of("""
    to b?cc date reply-to an datum kopie à pour para fecha data a aan till til dato do komu
    vastaanottaja címzett kime kepada кому копия дата 收件人 收件者 抄送 日期 宛先 받는_사람
""")

# Between dashes, or alone before a colon.
OLD_MESSAGE = _any_of(r"""
    original_(?:message|appointment|mail|e-?mail|text)(?:_follows)? reply_message
    (?:begin_|start_of_)?forward(?:ed|ing)_messages? inline_attachment_follows reply_separator
    ursprüngliche_nachricht original-?nachricht (?:anfang_der_)?weitergeleiteten?_nachricht
    message_d.origine mail_original message_transféré début_du_message_(?:réexpédié|transféré)
    mensaje_original (?:inicio_del_)?mensaje_reenviado mensagem_(?:original|encaminhada)
    messaggio_(?:originale|inoltrato) oorspronkelijk_bericht doorgestuurd_bericht
    ursprungligt_meddelande vidarebefordrat_meddelande oprindelig_meddelelse opprinnelig_melding
    alkuperäinen_viesti wiadomość_oryginalna oryginalna_wiadomość původní_(?:zpráva|e-mail)
    исходное_сообщение пересылаемое_сообщение 原始邮件 原邮件 转发的邮件 元のメッセージ 원본_메시지
""")

SENT_FROM = _any_of(r"""
    sent_(?:from|with|via|using) get_outlook_for von_meinem gesendet_(?:von|mit)
    envoyé_(?:de|depuis) enviado_(?:desde|d[eo]) inviato_da verzonden_(?:vanaf|met)
    verstuurd_vanaf skickat_från sendt_fra wysłane_z отправлено_(?:с|из) 发自我的 從我的
""")

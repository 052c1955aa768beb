"""HTML mail as plain text, with quotes marked by ">" and marked-up signatures left out."""

import re
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, LexborNode

from compose_tf.errors import ComposeError
from compose_tf.mail import limits

MARKERS = re.compile(
    r'gmail_(?:signature|quote)|moz-signature|protonmail_signature|[lt][le]Signature"|id="Signature"'
    r"|mobile-signature|yahoo_quoted|yahoo-quoted|<blockquote"
)
NOT_TYPED = ", ".join([
    "head", "script", "style", "title", "[hidden]", '[style*="display:none"]',
    '[style*="display: none"]', ".gmail_signature", ".gmail_signature_prefix",
    '[data-smartmail="gmail_signature"]', ".moz-signature", ".protonmail_signature_block",
    "#Signature", "#signature", "#ms-outlook-mobile-signature",
])  # fmt: skip
# What follows one of these is the old message, though it is not inside a blockquote.
OLD_MESSAGE = "#divRplyFwdMsg, #OLK_SRC_BODY_SECTION, .yahoo_quoted, .moz-forward-container"
OLD_MESSAGE_RULE = "-----Original Message-----"
BLOCKS = {
    "div", "p", "blockquote", "pre", "li", "ul", "ol", "tr", "table", "hr", "dt", "dd", "center",
    "h1", "h2", "h3", "h4", "h5", "h6", "section", "article", "header", "footer", "address",
}  # fmt: skip
NESTING_TAG = re.compile(
    r"<(/?)(?:div|blockquote|table|[dou]l|span|font|[biu]|section|article|center)[\s>]",
    re.IGNORECASE,
)
SPACES = re.compile(r"[ \t\r\n]+")


def has_markers(html: str) -> bool:
    """Whether the markup says where the signature or the quote is."""
    return html.startswith('<div dir="') or MARKERS.search(html) is not None


def html_to_text(html: str) -> str:
    _check_depth(html)
    tree = LexborHTMLParser(html)
    for node in reversed(tree.css(NOT_TYPED)):
        node.decompose(recursive=False)
    if old := tree.css_first(OLD_MESSAGE):
        old.insert_before(LexborHTMLParser(f"<div>{OLD_MESSAGE_RULE}</div>").css("div")[0])
    page = _Page()
    pending: list[tuple[LexborNode, bool]] = [(tree.body, True)] if tree.body else []
    while pending:
        node, entering = pending.pop()
        if not entering:
            page.leave(node)
        elif node.is_text_node:
            page.write(node.text_content or "")
        elif node.is_element_node:
            page.enter(node)
            pending.append((node, False))
            pending.extend((child, True) for child in reversed([*node.iter(include_text=True)]))
    page.end_line()
    return "\n".join(page.lines)


def _check_depth(html: str) -> None:
    """The parser's time grows with the square of the nesting."""
    if html.count("<") > limits.HTML_DEPTH:
        depths = accumulate(-1 if closes else 1 for closes in NESTING_TAG.findall(html))
        if max(depths, default=0) > limits.HTML_DEPTH:
            raise ComposeError(f"HTML nested past the limit of {limits.HTML_DEPTH:,} levels")


class _Page:
    """Lines laid out as a browser would."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.words: list[str] = []
        self.bullet = ""
        self.quotes = 0
        self.preformatted = 0
        self.lists: list[int | None] = []  # the last number used, or None for bullets

    def write(self, text: str) -> None:
        if self.preformatted:
            *whole, text = text.split("\n")
            for line in whole:
                self.words.append(line)
                self.end_line(even_if_empty=True)
        self.words.append(text)

    def end_line(self, even_if_empty: bool = False) -> None:
        line = "".join(self.words)
        self.words.clear()
        if not self.preformatted:
            line = SPACES.sub(" ", line).lstrip(" ")
        if line or even_if_empty:
            self.lines.append("> " * min(self.quotes, 2) + self.bullet + line)
            self.bullet = ""

    def enter(self, node: LexborNode) -> None:
        tag = node.tag
        if tag == "br":
            self.end_line(even_if_empty=True)
        elif tag in ("td", "th"):
            self.words.append(" ")
        elif tag in BLOCKS:
            self._boundary(node, 1)
            if tag in ("ul", "ol"):
                self.lists.append(0 if tag == "ol" else None)
            elif tag == "li":
                number = self.lists[-1] if self.lists else None
                self.bullet = "- " if number is None else f"{number + 1}. "
                if number is not None:
                    self.lists[-1] = number + 1

    def leave(self, node: LexborNode) -> None:
        if node.tag == "blockquote" and self.quotes and not self._wrote_quote():
            self.end_line(even_if_empty=True)  # it still shows where the answer starts
        if node.tag in BLOCKS:
            self._boundary(node, -1)
            if node.tag in ("ul", "ol"):
                self.lists.pop()

    def _wrote_quote(self) -> bool:
        return bool(self.lines) and self.lines[-1].startswith(">")

    def _boundary(self, node: LexborNode, step: int) -> None:
        self.end_line()
        if node.tag == "pre":
            self.preformatted += step
        elif node.tag == "blockquote" and not _is_indent(node):
            self.quotes += step
        elif node.tag == "p" and not self.bullet and _has_margins(node):
            self.end_line(even_if_empty=True)


def _is_indent(blockquote: LexborNode) -> bool:
    """Gmail's and Apple's indent buttons make a blockquote with no border."""
    style = (blockquote.attributes.get("style") or "").replace(" ", "")
    return "border:none" in style and "border-left" not in style and "40px" in style


def _has_margins(paragraph: LexborNode) -> bool:
    """Outlook makes a paragraph of every line, with no space between them."""
    attributes = paragraph.attributes
    style = (attributes.get("style") or "").replace(" ", "")
    return "Mso" not in (attributes.get("class") or "") and not re.search("margin[-a-z]*:0", style)

"""Suggestions as inline completions, and as plain completions for editors without those."""

import logging
import re
import sys
import threading
from importlib.metadata import version
from typing import TYPE_CHECKING

from lsprotocol import types
from pygls.io_ import StdoutWriter, run
from pygls.lsp.server import LanguageServer

from compose_tf.apps.lsp.document import Document

if TYPE_CHECKING:
    from compose_tf import Composer

Request = types.InlineCompletionParams | types.CompletionParams


def create_server(composer: "Composer") -> LanguageServer:
    # pygls logs a message that it fails on, draft and all, and editors keep that in a file.
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    # Whole texts are sent, since pygls misplaces edits below a form feed or U+2028.
    server = LanguageServer("compose-tf", version("compose-tf"), types.TextDocumentSyncKind.Full)

    def document_of(request: Request) -> Document:
        opened = server.workspace.get_text_document(request.text_document.uri)
        return Document.cut(opened.source, request.position, opened.position_codec)

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def read_context(params: types.DidOpenTextDocumentParams) -> None:
        """Ask for the start of the body now, so that the first key is as fast as the rest."""
        Document.at_body_start(params.text_document.text).suggest(composer)

    @server.feature(types.TEXT_DOCUMENT_INLINE_COMPLETION, types.InlineCompletionOptions())
    def complete_inline(params: types.InlineCompletionParams) -> types.InlineCompletionList:
        suggestion = document_of(params).suggest(composer)
        if suggestion is None:
            return types.InlineCompletionList([])
        # Line ends stay "\n": editors convert them here, and Neovim would keep a stray "\r".
        caret = types.Range(params.position, params.position)
        item = types.InlineCompletionItem(suggestion.text, range=caret)
        return types.InlineCompletionList([item])

    @server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions([" ", ","]))
    def complete(params: types.CompletionParams) -> types.CompletionList:
        document = document_of(params)
        suggestion = document.suggest(composer)
        if suggestion is None:
            return types.CompletionList(is_incomplete=True, items=[])
        # Editors keep only the items that match the word at the caret, so the item includes it.
        stem = re.split(r"\W", document.line)[-1]
        text = stem + suggestion.text
        units = server.workspace.position_codec.client_num_units
        end = types.Position(params.position.line, units(document.line))
        start = types.Position(end.line, end.character - units(stem))
        item = types.CompletionItem(
            label=text.replace("\n", " ↵ ").strip(),
            kind=types.CompletionItemKind.Text,
            filter_text=text,
            preselect=True,
            insert_text_mode=types.InsertTextMode.AsIs,
            text_edit=types.TextEdit(
                types.Range(start, end), text.replace("\n", document.line_end)
            ),
        )
        return types.CompletionList(is_incomplete=True, items=[item])

    return server


def serve_stdio(server: LanguageServer) -> None:
    """Answer until the editor leaves. `start_io` would pass each line through a thread pool."""
    server.protocol.set_writer(StdoutWriter(sys.stdout.buffer))
    run(threading.Event(), sys.stdin.buffer, server.protocol, logging.getLogger("pygls"))

"""The language server in a process of its own, through pygls's client."""

import asyncio
import sys

from lsprotocol import types
from pygls.lsp.client import LanguageClient

URI = "file:///draft.eml"
WITH_FAKE = (
    "-c",
    "from compose_tf.apps.lsp.server import create_server, serve_stdio;"
    "from tests.apps.fakes import FakeComposer;"
    "serve_stdio(create_server(FakeComposer()))",
)


def complete(arguments, text, line, character):
    """Open an empty draft, change it to `text`, and get both kinds of items at a position."""

    async def session():
        client = LanguageClient("test", "1")
        await client.start_io(sys.executable, *arguments)
        hello = await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
        assert hello.capabilities.inline_completion_provider is not None
        client.text_document_did_open(
            types.DidOpenTextDocumentParams(types.TextDocumentItem(URI, "mail", 0, ""))
        )
        client.text_document_did_change(
            types.DidChangeTextDocumentParams(
                types.VersionedTextDocumentIdentifier(1, URI),
                [types.TextDocumentContentChangeWholeDocument(text)],
            )
        )
        place = {
            "text_document": types.TextDocumentIdentifier(URI),
            "position": types.Position(line, character),
        }
        why = types.InlineCompletionContext(types.InlineCompletionTriggerKind.Automatic)
        inline = await client.text_document_inline_completion_async(
            types.InlineCompletionParams(context=why, **place)
        )
        plain = await client.text_document_completion_async(types.CompletionParams(**place))
        await client.shutdown_async(None)
        client.exit(None)
        await client.stop()
        return list(inline.items), list(plain.items)

    return asyncio.run(asyncio.wait_for(session(), 120))


def test_items_are_placed_right_after_emoji_and_with_crlf():
    [inline], [plain] = complete(WITH_FAKE, "To: Maya\r\n\r\n😀 Best reg\r\n", 2, 11)
    assert (inline.insert_text, repr(inline.range)) == ("ards,\nSam", "2:11-2:11")
    assert (plain.text_edit.new_text, repr(plain.text_edit.range)) == (
        "regards,\r\nSam",
        "2:8-2:11",
    )


def test_quoted_text_gets_no_items():
    assert complete(WITH_FAKE, "> Best reg", 0, 10) == ([], [])


def test_the_command_offers_what_the_real_model_suggests():
    draft = "Hi Maya,\n\nPlease let me k"
    [inline], [plain] = complete(("-m", "compose_tf", "lsp"), f"To: Maya\n\n{draft}", 4, 15)
    assert inline.insert_text.startswith("now")
    assert plain.text_edit.new_text == f"k{inline.insert_text}"

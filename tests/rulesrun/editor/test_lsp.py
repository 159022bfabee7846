"""The installed server, with a real client."""

import asyncio
import sys
import unicodedata

import pytest
import pytest_lsp
from lsprotocol import types as lsp
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

from rulesrun.loading import shipped_games

FINCA = shipped_games()["finca"].read_text(encoding="utf-8")
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2)}


@pytest_lsp.fixture(config=ClientServerConfig(server_command=[sys.executable, "-m", "rulesrun", "lsp"]))
async def client(lsp_client: LanguageClient):
    @lsp_client.feature(lsp.CLIENT_REGISTER_CAPABILITY)
    def register(params):
        """The editors whose capabilities these are can watch files."""

    yield
    await lsp_client.shutdown_session()


class Editor:
    def __init__(self, client, path, encoding):
        self.client, self.encoding, self.version = client, encoding, 0
        self.document = lsp.TextDocumentIdentifier(path.as_uri())

    async def write(self, text):
        """The diagnostics for this text."""
        self.text, self.version, uri = text, self.version + 1, self.document.uri
        if self.version == 1:
            item = lsp.TextDocumentItem(uri, "rules", 1, text)
            self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
        else:
            changed = lsp.VersionedTextDocumentIdentifier(self.version, uri)
            changes = [lsp.TextDocumentContentChangeWholeDocument(text)]
            self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(changed, changes))
        await asyncio.wait_for(self.client.wait_for_notification(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS), 120)
        return list(self.client.diagnostics[uri])

    def at(self, marked):
        """The position of the `|` in a piece of the text."""
        before = self.text[: self.text.index(marked.replace("|", "")) + marked.index("|")]
        codec, width = CODECS[self.encoding]
        return lsp.Position(before.count("\n"), len(before.rpartition("\n")[2].encode(codec)) // width)


async def start(client, name, path):
    answer = await client.initialize_session(lsp.InitializeParams(capabilities=client_capabilities(name)))
    return Editor(client, path, answer.capabilities.position_encoding), answer.capabilities


@pytest.mark.asyncio
@pytest.mark.parametrize(("name", "encoding"), [("visual-studio-code", "utf-16"), ("neovim@v0.11.0", "utf-8")])
async def test_a_misspelt_zone_after_korean_text(client, tmp_path, name, encoding):
    editor, _ = await start(client, name, tmp_path / "나의 게임.rules")
    assert editor.encoding == encoding
    korean = unicodedata.normalize("NFD", "과일이 모자랍니다") + " 🍋"
    line = f'say "{korean} {{count(suply)}} {{built}}"'
    (found,) = await editor.write(FINCA.replace("\nsetup:\n", f"\nsetup:\n    {line}\n").replace("\n", "\r\n"))
    assert found.range == lsp.Range(editor.at("|suply"), editor.at("suply|"))
    assert "`suply`" in found.message and "did you mean `supply`?" in found.message

    context = lsp.CodeActionContext([found])
    (fix,) = await client.text_document_code_action_async(lsp.CodeActionParams(editor.document, found.range, context))
    assert list(fix.edit.changes[editor.document.uri]) == [lsp.TextEdit(found.range, "supply")]
    assert await editor.write(editor.text.replace("suply", "supply")) == []

    hover = await client.text_document_hover_async(lsp.HoverParams(editor.document, editor.at("{bu|ilt}")))
    assert hover.range == lsp.Range(editor.at("{|built}"), editor.at("{built|}"))
    assert "variable: a number" in hover.contents.value and "Wooden fincas" in hover.contents.value


@pytest.mark.asyncio
async def test_a_half_written_variant_file(client, tmp_path):
    editor, capabilities = await start(client, "visual-studio-code", tmp_path / "mine.rules")
    document = editor.document
    text = 'variant "Mine" of finca\nactions turn:\n  ## 쉬어 갑니다.\n  rest:\n    move  mill to me.carts\n'
    (found,) = await editor.write(text + "    move fig from supply to me.")
    assert found.range.start.line == 5

    offered = await client.text_document_completion_async(lsp.CompletionParams(document, editor.at("supply to me.|")))
    labels = [item.label for item in offered]
    assert "fruit" in labels and "score" in labels and "farmers" not in labels

    place = await client.text_document_definition_async(lsp.DefinitionParams(document, editor.at("m|ill")))
    assert place.uri == shipped_games()["finca"].as_uri()
    assert FINCA.split("\n")[place.range.start.line][place.range.start.character :].startswith("mill: bag")

    asked = lsp.ReferenceParams(lsp.ReferenceContext(True), document, editor.at("m|ill"))
    assert {each.uri for each in await client.text_document_references_async(asked)} == {document.uri, place.uri}

    (section,) = await client.text_document_document_symbol_async(lsp.DocumentSymbolParams(document))
    assert (section.name, [child.name for child in section.children]) == ("actions turn", ["rest"])

    colours = await client.text_document_semantic_tokens_full_async(lsp.SemanticTokensParams(document))
    legend = capabilities.semantic_tokens_provider.legend.token_types
    assert [legend[type] for type in colours.data[3:20:5]] == ["keyword", "string", "keyword", "namespace"]

    formatting = lsp.DocumentFormattingParams(document, lsp.FormattingOptions(4, True))
    assert await client.text_document_formatting_async(formatting) is None
    assert await editor.write(text) == []
    (edit,) = await client.text_document_formatting_async(formatting)
    assert edit.range == lsp.Range(lsp.Position(0, 0), lsp.Position(5, 0))
    assert edit.new_text.endswith("\n\nactions turn:\n    ## 쉬어 갑니다.\n    rest:\n        move mill to me.carts\n")

    await editor.write("flow")
    client.text_document_did_close(lsp.DidCloseTextDocumentParams(document))
    await asyncio.wait_for(client.wait_for_notification(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS), 120)
    assert not client.diagnostics[document.uri] and not client.messages

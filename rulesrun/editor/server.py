"""The language server: which message gets which answer, and when diagnostics are sent."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from rulesrun.editor.colouring import LEGEND
from rulesrun.editor.session import Session

_PAUSE_IN_TYPING = 0.25


class Server(LanguageServer):
    def __init__(self) -> None:
        # pygls applies partial changes by `splitlines`, which also splits at characters that editors do not.
        super().__init__("rulesrun", version("rulesrun"), text_document_sync_kind=lsp.TextDocumentSyncKind.Full)
        self.session = Session()
        self._checking: asyncio.Task[None] | None = None

    def check_soon(self, first: str | None = None, pause: float = 0) -> None:
        """Check every open file, unless another change comes first."""
        if self._checking:
            self._checking.cancel()
        self._checking = asyncio.get_running_loop().create_task(self._check(first, pause))

    async def _check(self, first: str | None, pause: float) -> None:
        for uri in sorted(self.session.paths, key=lambda uri: uri != first):
            await asyncio.sleep(pause)
            pause = 0.01
            try:
                self.publish(uri, self.session.diagnostics(uri))
            except Exception as error:
                message = f"rulesrun itself went wrong in checking {uri} ({type(error).__name__}: {error})"
                self.window_show_message(lsp.ShowMessageParams(lsp.MessageType.Error, message))

    def publish(self, uri: str, diagnostics: list[lsp.Diagnostic]) -> None:
        document = self.workspace.text_documents.get(uri)
        params = lsp.PublishDiagnosticsParams(uri, diagnostics, document.version if document else None)
        self.text_document_publish_diagnostics(params)

    def answer(self, method: str, reply: Callable[[str, Any], object], options: object = None) -> None:
        """`reply` is given the file and the request. Only open files of a size that rules may have get an answer."""

        def handler(params: Any) -> object:
            uri = params.text_document.uri
            return reply(uri, params) if uri in self.session.paths and not self.session.is_too_large(uri) else None

        self.feature(method, options)(handler)


def language_server() -> Server:
    server = Server()
    session = server.session

    @server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: lsp.DidOpenTextDocumentParams) -> None:
        session.encoding = lsp.PositionEncodingKind(server.workspace.position_encoding or "utf-16").value
        session.edit(params.text_document.uri, params.text_document.text)
        server.check_soon(params.text_document.uri)

    @server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: lsp.DidChangeTextDocumentParams) -> None:
        for change in params.content_changes:
            session.edit(params.text_document.uri, change.text)
        server.check_soon(params.text_document.uri, _PAUSE_IN_TYPING)

    @server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: lsp.DidCloseTextDocumentParams) -> None:
        session.close(params.text_document.uri)
        server.publish(params.text_document.uri, [])
        server.check_soon()

    @server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
    @server.feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def disk_changed(params: object) -> None:
        session.forget()
        server.check_soon()

    server.answer(lsp.TEXT_DOCUMENT_HOVER, lambda uri, asked: session.hover(uri, asked.position))
    server.answer(lsp.TEXT_DOCUMENT_DEFINITION, lambda uri, asked: session.definition(uri, asked.position))
    server.answer(
        lsp.TEXT_DOCUMENT_REFERENCES,
        lambda uri, asked: session.uses(uri, asked.position, asked.context.include_declaration),
    )
    server.answer(
        lsp.TEXT_DOCUMENT_COMPLETION,
        lambda uri, asked: session.completions(uri, asked.position),
        lsp.CompletionOptions(trigger_characters=["."]),
    )
    server.answer(
        lsp.TEXT_DOCUMENT_CODE_ACTION,
        lambda uri, asked: list(session.fixes(uri, asked.range)),
        lsp.CodeActionOptions(code_action_kinds=[lsp.CodeActionKind.QuickFix]),
    )
    server.answer(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL, lambda uri, asked: session.outline(uri))
    server.answer(lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, lambda uri, asked: session.colours(uri), LEGEND)
    server.answer(lsp.TEXT_DOCUMENT_FORMATTING, lambda uri, asked: session.formatting(uri))
    return server

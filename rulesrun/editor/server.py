"""The language server: which message gets which answer, and when diagnostics are sent.

Files are studied on one other thread, so that edits and cancellations are read while that goes on.
"""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from typing import Any, NamedTuple

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

from rulesrun.editor.colouring import LEGEND
from rulesrun.editor.session import Session
from rulesrun_dsl.files import SUFFIX, TABLE_SUFFIXES

_PAUSE_IN_TYPING = 0.25


class _Protocol(LanguageServerProtocol):
    """pygls answers a request before `initialize` as any other, and one after `shutdown` not at all."""

    def handle_message(self, message: Any) -> None:
        refusal = self._refusal(getattr(message, "method", None))
        if refusal is None:
            super().handle_message(message)
        elif hasattr(message, "id"):
            self._send_response(message.id, error=refusal)

    def _refusal(self, method: str | None) -> lsp.ResponseError | None:
        if method in (None, lsp.EXIT):
            return None
        if self._shutdown:
            return lsp.ResponseError(lsp.ErrorCodes.InvalidRequest, "the server has been shut down")
        if self._workspace is None and method != lsp.INITIALIZE:
            return lsp.ResponseError(lsp.ErrorCodes.ServerNotInitialized, "`initialize` must come first")
        return None


class _Question(NamedTuple):
    method: str
    uri: str


class Server(LanguageServer):
    """Each change makes a new `session`, so a request is answered from the text that it was asked of."""

    def __init__(self) -> None:
        # pygls applies partial changes by `splitlines`, which also splits at characters that editors do not.
        whole_text = lsp.TextDocumentSyncKind.Full
        super().__init__("rulesrun", version("rulesrun"), text_document_sync_kind=whole_text, protocol_cls=_Protocol)
        self.session = Session()
        self.versions: dict[str, int] = {}
        self.is_shut_down = False
        self.exit_code = 0
        self._worker = ThreadPoolExecutor(1)
        self._checking: asyncio.Task[None] | None = None
        self._unanswered: dict[asyncio.Future[object], tuple[_Question, Session]] = {}

    def serve(self) -> int:
        """Until the editor says `exit`, or goes away. Gives the exit code."""
        try:
            self.start_io()
        finally:
            self._worker.shutdown(wait=False, cancel_futures=True)
        return self.exit_code

    def next_session(self) -> Session:
        self.session = self.session.successor()
        return self.session

    def check_soon(self, first: str | None = None, pause: float = 0) -> None:
        """Check every open file, unless another change comes first."""
        self.stop_checking()
        self._checking = asyncio.get_running_loop().create_task(self._check(self.session, first, pause))

    def stop_checking(self) -> None:
        if self._checking:
            self._checking.cancel()

    async def _check(self, session: Session, first: str | None, pause: float) -> None:
        await asyncio.sleep(pause)
        for uri in sorted(session.paths, key=lambda uri: uri != first):
            try:
                self.publish(uri, await asyncio.wrap_future(self._worker.submit(session.diagnostics, uri)))
            except Exception as error:
                message = f"rulesrun itself went wrong in checking {uri} ({type(error).__name__}: {error})"
                self.window_show_message(lsp.ShowMessageParams(lsp.MessageType.Error, message))

    def publish(self, uri: str, diagnostics: list[lsp.Diagnostic]) -> None:
        self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, diagnostics, self.versions.get(uri)))

    def answer(self, method: str, reply: Callable[[Session, str, Any], object], options: object = None) -> None:
        """`reply` is given the file and the request. Only open files of a size that rules may have get an answer.

        An edit alone drops no request, since the protocol leaves that to the editor; asking again after one does.
        """

        async def handler(params: Any) -> object:
            session, uri = self.session, params.text_document.uri
            if uri not in session.paths or session.is_too_large(uri):
                return None
            question = _Question(method, uri)
            for earlier, (asked, asked_of) in self._unanswered.items():
                if asked == question and asked_of is not session:
                    earlier.cancel()
            # Cancelling this, as the editor may too, takes the work off the worker's queue.
            work = asyncio.wrap_future(self._worker.submit(reply, session, uri, params))
            self._unanswered[work] = question, session
            try:
                return await work
            finally:
                del self._unanswered[work]

        self.feature(method, options)(handler)

    def watch_files(self) -> None:
        """Ask to hear of rules files and tables that change on disk, since an open file may bring them in."""
        workspace = self.client_capabilities.workspace
        if workspace and workspace.did_change_watched_files and workspace.did_change_watched_files.dynamic_registration:
            endings = [SUFFIX, *TABLE_SUFFIXES, *map(str.upper, TABLE_SUFFIXES)]
            options = lsp.DidChangeWatchedFilesRegistrationOptions(
                [lsp.FileSystemWatcher(f"**/*{ending}") for ending in endings]
            )
            watching = lsp.Registration("rules-files", lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            self.client_register_capability(lsp.RegistrationParams([watching]))


def language_server() -> Server:
    server = Server()
    _follow_lifetime(server)
    _follow_files(server)
    _answer_requests(server)
    return server


def _follow_lifetime(server: Server) -> None:
    @server.feature(lsp.INITIALIZE)
    def initializing(params: lsp.InitializeParams) -> None:
        server.session.encoding = lsp.PositionEncodingKind(server.workspace.position_encoding or "utf-16").value

    @server.feature(lsp.INITIALIZED)
    def initialized(params: lsp.InitializedParams) -> None:
        server.watch_files()

    @server.feature(lsp.SHUTDOWN)
    def shut_down(params: None) -> None:
        server.is_shut_down = True
        server.stop_checking()

    @server.feature(lsp.EXIT)
    def exited(params: None) -> None:
        server.exit_code = 0 if server.is_shut_down else 1


def _follow_files(server: Server) -> None:
    @server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: lsp.DidOpenTextDocumentParams) -> None:
        document = params.text_document
        server.next_session().edit(document.uri, document.text)
        server.versions[document.uri] = document.version
        server.check_soon(document.uri)

    @server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: lsp.DidChangeTextDocumentParams) -> None:
        document = params.text_document
        for change in params.content_changes:
            server.next_session().edit(document.uri, change.text)
        server.versions[document.uri] = document.version
        server.check_soon(document.uri, _PAUSE_IN_TYPING)

    @server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: lsp.DidCloseTextDocumentParams) -> None:
        server.next_session().close(params.text_document.uri)
        server.versions.pop(params.text_document.uri, None)
        server.publish(params.text_document.uri, [])
        server.check_soon()

    # Not `object`: pygls passes the server to a first parameter whose type the server fits.
    @server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
    @server.feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def disk_changed(params: lsp.DidSaveTextDocumentParams | lsp.DidChangeWatchedFilesParams) -> None:
        server.next_session()
        server.check_soon()


def _answer_requests(server: Server) -> None:
    server.answer(lsp.TEXT_DOCUMENT_HOVER, lambda session, uri, asked: session.hover(uri, asked.position))
    server.answer(lsp.TEXT_DOCUMENT_DEFINITION, lambda session, uri, asked: session.definition(uri, asked.position))
    server.answer(
        lsp.TEXT_DOCUMENT_REFERENCES,
        lambda session, uri, asked: session.uses(uri, asked.position, asked.context.include_declaration),
    )
    server.answer(
        lsp.TEXT_DOCUMENT_COMPLETION,
        lambda session, uri, asked: session.completions(uri, asked.position),
        lsp.CompletionOptions(trigger_characters=["."]),
    )
    server.answer(
        lsp.TEXT_DOCUMENT_CODE_ACTION,
        lambda session, uri, asked: list(session.fixes(uri, asked.range)),
        lsp.CodeActionOptions(code_action_kinds=[lsp.CodeActionKind.QuickFix]),
    )
    server.answer(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL, lambda session, uri, asked: session.outline(uri))
    server.answer(lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, lambda session, uri, asked: session.colours(uri), LEGEND)
    server.answer(lsp.TEXT_DOCUMENT_FORMATTING, lambda session, uri, asked: session.formatting(uri))

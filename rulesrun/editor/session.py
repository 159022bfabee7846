"""The open files of one editor, and the answers to its questions, in the terms of the protocol."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from lsprotocol import types as lsp
from pygls import uris

from rulesrun.editor.colouring import semantic_tokens
from rulesrun.editor.completion import offers
from rulesrun.editor.declarations import Declared
from rulesrun.editor.hover import hover_text
from rulesrun.editor.positions import Positions
from rulesrun.editor.rewrite import reformatted
from rulesrun.editor.study import Study
from rulesrun.editor.symbols import Symbol, Symbols, place_of
from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import Diagnostic, RulesError
from rulesrun_dsl.files import SUFFIX, file_and_sheet, read_text
from rulesrun_dsl.parsing.lexer import end_of, start_of
from rulesrun_dsl.source import Span, printable

# The name that each category has both as a kind of symbol and as a kind of completion.
_KINDS = {
    **dict.fromkeys(["zone", "attribute", "scoring line", "measure"], "Field"),
    **dict.fromkeys(["face", "place", "value", "player", "direction"], "EnumMember"),
    **dict.fromkeys(["term", "step", "built-in"], "Function"),
    **dict.fromkeys(["action", "group"], "Method"),
    **dict.fromkeys(["section", "phase", "variant", "example"], "Module"),
    **{"option": "Constant", "type": "Class", "trigger": "Event", "keyword": "Keyword", "file": "File"},
}
_SEVERITIES = {"error": lsp.DiagnosticSeverity.Error, "warning": lsp.DiagnosticSeverity.Warning}


class Session:
    def __init__(self) -> None:
        self.encoding = "utf-16"
        self.paths: dict[str, Path] = {}
        self._buffers: dict[Path, str] = {}
        self._studies: dict[str, Study] = {}
        self._symbols: dict[str, Symbols] = {}
        self._positions: dict[str, Positions] = {}

    def successor(self) -> Session:
        """The same open files with nothing worked out, to be changed while this one is still answering."""
        session = Session()
        session.encoding, session.paths, session._buffers = self.encoding, dict(self.paths), dict(self._buffers)
        return session

    def edit(self, uri: str, text: str) -> None:
        """A file that has never been saved is taken to lie in the working folder."""
        name = uris.to_fs_path(uri) or re.sub(r"\W", "-", uri) + SUFFIX
        self.paths[uri] = Path(os.path.realpath(name))
        self._buffers[self.paths[uri]] = text
        self.forget()

    def close(self, uri: str) -> None:
        path = self.paths.pop(uri, None)
        if path and path not in self.paths.values():
            del self._buffers[path]
        self.forget()

    def forget(self) -> None:
        """Any file may bring in any other, so a change to one is a change to all."""
        self._studies, self._symbols, self._positions = {}, {}, {}

    def is_too_large(self, uri: str) -> bool:
        return len(self._buffers[self.paths[uri]]) > limits.TEXT_BYTES

    def _study(self, uri: str) -> Study:
        if uri not in self._studies:
            self._studies[uri] = Study(self.paths[uri], dict(self._buffers))
        return self._studies[uri]

    def _symbols_of(self, uri: str) -> Symbols:
        if uri not in self._symbols:
            self._symbols[uri] = Symbols(self._study(uri))
        return self._symbols[uri]

    def _positions_in(self, name: str, fallback: str = "") -> Positions:
        if name not in self._positions:
            path = Path(os.path.realpath(name))
            text = self._buffers.get(path)
            with suppress(RulesError):
                text = read_text(path) if text is None else text
            self._positions[name] = Positions(fallback if text is None else text, self.encoding)
        return self._positions[name]

    def _own_positions(self, uri: str) -> Positions:
        return self._positions_in(str(self.paths[uri]))

    def _range(self, span: Span) -> lsp.Range:
        return self._positions_in(span.source.name, span.source.text).range(span)

    def _location(self, span: Span) -> lsp.Location:
        path = Path(os.path.realpath(file_and_sheet(span.source.name)[0]))
        uri = next((uri for uri, each in self.paths.items() if each == path), path.as_uri())
        return lsp.Location(uri, self._range(span))

    def _symbol_at(self, uri: str, position: lsp.Position) -> Symbol | None:
        return self._symbols_of(uri).at(self._own_positions(uri).offset(position))

    def diagnostics(self, uri: str) -> list[lsp.Diagnostic]:
        if self.is_too_large(uri):
            start = lsp.Range(lsp.Position(0, 0), lsp.Position(0, 1))
            message = f"this file is larger than the limit of {limits.TEXT_BYTES:,} bytes"
            return [lsp.Diagnostic(start, message, _SEVERITIES["error"], source="rulesrun")]
        return [self._diagnostic(each) for each in self._study(uri).diagnostics]

    def _diagnostic(self, diagnostic: Diagnostic) -> lsp.Diagnostic:
        related = [
            lsp.DiagnosticRelatedInformation(self._location(label.span), printable(label.text))
            for label in diagnostic.others
            if label.span.source.name
        ]
        message = printable("\n".join(filter(None, [diagnostic.title, diagnostic.hint, *diagnostic.notes])))
        return lsp.Diagnostic(
            self._range(diagnostic.span),
            message,
            _SEVERITIES[diagnostic.severity],
            source="rulesrun",
            related_information=related or None,
        )

    def fixes(self, uri: str, chosen: lsp.Range) -> Iterator[lsp.CodeAction]:
        """Take the word that a hint suggests, where the mistake is one word."""
        for each in self._study(uri).diagnostics:
            meant, place = re.fullmatch(r"did you mean `(\w+)`\?", each.hint), self._range(each.span)
            if meant and each.span.text.isidentifier() and chosen.start.line <= place.start.line <= chosen.end.line:
                edit = lsp.WorkspaceEdit({uri: [lsp.TextEdit(place, meant[1])]})
                kind, title = lsp.CodeActionKind.QuickFix, f"Change to {meant[1]}"
                yield lsp.CodeAction(title, kind, [self._diagnostic(each)], is_preferred=True, edit=edit)

    def hover(self, uri: str, position: lsp.Position) -> lsp.Hover | None:
        symbol = self._symbol_at(uri, position)
        if symbol is None or (text := hover_text(self._symbols_of(uri), symbol)) is None:
            return None
        return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, text), self._range(symbol.span))

    def definition(self, uri: str, position: lsp.Position) -> lsp.Location | None:
        symbol = self._symbol_at(uri, position)
        return self._location(symbol.declared) if symbol and symbol.declared.source.name else None

    def uses(self, uri: str, position: lsp.Position, with_declaration: bool) -> list[lsp.Location]:
        if (symbol := self._symbol_at(uri, position)) is None:
            return []
        spans = self._symbols_of(uri).uses(symbol)
        return [
            self._location(span) for span in spans if with_declaration or place_of(span) != place_of(symbol.declared)
        ]

    def completions(self, uri: str, position: lsp.Position) -> list[lsp.CompletionItem]:
        return [
            lsp.CompletionItem(
                offer.label,
                kind=lsp.CompletionItemKind[_KINDS.get(offer.category, "Variable")],
                detail=printable(offer.detail[:200]) or None,
                documentation=printable(offer.doc) or None,
                sort_text=f"{rank:05}",
            )
            for rank, offer in enumerate(offers(self._study(uri), self._own_positions(uri).offset(position)))
        ]

    def outline(self, uri: str) -> list[lsp.DocumentSymbol]:
        study, ends = self._study(uri), {}
        waiting = list(study.lines)
        while waiting:
            line = waiting.pop()
            waiting += line.children
            ends[start_of(line.tokens[0])] = max(map(end_of, line.all_tokens()))

        def entry(declared: Declared) -> lsp.DocumentSymbol:
            children = [entry(child) for child in declared.children if child.category != "group"]
            end = ends.get(declared.line.start, declared.line.end)
            whole = self._range(Span(study.source, declared.line.start, max(end, declared.line.end)))
            last = max([whole.end, *(child.range.end for child in children)])
            kind = lsp.SymbolKind[_KINDS.get(declared.category, "Variable")]
            detail = None if declared.category == "section" else declared.category
            name, selected = printable(declared.name), self._range(declared.span)
            return lsp.DocumentSymbol(name, kind, lsp.Range(whole.start, last), selected, detail, children=children)

        return [entry(each) for each in study.outline]

    def colours(self, uri: str) -> lsp.SemanticTokens:
        return lsp.SemanticTokens(semantic_tokens(self._symbols_of(uri), self._own_positions(uri)))

    def formatting(self, uri: str) -> list[lsp.TextEdit] | None:
        """None while a line cannot be read: its diagnostic says why."""
        text = self._buffers[self.paths[uri]]
        try:
            result = reformatted(str(self.paths[uri]), text)
        except RulesError:
            return None
        return [lsp.TextEdit(self._own_positions(uri).everything, result)] if result != text else []

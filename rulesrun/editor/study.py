"""All that can be learnt of one open file: as it stands, under each of its variants, and in the games that use it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

from attrs import evolve

from rulesrun.editor.declarations import Declared, declared_in, flattened
from rulesrun.loading import games_folder
from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.compiler import Analysis, analyse
from rulesrun_dsl.diagnostics import Diagnostic, Label, RulesError
from rulesrun_dsl.files import SUFFIX, Disk, read_text
from rulesrun_dsl.model.index import Reference
from rulesrun_dsl.parsing import parse_file
from rulesrun_dsl.parsing.outline import Line, outline
from rulesrun_dsl.source import Source, Span

_MOST_USERS, _MOST_NEIGHBOURS = 3, 200
_UNKNOWN_NAME = re.compile(r"(nothing is|there is no (?!game or library)[^`]+) called `([^`]+)`")


class Study:
    """`buffers` has the text of every open file by its real path. Each part is worked out when it is first needed."""

    def __init__(self, path: Path, buffers: Mapping[Path, str]) -> None:
        self.path, self.buffers = path, buffers
        self.source = Source(str(path), buffers[path])
        self.file, self._unreadable = parse_file(self.source)
        first = self.file.body[0] if self.file.body else None
        self.header = first if isinstance(first, s.Header) else None
        self._is_here: dict[str, bool] = {"": False}

    def holds(self, span: Span) -> bool:
        name = span.source.name
        if name not in self._is_here:
            self._is_here[name] = Path(os.path.realpath(name)) == self.path
        return self._is_here[name]

    @cached_property
    def lines(self) -> list[Line]:
        return outline(self.source, [])

    @cached_property
    def nodes(self) -> list[s.Node]:
        return [node for top in self.file.body for node in s.descendants(top)]

    @cached_property
    def outline(self) -> list[Declared]:
        with limits.room_to_recurse():
            return list(declared_in(self.file.body))

    def disk(self, own_text: str | None = None) -> Disk:
        return Disk((games_folder(),), {**self.buffers, self.path: own_text} if own_text else self.buffers)

    def _analyse(self, path: Path, *variants: str, own_text: str | None = None) -> Analysis:
        try:
            return analyse(self.disk(own_text), str(path), variants=variants)
        except RulesError as error:
            return Analysis(error.diagnostics)

    @cached_property
    def alone(self) -> Analysis:
        """A library is checked as if it were a game. The word that says so keeps its length, so nothing moves."""
        if not self.is_library or self.header is None:
            return self._analyse(self.path)
        text, start = self.source.text, self.header.span.start
        as_game = text[:start] + "game".ljust(len("library")) + text[start + len("library") :]
        players = "" if any(isinstance(node, s.Players) for node in self.file.body) else "\nplayers 2\n"
        return self._analyse(self.path, own_text=as_game + players)

    @property
    def is_library(self) -> bool:
        return self.header is not None and self.header.kind == "library"

    @cached_property
    def variants(self) -> list[tuple[s.Variant, Analysis]]:
        blocks = [node for node in self.file.body if isinstance(node, s.Variant) and not self.is_library]
        return [(block, self._analyse(self.path, block.name.text)) for block in blocks if self.alone.stack]

    @cached_property
    def users(self) -> list[Analysis]:
        """Games in a library's folder that bring it in."""
        return list(islice(self._users(), _MOST_USERS)) if self.is_library else []

    def _users(self) -> Iterator[Analysis]:
        uses = re.compile(rf"^use\b.*{re.escape(Source('', self.path.stem).text)}", re.MULTILINE)
        on_disk = islice(self.path.parent.glob("*" + SUFFIX), _MOST_NEIGHBOURS)
        for path in sorted({*self.buffers, *on_disk} - {self.path}):
            with suppress(RulesError):
                if uses.search(Source("", self.buffers.get(path) or read_text(path)).text):
                    analysis = self._analyse(path)
                    files = analysis.stack.files.values() if analysis.stack else ()
                    if any(self.holds(Span(file.source, 0, 0)) for file in files):
                        yield analysis

    @cached_property
    def diagnostics(self) -> list[Diagnostic]:
        """Each lies in this file. A mistake in another file is shown at the line that brings that file in."""
        found: dict[tuple[int, str], Diagnostic] = {}
        for each in self._all_diagnostics():
            found.setdefault((each.span.start, each.title), each)
        return list(found.values())

    def _all_diagnostics(self) -> Iterator[Diagnostic]:
        yield from self._unreadable
        if not self.file.body:
            return
        if self.is_library:
            yield from self._of_library()
            return
        yield from (self._brought_here(each) for each in self.alone.diagnostics)
        known = {(str(each.span), each.title) for each in self.alone.diagnostics}
        for block, analysis in self.variants:
            own = {node.span.start for node in s.descendants(block)}
            for each in analysis.diagnostics:
                is_inside = self.holds(each.span) and each.span.start in own
                if (str(each.span), each.title) not in known and (is_inside or each.severity == "error"):
                    title = each.title if is_inside else f"with the variant `{block.name.text}`, {each.title}"
                    yield self._brought_here(evolve(each, title=title), block.name.span)

    def _of_library(self) -> Iterator[Diagnostic]:
        """What a library does not declare, the games that use it may."""
        supplied = {each.name for each in self.declarations}
        for analysis in self.users:
            yield from (each for each in analysis.diagnostics if self.holds(each.span) and each.severity == "error")
        for each in self.alone.diagnostics:
            is_about_a_whole_game = self.header is not None and each.span.start == self.header.span.start
            if each.severity != "error" or (self.holds(each.span) and is_about_a_whole_game):
                continue
            if not (unknown := _UNKNOWN_NAME.match(each.title)):
                if "who wins" not in each.title:
                    yield self._brought_here(each)
            elif self.holds(each.span) and unknown[2] not in supplied:
                yield evolve(each, severity="warning", notes=("A game that uses this library must declare it.",))

    def _brought_here(self, diagnostic: Diagnostic, fallback: Span | None = None) -> Diagnostic:
        if self.holds(diagnostic.span):
            return diagnostic
        name = diagnostic.span.source.name
        causes = [label.span for label in diagnostic.others if self.holds(label.span)]
        links = [span for span, source in self.links if os.path.realpath(source.name) == os.path.realpath(name)]
        anywhere = [span for span, _ in self.links] + [self.file.body[0].span]
        span = next(filter(None, [*causes, fallback, *links, *anywhere]))
        if not name:
            return evolve(diagnostic, span=span)
        title = f"in {Path(name).name}, line {diagnostic.span.line}: {diagnostic.title}"
        others = (Label(diagnostic.span, diagnostic.hint or "here"), *diagnostic.others)
        return evolve(diagnostic, title=title, span=span, hint="", others=others)

    @cached_property
    def links(self) -> list[tuple[Span, Source]]:
        """The files that `use`, `of` and `from` name."""
        found = []
        for node in self.nodes:
            named = node.base if isinstance(node, s.Header) else None
            named = node.reference if isinstance(node, s.Use | s.Table | s.JoinsTable) else named
            if named:
                with suppress(RulesError):
                    reference = named.text if isinstance(named, s.Name) else named.value
                    found.append((named.span, self.disk().find(reference, self.source, named.span)))
        return found

    @cached_property
    def declarations(self) -> list[Declared]:
        """Those of this file, and then those of the files that it is played with."""
        stacks = [analysis.stack for analysis in (self.alone, *self.users) if analysis.stack]
        files = {name: file for stack in stacks for name, file in stack.files.items()}
        others = [file for file in files.values() if not self.holds(Span(file.source, 0, 0))]
        with limits.room_to_recurse():
            return [*flattened(self.outline), *(each for file in others for each in flattened(declared_in(file.body)))]

    @cached_property
    def references(self) -> list[Reference]:
        """In every file. Where the analyses differ on a name, the first has it."""
        found: dict[tuple[str, int], Reference] = {}
        for analysis in (self.alone, *self.users, *(analysis for _, analysis in self.variants)):
            # The last word on a name is the most exact: a type's name may also build a piece.
            for each in reversed(analysis.index.references) if analysis.index else ():
                if each.span.source.name:
                    found.setdefault((each.span.source.name, each.span.start), each)
        return list(found.values())

"""A build that counts its own work, line by line of the rules. It reads no clock, so its counts are repeatable."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Expr, family_of
from rulesrun_dsl.model.operations import Cost, Op, Size
from rulesrun_dsl.source import Source, Span
from rulesrun_interpreter.backend.python import nodes
from rulesrun_interpreter.backend.python.build import PythonBuild
from rulesrun_interpreter.backend.python.dispatch import WRITERS
from rulesrun_interpreter.backend.python.writer import Writer
from rulesrun_interpreter.ir.unit import Unit
from rulesrun_interpreter.runtime.layout import Layout
from rulesrun_interpreter.runtime.raw_events import Moved, RawEvent, Shuffled, decode

_PIECES_A_WORD = 8


class Work(Enum):
    """What a line spends its time on."""

    PLAIN = auto()
    SEARCH = auto()
    PARTS = auto()
    LISTS = auto()
    PIECES = auto()


class Charged(NamedTuple):
    source: Source
    line: int
    work: Work


class CountingBuild(PythonBuild):
    """A unit of work is one operation, on a number, an item of a list or a few faces of a bag."""

    def __init__(self, unit: Unit, layout: Layout, narrates: bool) -> None:
        super().__init__(unit, layout, narrates)
        self._module.writers = dict.fromkeys(WRITERS, self._write)
        # Each stretch of straight code has one counter: how often it ran, and what one run costs.
        self._runs: list[int] = []
        self._stretches: dict[ast.stmt, Counter[Charged]] = {}
        self._items: Counter[Charged] = Counter()
        self._around: list[Expr] = []
        self._latest = unit.program.span

    def counts(self) -> Counter[Charged]:
        counts = self._items.copy()
        for runs, costs in zip(self._runs, self._stretches.values(), strict=True):
            counts.update({charged: runs * cost for charged, cost in costs.items()})
        return +counts

    def count_pieces(self, events: Iterable[RawEvent]) -> None:
        for event in map(decode, events):
            if isinstance(event, Moved | Shuffled):
                pieces = event.pieces() if isinstance(event, Moved) else event.pieces
                self._items[self._charged(event.site.span, Work.PIECES)] += 1 + len(pieces)

    def _charged(self, span: Span, work: Work) -> Charged:
        span = span if span.source.name else self._latest
        return Charged(span.source, span.line, work)

    def _write(self, out: Writer, expr: Expr) -> ast.expr:
        parent = self._around[-1] if self._around else None
        # A constant or a local has the place where it was declared, and not that of its use.
        placed = next((each for each in (expr, *reversed(self._around)) if _has_place(each)), None)
        span = self._latest = placed.span if placed else self._latest
        self._around.append(expr)
        searches = any(each.op in (Op.REACH, Op.LONGEST_PATH) for each in self._around)
        self._stretch(out)[self._charged(span, Work.SEARCH if searches else Work.PLAIN)] += _cost(expr)
        written = WRITERS[expr.op](out, expr)
        self._around.pop()
        if not isinstance(expr.type, t.List):
            return written
        if expr.op.traits.size is Size.BUILDS_LIST:
            work = Work.SEARCH if searches else Work.PARTS if expr.op is Op.PARTS else Work.LISTS
        elif parent and (parent.op.traits.size is Size.READS_LIST or parent.op.traits.cost is Cost.LOOP):
            work = Work.SEARCH if searches else Work.LISTS
            span = parent.span if _has_place(parent) else span
        else:
            return written
        return nodes.call(out.constant(partial(self._counted, self._charged(span, work))), written)

    def _stretch(self, out: Writer) -> Counter[Charged]:
        if not out.body or out.body[-1] not in self._stretches:
            out.write("_0[_1] += 1", out.constant(self._runs), len(self._runs))
            self._runs.append(0)
            self._stretches[out.body[-1]] = Counter()
        return self._stretches[out.body[-1]]

    def _counted(self, charged: Charged, items: Sequence[object]) -> Sequence[object]:
        self._items[charged] += len(items)
        return items


def _has_place(expr: Expr) -> bool:
    return bool(expr.span.source.name) and not expr.is_atom


def _cost(expr: Expr) -> int:
    bag = next((each for each in (expr, *expr.args) if isinstance(each.type, t.Bag)), None)
    if bag is None or expr.is_atom or expr.op in (Op.READ, Op.HAS, Op.TALLY, Op.BIND, Op.IF):
        return 1
    return 1 + len(family_of(bag).names) // _PIECES_A_WORD

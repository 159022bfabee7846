"""All that a game has declared so far, and where its names are used."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from attrs import Factory, define

from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.stores import read_variable
from rulesrun_dsl.model.domains import DIRECTIONS, Domain, Shape
from rulesrun_dsl.model.expressions import Expr, Var, VariableRead
from rulesrun_dsl.model.index import Index, Maker, Occurrence, Reference, Thing
from rulesrun_dsl.model.pieces import Family, PieceType
from rulesrun_dsl.model.program import Action, Option, OwnVariables
from rulesrun_dsl.model.stores import Owner, Store, Variable, Zone
from rulesrun_dsl.source import Span


@define(eq=False, repr=False)
class Symbols:
    players: Domain
    has_extra_turns: bool = False
    direction: Domain = Factory(lambda: Domain("Direction", Shape.KIND, DIRECTIONS))
    options: dict[str, Option] = Factory(dict)
    types: dict[str, Domain | PieceType] = Factory(dict)
    families: dict[str, Family] = Factory(dict)
    things: dict[str, list[Thing]] = Factory(dict)
    makers: dict[str, Maker] = Factory(dict)
    boxes: dict[Family, Zone] = Factory(dict)
    stores: dict[str, Store] = Factory(dict)
    awards: dict[str, Variable] = Factory(dict)
    scratch: list[Variable] = Factory(list)
    # For each name of an option, what all the options of that name share.
    asked: dict[str, Action] = Factory(dict)
    # The locals that name a zone which a condition chose, each with that choice.
    chosen_zones: dict[Var, Expr] = Factory(dict)
    phase_docs: dict[str, str] = Factory(dict)
    all_types_started: bool = False
    references: dict[tuple[Span, str], Reference] = Factory(dict)
    occurrences: list[Occurrence] = Factory(list)

    @property
    def player(self) -> t.Named:
        return t.Named(self.players)

    @property
    def each_player(self) -> tuple[Owner, ...]:
        return (Owner(self.player, self.players.names),)

    @cached_property
    def own(self) -> OwnVariables:
        anyone, each = t.Maybe(self.player), self.each_player
        tally = t.Number(0, limits.LARGEST_NUMBER)
        return OwnVariables(
            turn=Variable("turn", anyone, None, True),
            direction=Variable("direction", t.Number(-1, 1), 1, True),
            given_turn=Variable("given turn", anyone, None, True),
            skips=Variable("skips", tally, 0, True, owners=each),
            eliminated=Variable("eliminated", t.TRUTH, False, True, owners=each),
            winners=Variable("winners", t.Maybe(t.List(self.player)), None, True),
            extra_turns=Variable("extra turns", tally, 0, True, owners=each) if self.has_extra_turns else None,
        )

    def refer(self, name: s.Name, category: str, declared: Span, type: t.Type | None = None, doc: str = "") -> None:
        self.references[name.span, category] = Reference(name.span, name.text, category, declared, type, doc)

    def index(self, files: Iterable[s.File]) -> Index:
        """As things stand: values that are checked later leave it as it is."""
        return Index(
            players=self.players,
            options=dict(self.options),
            types=dict(self.types),
            stores=dict(self.stores),
            things={name: tuple(things) for name, things in self.things.items()},
            makers=dict(self.makers),
            references=tuple(self.references.values()),
            occurrences=tuple(self.occurrences),
            files=tuple(files),
        )

    def scratch_variable(self, name: str, type: t.Type, span: Span) -> VariableRead:
        self.scratch.append(Variable(name, type, t.any_value(type), own=True, is_scratch=True, span=span))
        return read_variable(self.scratch[-1], span)

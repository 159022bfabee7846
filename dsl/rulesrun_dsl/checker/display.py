"""The `display` section: how a game looks. It holds no rule, so a line that has lost its subject is only a warning."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from attrs import define, evolve

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.regions import Region
from rulesrun_dsl.checker.scope import Context, Scope
from rulesrun_dsl.diagnostics import RulesError, did_you_mean, mistake
from rulesrun_dsl.english import listed
from rulesrun_dsl.merging.translations import Translations
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.display import COLOURS, PROPERTIES, SCORE, Display, Look, Phrase, Template, types_in
from rulesrun_dsl.model.domains import Domain
from rulesrun_dsl.model.evaluator import OutOfSteps
from rulesrun_dsl.model.expressions import Expr, Var, local
from rulesrun_dsl.model.pieces import PieceType
from rulesrun_dsl.model.program import Program
from rulesrun_dsl.wording import language_named

# The words that may stand before a name, to say which of the things of that name is meant.
_CATEGORIES = {
    "face": "thing",
    "place": "thing",
    "value": "thing",
    "zone": "zone",
    "variable": "zone",
    "action": "action",
    "phase": "phase",
    "score": "line",
    "note": "note",
}
_WAYS = {"zone": ("count", "list", "top", "columns", "explained"), "board": ("strip", "table", "map", "tiles")}
_FLAGS = ("extra", "quiet", "numbered", "facing")
_OF_THE_POSITION = ("text", "explain")


# Refuses a value that a viewer may not see.
Visibility = Callable[[Program, Expr, Var], None]


class _Lost(RulesError):
    """A line that names what the rules do not have."""


def check_display(
    context: Context, program: Program, require_visible: Visibility, translations: Translations
) -> Display:
    """Mistakes go to the reporter."""
    checker = _Checker(context, program, require_visible, Display(notes={SCORE: program.players.name}))
    lines = [line for line in context.rules.display if isinstance(line, s.Display)]
    for line in lines:
        checker.declare(line)
    for line in lines:
        with context.reporter.going_on():
            try:
                checker.line(line)
            except _Lost as lost:
                if line.span.source.name not in context.rules.libraries and not _variant_may_explain(context, line):
                    note = "This line of `display` is left out."
                    context.reporter.problems += [
                        evolve(each, severity="warning", notes=(note,)) for each in lost.diagnostics
                    ]
    for rows in context.rules.rows.values():
        for name, row in rows.items():
            if (read := s.table_row(row)) and read.label != name:
                checker.display.labels[name] = read.label
    checker.name({name: line.text for name, line in translations.names.items()})
    return checker.display


def _variant_may_explain(context: Context, line: s.Display) -> bool:
    """A variant need not mend the display of what it replaces or removes."""
    return any(
        change.layer.kind == "variant"
        and change.verb in ("replace", "remove")
        and not any(isinstance(section, s.Section) and line in section.body for section in change.layer.body)
        for change in context.rules.changes
    )


@define
class _Checker:
    context: Context
    program: Program
    require_visible: Visibility
    display: Display

    @property
    def types(self) -> dict[str, Domain | PieceType]:
        return types_in(self.program)

    def names(self, category: str) -> list[str]:
        program = self.program
        if category == "thing":
            return [*self.context.symbols.things, *(f"p{seat}" for seat in range(1, program.player_range.stop))]
        return list(
            {
                "piece": program.piece_types,
                "board": [program.players.name, *program.domains],
                "zone": program.stores,
                "note": self.display.notes,
                "action": program.actions,
                "phase": program.phase_docs,
                "line": [line.name for line in program.scoring.lines],
                "game": ["game"],
            }[category]
        )

    def declare(self, line: s.Display) -> None:
        if line.category and (line.category.text == "note" or line.category.text in self.types):
            self.display.notes.setdefault(line.name.text, None if line.category.text == "note" else line.category.text)

    def name(self, names: dict[str, str]) -> None:
        """A type of piece is passed over, since its label is that of each of its faces."""
        self.display.names.update(names)
        for category in ("thing", "board", "zone", "note", "action", "phase", "line") if names else ():
            for name in (each for each in self.names(category) if each in names):
                label = Template((Phrase((names[name],), False),), (), Var("me", self.context.player))
                self.display.looks.setdefault((category, name), {}).setdefault("label", label)

    def line(self, line: s.Display) -> None:
        name, subjects = line.name.text, self._subjects(line)
        found: list[tuple[str, str, Look]] = []
        for property in line.properties:
            word = "colour" if property.name.text == "color" else property.name.text
            takers = [category for category in subjects if word in PROPERTIES[category]]
            if not takers:
                known = list(dict.fromkeys(each for category in subjects for each in PROPERTIES[category]))
                hint = did_you_mean(word, known) or f"it can have {listed(known)}"
                raise mistake(f"`{name}` has no `{word}` in `display`", property.name.span, hint)
            found += [(category, word, self._value(category, name, word, property)) for category in takers]
        for category, word, value in found:
            self.display.looks.setdefault((category, name), {})[word] = value

    def _subjects(self, line: s.Display) -> list[str]:
        categories, what = list(PROPERTIES), ""
        if line.category:
            what = line.category.text
            if what not in _CATEGORIES and what not in self.types:
                hint = did_you_mean(what, [*_CATEGORIES, *self.types]) or f"it can be {listed(_CATEGORIES)}, or a type"
                raise _Lost(
                    mistake(f"`{what}` is not a kind of thing to display", line.category.span, hint).diagnostics
                )
            categories = [_CATEGORIES.get(what, "note")]
        subjects = [category for category in categories if line.name.text in self.names(category)]
        if not subjects and not re.fullmatch("p[0-9]+", line.name.text):
            known = [name for category in categories for name in self.names(category)]
            raise _Lost(self.context.reporter.unknown(what, line.name, known).diagnostics)
        return subjects or ["thing"]

    def _value(self, category: str, name: str, word: str, property: s.Property) -> Look:
        value = property.value
        said = value.text if isinstance(value, s.Name) else None
        if word in _FLAGS or word == "hide":
            allowed = ("yes", "no", "empty") if word == "hide" else ("yes", "no")
            if value is not None and said not in allowed:
                raise mistake(f"`{word}` stands alone" + ", or is `hide empty`" * (word == "hide"), value.span)
            return said if said == "empty" else said != "no"
        span = (value or property).span
        if word == "colour":
            if isinstance(value, s.Message) and re.fullmatch("#[0-9a-fA-F]{6}", span.text[1:-1]):
                return span.text[1:-1]
            if said not in COLOURS:
                hint = did_you_mean(said or "", COLOURS) or f'it can be {listed(COLOURS)}, or like "#ff8800"'
                raise mistake("this is not a colour", span, hint)
        elif word == "as":
            if said not in _WAYS[category]:
                raise mistake(f"`{name}` can be shown as {listed(_WAYS[category])}", span)
        elif word == "group":
            if said is None:
                raise mistake("`group` takes a name", span, "write `group header`, or a name of your own")
        elif word == "breaks":
            if not isinstance(value, s.Number) or value.value < 1:
                raise mistake("`breaks` takes the number of places between two dividing lines", span)
            return value.value
        elif word == "order":
            return self._order(property)
        elif not isinstance(value, s.Message):
            raise mistake(f"`{word}` takes text in quotes", span, f'write `{word} "..."`')
        elif word == "language":
            return _language(value)
        elif word == "alias":
            return tuple(each.strip() for each in span.text[1:-1].split(",") if each.strip())
        else:
            return self._template(value, word, tuple(self._given(category, name, word)))
        return said

    def _order(self, property: s.Property) -> tuple[str, ...]:
        if not isinstance(property.value, s.ListOf):
            raise mistake("`order` takes a list of names", property.span, "write `order [first, second]`")
        known = [*self.types, *self.program.stores, *self.display.notes]
        names = [name for name in property.value.items if isinstance(name, s.Name)]
        for name in names:
            if name.text not in known and not self.context.rules.removal_of(name.text):
                raise _Lost(self.context.reporter.unknown("board, zone, variable or note", name, known).diagnostics)
        return tuple(name.text for name in names)

    def _given(self, category: str, name: str, word: str) -> Iterator[Var]:
        """What a message may name, in the order in which the table supplies the values."""
        if category == "action" and word != "label":
            yield from (Var(each.var.name, each.var.type) for each in self.program.actions[name].parameters)
        elif word == "text" and category == "zone":
            owners = self.program.stores[name].owners
            yield from (Var(t.bare_name(owner.type).lower(), owner.type) for owner in owners)
        elif word == "text" and (owner := self.display.notes[name]):
            yield Var(owner.lower(), t.of_declared(self.types[owner]))
        elif (category == "piece" and word not in ("plural", "counter")) or (category, word) == ("board", "symbol"):
            declared = self.types[name]
            yield Var(name.lower(), t.of_declared(declared))
            yield from (Var(each.name, each.type) for each in declared.attributes.values())
            yield from (Var(each.name, each.type) for each in getattr(declared, "changing", ()))

    def _template(self, message: s.Message, word: str, given: tuple[Var, ...]) -> Template:
        viewer = Var("me", self.context.player)
        me = local(viewer) if word in _OF_THE_POSITION else None
        scope = Scope(self.context, Region.DISPLAY, me, {var.name: local(var) for var in given}, property_name=word)
        parts: list[str | Expr] = []
        for part in message.parts:
            if isinstance(part, str):
                parts += [text for text in re.split(r"([][])", part) if text]
                continue
            try:
                value = scope.value(part)
            except OutOfSteps:
                raise
            except RulesError as error:
                raise _Lost(error.diagnostics) from None
            if scope.certain(value, "what is displayed").reads and word not in _OF_THE_POSITION:
                raise mistake(f"a `{word}` cannot depend on the position", part.span, "a `text` or an `explain` can")
            try:
                self.require_visible(self.program, value, viewer)
            except RulesError as error:
                raise _Lost([evolve(each, span=part.span) for each in error.diagnostics]) from None
            parts.append(value)
        return Template(tuple(_phrases(parts)), given, viewer)


def _language(named: s.Message) -> str:
    try:
        return language_named(named.span.text[1:-1]).code
    except ValueError as error:
        title, _, hint = str(error).partition(". ")
        raise _Lost(mistake(title, named.span, hint.replace("Choose", "choose").rstrip(".")).diagnostics) from None


def _phrases(parts: list[str | Expr]) -> Iterator[Phrase]:
    """Square brackets round a value make an optional phrase; any others are text."""
    start, opened = 0, None
    for at, part in enumerate(parts):
        if part == "[":
            opened = at
        elif part == "]" and opened is not None:
            if any(isinstance(each, Expr) for each in parts[opened:at]):
                yield Phrase(tuple(parts[start:opened]), False)
                yield Phrase(tuple(parts[opened + 1 : at]), True)
                start = at + 1
            opened = None
    yield Phrase(tuple(parts[start:]), False)

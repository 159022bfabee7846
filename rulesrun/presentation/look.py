"""What each thing is called and how it is coloured: by `display` where that speaks, and else by its components."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from attrs import Factory, define

from rulesrun.presentation.ink import GLUE, Ink, in_a_list, ink, joined
from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.display import Display, Template
from rulesrun_dsl.model.domains import DIRECTIONS, Domain, Shape
from rulesrun_dsl.model.expressions import Const, Expr, Local, Var
from rulesrun_dsl.model.pieces import PieceType
from rulesrun_dsl.model.shapes import picture_in_a_line
from rulesrun_dsl.wording import marked_in, trc
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.text.words import Words, names_in_pair

# Which of a thing's names to prefer: in a sentence, on the table, and on a table that is short of room.
Form = tuple[str, ...]
SPOKEN: Form = ("label",)
DRAWN: Form = ("symbol", "label")
TIGHT: Form = ("symbol", "short", "label")

_BUILT_IN_NAMES = (
    ("action", marked_in("built-in name", "carry_on")),
    ("action", marked_in("built-in name", "enough")),
    ("zone", marked_in("built-in name", "box")),
    ("word", marked_in("built-in name", "piece")),
    ("word", marked_in("built-in name", "Player")),
    ("thing", marked_in("built-in name", "yes")),
    ("thing", marked_in("built-in name", "no")),
)
_PLAYER_COLOURS = ("green", "red", "blue", "yellow", "purple", "cyan", "orange", "pink")
_PLAYER_SYMBOLS = "XO@#%&$=ABCDEFGHIJKLMNPQRSTUVWYZ"


@define(slots=False)
class Look:
    game: Game
    names: Sequence[str]
    _things: dict[tuple[str, Form], Ink] = Factory(dict)
    _functions: dict[Expr, Callable[..., Any]] = Factory(dict)

    @property
    def display(self) -> Display:
        return self.game.checked.display

    @cached_property
    def members(self) -> dict[str, tuple[Domain | PieceType, int]]:
        """The type and the value of each thing, by its name in a view."""
        program = self.game.program
        domains = [Domain("Direction", Shape.KIND, DIRECTIONS), *program.domains.values(), program.players]
        named = {name: (each, at) for each in domains for at, name in enumerate(each.names) if not name.isdigit()}
        pieces = {each.family.names[at]: (each, at) for each in program.piece_types.values() for at in each.pieces}
        return {**named, **pieces}

    @cached_property
    def words(self) -> Words:
        """The labels, for refusals and for typed moves."""
        labels = {
            (category, name): self.fill(label, {}).text
            for (category, name), look in self.display.looks.items()
            if category in ("thing", "zone", "action", "phase", "line")
            and isinstance(label := look.get("label"), Template)
        }
        for name, (declared, _) in self.members.items():
            is_labelled = self._template(name, SPOKEN) or self._face(name) in self.display.labels
            if is_labelled or declared is self.game.program.players:
                labels["thing", name] = self.thing(name).text
        labels |= {("word", name): word for name, word in self.display.names.items()}
        for category, name in _BUILT_IN_NAMES:
            if (word := trc("built-in name", name)) != name:
                labels.setdefault((category, name), word)
        aliases = {key: found for key in self.display.looks if (found := self.display.get(*key, "alias"))}
        return Words({key: label for key, label in labels.items() if label.strip()}, aliases)

    def heading(self, category: str, name: str, form: Form = SPOKEN) -> Ink:
        """The name of a zone, note, action, phase or scoring line."""
        template = next(filter(None, (self.display.get(category, name, each) for each in form)), None)
        plain = name.lower() if category == "board" else name
        text = self.fill(template, {}) if template else ink(plain if category == "action" else plain.replace("_", " "))
        return text.styled(self.colour(category, name))

    def colour(self, category: str, name: str) -> str:
        return self.display.get(category, name, "colour") or ""

    def player(self, seat: int) -> Ink:
        return ink(self.names[seat], self.player_colour(seat)).glued()

    def token(self, seat: int) -> Ink:
        """What stands for a player's pieces on the table."""
        template = self.display.get("thing", f"p{seat + 1}", "symbol")
        return (self.fill(template, {}) if template else ink(_PLAYER_SYMBOLS[seat])).styled(self.player_colour(seat))

    def player_colour(self, seat: int) -> str:
        return self.colour("thing", f"p{seat + 1}") or _PLAYER_COLOURS[seat % len(_PLAYER_COLOURS)]

    def is_token(self, declared: Domain | PieceType) -> bool:
        """Whether these pieces differ only in whose they are."""
        if not isinstance(declared, PieceType):
            return False
        parts = [each.type for each in (*declared.attributes.values(), *declared.changing)]  # type: ignore[attr-defined]
        return parts == [t.Named(self.game.program.players)] and len(declared.pieces) == self.game.players

    def attributes(self, name: str) -> list[tuple[t.Type, Any]]:
        declared, value = self.members[name]
        if isinstance(declared, Domain):
            return [(each.type, each.values[value]) for each in declared.attributes.values()]
        fixed = [(each.type, each.values[declared.face_of(value)]) for each in declared.attributes.values()]
        return fixed + list(zip((each.type for each in declared.changing), declared.state_of(value), strict=True))

    def thing(self, name: str, form: Form = SPOKEN) -> Ink:
        """A piece, place, value, player or pair."""
        if (name, form) not in self._things:
            # A label that names its own piece finds this, and so does not go round for ever.
            self._things[name, form] = ink(self.display.labels.get(name, name))
            if name in self.members:
                self._things[name, form] = self._thing(name, form)
            elif name.startswith("("):
                parts = (self.thing(each, form) for each in names_in_pair(name))
                self._things[name, form] = "(" + joined(parts, ",") + ")"
        return self._things[name, form]

    def _face(self, name: str) -> str:
        declared, value = self.members[name]
        return declared.faces[declared.face_of(value)].name if isinstance(declared, PieceType) else name

    def _template(self, name: str, form: Form) -> Template | None:
        """A symbol comes first; after that, what is said of one face comes before what is said of its type."""
        declared, _ = self.members[name]
        own, shared = (
            ("thing", self._face(name)),
            ("piece" if isinstance(declared, PieceType) else "board", declared.name),
        )
        tried = [(*subject, "symbol") for subject in (own, shared) if "symbol" in form]
        tried += [(*subject, each) for subject in (own, shared) for each in form if subject[0] != "board"]
        return next(filter(None, (self.display.get(*each) for each in tried)), None)

    def _thing(self, name: str, form: Form) -> Ink:
        declared, value = self.members[name]
        if declared is self.game.program.players:
            return self.player(value)
        attributes = self.attributes(name)
        named = [(type, each) for type, each in attributes if isinstance(t.definite(type), t.Named | t.Piece)]
        inherited = (self.value(type, each).runs[:1] for type, each in named if each is not None)
        colour = self.colour("thing", self._face(name)) or self.colour("piece", declared.name)
        colour = colour or next((runs[0][1] for runs in inherited if runs and runs[0][1]), "")
        if template := self._template(name, form):
            values = [value, *(each for _, each in attributes)]
            return self.fill(template, dict(zip(template.given, values, strict=False)), form).styled(colour)
        if "symbol" in form and self.is_token(declared):
            return self.token(attributes[0][1])
        if not name.endswith(")"):
            return ink(self.display.labels.get(name, name), colour)
        stem, _, inside = name[:-1].partition("(")
        parts = joined((self.thing(each, form) for each in (inside.split(",") if "(" not in inside else [inside])), ",")
        alone = isinstance(declared, PieceType) and len(declared.family.types) == 1 and stem == declared.name.lower()
        return (
            parts if "symbol" in form and alone else self.display.labels.get(stem, stem) + "(" + parts + ")"
        ).styled(colour)

    def has_symbol(self, name: str) -> bool:
        drawn = self.thing(name, DRAWN)
        return drawn.width <= 3 and (drawn != self.thing(name) or self._template(name, ("symbol",)) is not None)

    def pieces(self, names: Iterable[str], form: Form = SPOKEN, separator: str = " ") -> Ink:
        """A bag: `3 red 2 blue` on the table, and with an `and` in a sentence."""
        counts = Counter(names)
        if "symbol" in form and all(map(self.has_symbol, counts)) and max(counts.values(), default=0) <= 10:
            tokens = all(self.is_token(self.members[name][0]) for name in counts)
            return joined((self.thing(name, form) for name in counts.elements()), "" if tokens else " ")
        parts = [self.counted(name, count, form) for name, count in counts.items()]
        return in_a_list(parts) if separator == "and" else joined(parts, separator)

    def counted(self, name: str, count: int, form: Form = SPOKEN) -> Ink:
        thing = self.thing(name, form)
        sign = "×" if thing.text[:1].isdigit() else GLUE
        return (f"{count}{sign}" if count > 1 else "") + (thing.glued() if thing.width <= 16 else thing)

    def value(self, type: t.Type, value: Any, form: Form = SPOKEN, separator: str = " ") -> Ink:
        type = t.definite(type)
        if isinstance(type, t.Bag) and value is not None:
            return self.pieces(t.plain(type, value), form, separator)
        if t.is_shape(type) and value and (board := t.grid_of(type)):
            return ink(picture_in_a_line(value, board)).glued()
        return self.plain(t.plain(type, value), form, separator)

    def plain(self, value: Any, form: Form = SPOKEN, separator: str = " ") -> Ink:
        """A value as a view or a move's arguments give it."""
        if isinstance(value, list):
            parts = [
                self.pieces(each, form)
                if each and isinstance(each, list) and isinstance(each[0], str)
                else self.plain(each, form)
                for each in value
            ]
            nested = any(isinstance(each, list) for each in value)
            return in_a_list(parts) if separator == "and" else joined(parts, ", " if nested else separator)
        if value is None or isinstance(value, bool):
            return ink("none" if value is None else t.spell(t.TRUTH, value))
        return self.thing(value, form) if isinstance(value, str) else ink(value)

    def fill(
        self,
        template: Template,
        values: Mapping[Var, Any],
        form: Form = SPOKEN,
        slots: list[Any] | None = None,
        separator: str = " ",
    ) -> Ink:
        """Nothing at all, if a value outside square brackets is not known or cannot be worked out."""
        line = Ink()
        for phrase in template.phrases:
            parts: list[Ink] = []
            for part in phrase.parts:
                if isinstance(part, str):
                    parts.append(ink(part))
                    continue
                known, value = self._worked_out(template, part, values, slots)
                if not known and not phrase.optional:
                    return Ink()
                is_zero = not value and not isinstance(t.definite(part.type), t.Named | t.Piece)
                if phrase.optional and (value is None or is_zero):
                    break
                if not (phrase.optional and value is True):
                    parts.append(self.value(part.type, value, form, separator))
            else:
                line += joined(parts, "")
        return line

    def _worked_out(
        self, template: Template, expr: Expr, values: Mapping[Var, Any], slots: list[Any] | None
    ) -> tuple[bool, Any]:
        if isinstance(expr, Const):
            return True, expr.value
        needed = [var for var in (*template.given, template.viewer) if var in expr.free]
        if any(var not in values for var in needed):
            return False, None
        if isinstance(expr, Local):
            return True, values[expr.var]
        try:
            if expr not in self._functions:
                self._functions[expr] = self.game.function(needed, expr)
            return True, self._functions[expr](slots or self.game.layout.initial, *(values[var] for var in needed))
        except RulesError:
            return False, None

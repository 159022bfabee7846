"""What each thing is called and how it is coloured: by `display` where that speaks, and else by its components."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from attrs import Factory, define

from rulesrun.presentation.disclosure import Disclosure
from rulesrun.presentation.ink import Ink, ink, joined
from rulesrun.presentation.second_person import YOU
from rulesrun.presentation.sentences import in_a_list, prose, tr_ink, trc_ink
from rulesrun.presentation.table import Thing
from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.merging.variants import RESULT
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.display import COLOURS, SCORE, Display, Template
from rulesrun_dsl.model.domains import DIRECTIONS, Attribute, Domain, Shape
from rulesrun_dsl.model.expressions import Const, Expr, Local, Var
from rulesrun_dsl.model.pieces import PieceType, maker_name
from rulesrun_dsl.model.shapes import picture_in_a_line
from rulesrun_dsl.wording import marked_in, tr, trc, with_particles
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


@define(slots=False, eq=False)
class Look:
    """It keeps what it has worded, so each language needs its own."""

    game: Game
    names: Sequence[str]
    _things: dict[tuple[str, Form], Ink] = Factory(dict)
    _functions: dict[Expr, Callable[..., Any]] = Factory(dict)
    _positions: dict[Domain, dict[str, int]] = Factory(dict)
    # For `things`: what it has described, and the attributes of each type that its names do not give away.
    described: dict[object, Thing] = Factory(dict)
    unspoken: dict[Domain | PieceType, list[Attribute]] = Factory(dict)

    @property
    def display(self) -> Display:
        return self.game.checked.display

    @cached_property
    def disclosure(self) -> Disclosure:
        return Disclosure(self.game.program, self.game.has_secrets)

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
            is_labelled = self.template(name, SPOKEN) or self._face(name) in self.display.labels
            if is_labelled or declared is self.game.program.players:
                labels["thing", name] = self.thing(name).text
            labels["counter", name] = self.counter(declared.name)
        labels |= {("word", name): word for name, word in self.display.names.items()}
        for name in self.game.program.domains if self.display.names else ():
            if label := self.display.get("board", name, "label"):
                labels.setdefault(("word", name), self.fill(label, {}).text)
        for category, name in _BUILT_IN_NAMES:
            if (word := trc("built-in name", name)) != name:
                labels.setdefault((category, name), word)
        aliases = {key: found for key in self.display.looks if (found := self.display.get(*key, "alias"))}
        return Words({key: label for key, label in labels.items() if label.strip()}, aliases)

    def heading(self, category: str, name: str, form: Form = SPOKEN) -> Ink:
        """The name of a zone, note, action, phase or scoring line."""
        template = next(filter(None, (self.display.get(category, name, each) for each in form)), None)
        text = self.fill(template, {}) if template else ink(self._plain_heading(category, name))
        return text.styled(self.colour(category, name))

    def _plain_heading(self, category: str, name: str) -> str:
        if (category, name) == ("note", SCORE):
            return tr("score")
        word = self.words.labels.get((category, name)) or self.words.word(name)
        return word if category == "action" else (word.lower() if category == "board" else word).replace("_", " ")

    @cached_property
    def numbered_phases(self) -> list[str]:
        return [name for name in self.game.program.phase_docs if self.display.get("phase", name, "numbered")]

    def numbered(self, phase: str, number: int) -> Ink:
        return trc_ink(
            "a phase that comes again", "{phase} {number}", phase=self.heading("phase", phase), number=number
        )

    @property
    def title(self) -> Ink:
        return self.heading("game", "game") if self.display.get("game", "game", "label") else ink(self.game.title)

    @property
    def tie_rule(self) -> str:
        """The `##` text of the line that says who wins."""
        line = self.game.checked.rules.scoring.get(RESULT)
        return prose(line.doc) if line else ""

    def colour(self, category: str, name: str) -> str:
        return self.display.get(category, name, "colour") or ""

    def player(self, seat: int) -> Ink:
        return ink(self.names[seat], self.player_colour(seat)).glued()

    def is_you(self, seat: int) -> bool:
        return self.names[seat] in (YOU, tr("You"))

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

    def _piece_token(self, declared: Domain | PieceType, seat: int) -> Ink:
        """Where a player has tokens of several types, each starts with as much of its name as tells it apart."""
        name = declared.name.lower()
        others = [
            each.name.lower()
            for each in self.game.program.piece_types.values()
            if each is not declared and self.is_token(each) and not self.display.get("piece", each.name, "symbol")
        ]
        size = next(
            (at for at in range(len(name)) if not any(each.startswith(name[:at]) for each in others)), len(name)
        )
        return ink(name[:size], self.player_colour(seat)) + self.token(seat)

    def has_cards(self, declared: PieceType) -> bool:
        """Whether there is more to these pieces than a name and an owner."""
        has_attributes = bool(declared.attributes) and not self.is_token(declared)
        return has_attributes or any(face.doc for face in declared.faces)

    def position_on(self, board: Domain, place: str) -> int:
        if board not in self._positions:
            self._positions[board] = {name: at for at, name in enumerate(board.names)}
        return self._positions[board][place]

    def attributes(self, name: str) -> list[tuple[t.Type, Any]]:
        return self.attributes_of(*self.members[name])

    def attributes_of(self, declared: Domain | PieceType, value: int) -> list[tuple[t.Type, Any]]:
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

    def template(self, name: str, form: Form) -> Template | None:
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
            has_symbol = "short" in form and self.display.get("thing", name, "symbol")
            return self.token(value) if has_symbol else self.player(value)
        attributes = self.attributes(name)
        named = [(type, each) for type, each in attributes if isinstance(t.definite(type), t.Named | t.Piece)]
        inherited = (self.value(type, each).runs[:1] for type, each in named if each is not None)
        colour = self.colour("thing", self._face(name)) or self.colour("piece", declared.name)
        colour = colour or next((runs[0][1] for runs in inherited if runs and runs[0][1]), "")
        colour = colour or (name if name in COLOURS else "")
        if template := self.template(name, form):
            values = [value, *(each for _, each in attributes)]
            return self.fill(template, dict(zip(template.given, values, strict=False)), form).styled(colour)
        if "symbol" in form and self.is_token(declared):
            return self._piece_token(declared, attributes[0][1])
        if not name.endswith(")"):
            return ink(self.display.labels.get(name, name), colour)
        stem, _, inside = name[:-1].partition("(")
        parts = joined((self.thing(each, form) for each in (inside.split(",") if "(" not in inside else [inside])), ",")
        alone = isinstance(declared, PieceType) and len(declared.family.types) == 1 and stem == declared.name.lower()
        translated = self.display.names.get(declared.name if stem == maker_name(declared.name) else stem)
        noun = translated or self.display.labels.get(stem, stem)
        is_a_die = isinstance(declared, PieceType) and bool(declared.changing) and inside.isidentifier()
        if alone and ("symbol" in form or is_a_die):
            return parts.styled(colour)
        if "symbol" not in form and inside.isidentifier() and not self.is_token(declared):
            return joined([parts, noun]).styled(colour)
        return (noun + "(" + parts + ")").styled(colour)

    def has_symbol(self, name: str) -> bool:
        drawn = self.thing(name, DRAWN)
        return drawn.width <= 3 and (drawn != self.thing(name) or self.template(name, ("symbol",)) is not None)

    def pieces(self, names: Iterable[str], form: Form = SPOKEN, separator: str = " ") -> Ink:
        """A bag: `3 red 2 blue` on the table, and with an `and` in a sentence."""
        counts = Counter(names)
        if "symbol" in form and all(map(self.has_symbol, counts)) and max(counts.values(), default=0) <= 10:
            symbols = [self.thing(name, form) for name in counts.elements()]
            are_tokens = all(self.is_token(self.members[name][0]) for name in counts)
            return joined(symbols, "" if are_tokens and all(len(each.runs) == 1 for each in symbols) else " ")
        parts = [self.counted(name, count, form) for name, count in counts.items()]
        if separator == " " and any(" " in self.thing(name, form).text for name in counts):
            separator = ", "
        return in_a_list(parts) if separator == "and" else joined(parts, separator)

    def counted(self, name: str, count: int, form: Form = SPOKEN) -> Ink:
        thing = self.thing(name, form)
        thing = thing.glued() if thing.width <= 16 else thing
        if count > 1 and thing.text[:1].isdigit():
            return f"{count}×" + thing
        if count > 1 and "symbol" in form:
            return trc_ink("on the table, kept short", "{count}\xa0{piece}", count=count, piece=thing)
        return self.with_count(name, count, form) if count > 1 else thing

    def with_count(self, name: str, count: int, form: Form = SPOKEN) -> Ink:
        thing, counter = self.thing(name, form), self.counter(self.members[name][0].name)
        if counter:
            counted = tr_ink("{count} {counter} {piece}", count=count, counter=counter, piece=thing)
        else:
            counted = tr_ink("{count} {piece}", count=count, piece=thing)
        return counted.glued() if thing.width <= 16 else counted

    def counter(self, type_name: str) -> str:
        """The word that a type's pieces are counted in, if `display` gives one."""
        template = self.display.get("piece", type_name, "counter")
        return self.fill(template, {}).text if template else ""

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
            return tr_ink("none") if value is None else tr_ink("yes") if value else tr_ink("no")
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
                    parts.append(
                        ink(with_particles(part, before=joined([line, *parts], "").text) if "(" in part else part)
                    )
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

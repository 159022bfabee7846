"""Numbers, quantities, sums and built-ins, in words."""

from __future__ import annotations

from collections.abc import Sequence

from rulesrun.rulebook import phrasing as e
from rulesrun.rulebook.document import Item, code, prose, text, unstyled
from rulesrun.rulebook.facts import item_of, noun_of, pictured
from rulesrun.rulebook.groups import Group, for_every, going_through, group, heading, matching, opened, parts_of
from rulesrun.rulebook.names import face_noun, made_piece, term_value, where, whose_piece
from rulesrun.rulebook.voice import VALUES, Voice, words_for
from rulesrun_dsl import syntax as s
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.domains import Shape
from rulesrun_dsl.model.values import as_int, as_items
from rulesrun_dsl.source import printable

_SIGNS = {"+": "plus", "-": "minus", "*": "times"}


@words_for(VALUES, s.Number, s.Literal)
def _literal(voice: Voice, node: s.Number | s.Literal) -> str:
    return str(node.value) if isinstance(node, s.Number) else node.word


@words_for(VALUES, s.Message)
def _message(voice: Voice, node: s.Message) -> str:
    def blank(part: s.Node) -> str:
        words = "the player" if part == s.Name("me") else voice.value(part)
        return words if voice.known(part) is not None else f"‹{words}›"

    return f"“{''.join(printable(part) if isinstance(part, str) else blank(part) for part in node.parts)}”"


@words_for(VALUES, s.Picture)
def _picture(voice: Voice, node: s.Picture) -> str:
    shape = voice.facts.index.constant_of(node, voice.calls)
    if shape and (board := t.grid_of(shape.type)):
        return f"the shape {pictured(map(as_int, as_items(shape.value)), board)}"
    return f"the shape {code(text(node.text))}"


@words_for(VALUES, s.Minus)
def _minus(voice: Voice, node: s.Minus) -> str:
    return f"minus {voice.operand(node.operand)}"


@words_for(VALUES, s.Conditional)
def _conditional(voice: Voice, node: s.Conditional) -> str:
    if (decided := voice.decided(node)) is not node:
        return voice.value(decided) + voice.option_marks(node.condition)
    return f"{voice.operand(node.then)} if {voice.clause(node.condition)}, otherwise {voice.value(node.otherwise)}"


@words_for(VALUES, s.ListOf)
def _list(voice: Voice, node: s.ListOf) -> str:
    items = [voice.operand(item) for item in node.items]
    return e.series(dict.fromkeys(items) if set(items) == {e.YOU} else items)


@words_for(VALUES, s.Pair)
def _pair(voice: Voice, node: s.Pair) -> str:
    return f"the pair ({', '.join(map(voice.operand, node.parts))})"


def quantity(voice: Voice, amount: s.Node, noun: str, tail: str = "") -> str:
    """So many of what the noun names. The tail follows the noun."""
    amount = voice.decided(amount)
    if isinstance(known := voice.known(amount), int):
        return e.counted(known, noun, voice.value(amount)) + tail
    if found := counted_in(voice, amount):
        return f"one {noun}{tail} for each {found.one}"
    return f"as many {e.plural(noun)}{tail} as {voice.operand(amount)}"


def counted_in(voice: Voice, node: s.Node) -> Group | None:
    """What a `count` counts."""
    match node:
        case s.Call(s.Name("count"), (items, *which)) if "count" not in voice.facts.rules.terms:
            if which:
                return matching(voice, items, which[0])
            if isinstance(items, s.Query):
                *outer, inner = going_through(voice, opened(items)[1])[1]
                return inner.narrowed("".join(f", over every {each.one}" for each in outer))
            return group(voice, items)
    return None


@words_for(VALUES, s.Binary)
def _binary(voice: Voice, node: s.Binary) -> str:
    sign, type = node.operator, voice.facts.type_of(node.left)
    if sign == "or":
        return f"{voice.value(node.left)}, or {voice.operand(node.right)} if there is none"
    if sign == "..":
        return f"the {group(voice, node).many}"
    if sign == "of":
        return _so_many(voice, node.left, node.right)
    if isinstance(type, t.Named):
        return _stepped(voice, node, type)
    right = voice.operand(node.right)
    runs_on = isinstance(node.left, s.Binary) and node.left.operator in ("+", "-") and sign in ("+", "-")
    left = voice.value(node.left) if runs_on else voice.operand(node.left)
    if sign == "%":
        return f"the remainder of {left} divided by {right}"
    # Without a comma, what follows would seem to belong to the end of a long phrase.
    left += "," * (len(unstyled(left).split()) > 4 and not left.endswith(")"))
    if sign == "reduced by":
        return f"{left} reduced by {right} (but not below {0 if isinstance(type, t.Number) else 'nothing'})"
    if isinstance(type, t.Bag | t.List | t.Piece):
        return f"{left} {'together with' if sign == '+' else 'without'} {right}"
    return f"{left} divided by {right}, rounded down" if sign == "/" else f"{left} {_SIGNS[sign]} {right}"


def _so_many(voice: Voice, amount: s.Node, pieces: s.Node) -> str:
    if noun := face_noun(voice, pieces):
        return quantity(voice, amount, noun)
    if whose := whose_piece(voice, pieces):
        return quantity(voice, amount, *whose)
    words = voice.operand(pieces)
    if voice.known(amount) is not None:
        return f"{voice.value(amount)} of {words}"
    if found := counted_in(voice, amount):
        return f"one of {words} for each {found.one}"
    return f"as many of {words} as {voice.operand(amount)}"


def _stepped(voice: Voice, node: s.Binary, type: t.Named) -> str:
    start, noun, onward = voice.operand(node.left), noun_of(type), node.operator == "+"
    if type.domain.has_directions:
        return f"the next {noun} {'from' if onward else 'back from'} {start} going {heading(voice, node.right)}"
    way, steps = "after" if onward else "before", voice.known(node.right)
    if steps == 1:
        return f"the {noun} {way} {start}"
    unit = "seat" if type.domain.shape is Shape.PLAYERS else "place"
    if isinstance(steps, int):
        return f"the {noun} {e.counted(steps, unit, voice.value(node.right))} {way} {start}"
    return f"the {noun} reached by counting {voice.operand(node.right)} {'onward' if onward else 'back'} from {start}"


@words_for(VALUES, s.Call)
def _call(voice: Voice, node: s.Call) -> str:
    name = node.name.text
    if voice.facts.type_of(node) is t.TRUTH:
        return f"whether {voice.clause(node)}"
    if name in voice.facts.rules.terms:
        return term_value(voice, name, node.arguments)
    if voice.facts.category(node) in ("type", "face"):
        return made_piece(voice, node)
    if found := counted_in(voice, node):
        return f"the number of {found.whole if found.whole and found.tail else found.many}"
    return _built_in(voice, node) or f"the {e.spoken(name)} of {e.series(map(voice.operand, node.arguments))}"


def _built_in(voice: Voice, node: s.Call) -> str | None:
    name = node.name.text
    match name, node.arguments:
        case "sum" | "min" | "max", (items,):
            word = {"sum": "total", "min": "smallest", "max": "largest"}[name]
            return f"the {word} of {for_every(voice, items) if isinstance(items, s.Query) else voice.operand(items)}"
        case "min" | "max", several:
            word = ("small" if name == "min" else "larg") + ("er" if len(several) == 2 else "est")
            return f"the {word} of {e.series(map(voice.operand, several))}"
        case "first" | "last", (items,):
            return f"the {name} {group(voice, items).one}"
        case "top", (pile,):
            return f"the top {noun_of(item_of(voice.facts.type_of(pile)))} of {where(voice, pile)}"
        case "sole", (items,):
            return f"the only {group(voice, items).one} (none, if there is not exactly one)"
        case "random", (items,):
            return f"a random {group(voice, items).one}"
        case "position", (item, items):
            return f"{e.owned(voice.operand(item), 'position')} in {voice.operand(items)}"
        case "longest_path", (joins, *stops):
            limits = "".join(["none twice", *(f", and not through any {group(voice, each).one}" for each in stops)])
            if isinstance(joins, s.Query) and isinstance(item_of(voice.facts.type_of(joins)), t.Number):
                return f"the length of the longest unbroken path, adding up {for_every(voice, joins)} ({limits})"
            return f"the length of the longest unbroken path along the {group(voice, joins).many} ({limits})"
        case "opposite", (direction,):
            return f"the opposite of {voice.operand(direction)}"
        case "turned", (direction, turns, board):
            places = item_of(voice.facts.type_of(board))
            unit = "sixth-turn" if isinstance(places, t.Named) and places.domain.is_hex else "quarter-turn"
            turns, way = (turns.operand, "anticlockwise") if isinstance(turns, s.Minus) else (turns, "clockwise")
            return f"{voice.operand(direction)} turned {way} by {quantity(voice, turns, unit)}"
        case "offset", (cell, columns, rows):
            steps = [_steps(voice, columns, "column", "right", "left"), _steps(voice, rows, "row", "up", "down")]
            way = " and ".join(filter(None, steps)) or "0 steps"
            return f"the {noun_of(voice.facts.type_of(cell))} {way} from {voice.operand(cell)}"
        case "abs", (number,):
            return f"the size of {voice.operand(number)} (ignoring any minus sign)"
        case "copies", (piece,):
            noun = face_noun(voice, piece)
            return f"the number of {e.plural(noun) if noun else f'copies of {voice.operand(piece)}'} in the game"
        case (
            "neighbours"
            | "joins"
            | "touching"
            | "directions"
            | "sides"
            | "ray"
            | "lines"
            | "blocks"
            | "placements"
            | "clockwise"
            | "parts"
            | "distinct"
            | "reversed"
            | "reachable",
            _,
        ):
            return f"the {group(voice, node).many}"
    return None


def _steps(voice: Voice, amount: s.Node, unit: str, onward: str, back: str) -> str:
    if not isinstance(known := voice.known(amount), int):
        return f"{quantity(voice, amount, unit)} {onward}"
    return f"{e.counted(abs(known), unit)} {onward if known > 0 else back}" if known else ""


@words_for(VALUES, s.Cases)
def _cases(voice: Voice, node: s.Cases) -> str:
    return "; ".join(e.small(item.line).removesuffix(".") for item in case_rows(voice, node.rows))


def case_rows(voice: Voice, rows: Sequence[s.Node]) -> list[Item]:
    items: list[Item] = []
    word = "if"
    for row in rows:
        if isinstance(row, s.Let):
            voice, item = let(voice, row)
            items.append(item)
        elif isinstance(row, s.Case) and (known := row.condition is None or voice.known(row.condition)) is not False:
            value = voice.value(row.value)
            if voice.facts.type_of(row.value) is t.TRUTH and voice.known(row.value) is None:
                value = f"yes if {voice.clause(row.value)}"
            if known or row.condition is None:
                return [*items, Item(e.sentence(value if word == "if" else f"otherwise: {value}"))]
            items.append(Item(e.sentence(f"{word} {voice.clause(row.condition)}: {value}")))
            word = "otherwise, if"
    return items


def definition(voice: Voice, start: str, node: s.Node) -> Item:
    """`start` goes on with the value: on its line, or in a list below if it has many parts."""
    node = voice.decided(node)
    if isinstance(node, s.Cases):
        return Item(e.sentence(f"{start}:"), case_rows(voice, node.rows))
    if isinstance(node, s.Query) and sum(isinstance(clause, s.ForClause) for clause in node.clauses) > 2:
        inner, groups = going_through(voice, node.clauses)
        below = [Item(e.sentence(f"any {found.one}")) for found in groups]
        return Item(e.sentence(f"{start} all that can be made of {inner.operand(node.element)}, from:"), below)
    return Item(e.sentence(f"{start} {voice.value(node)}"))


def conditions(voice: Voice, start: str, node: s.Node) -> Item:
    """As `definition`, for something that is so or not."""
    node = voice.decided(node)
    if isinstance(node, s.Cases):
        return Item(e.sentence(f"{start} the answer here is yes:"), case_rows(voice, node.rows))
    for joiner, word in (("and", "all"), ("or", "any")):
        if len(parts := parts_of(voice, node, joiner)) > 2:
            below = [Item(e.sentence(voice.clause(part))) for part in parts]
            return Item(e.sentence(f"{start} {word} of these {'hold' if word == 'all' else 'holds'}:"), below)
    return Item(e.sentence(f"{start} {voice.clause(node)}"))


def let(voice: Voice, node: s.Let, outer: Voice | None = None) -> tuple[Voice, Item]:
    """`outer` is where the value is written, if that is not where the name is used."""
    outer = outer or voice
    inner, phrase = voice.naming(node.name, outer.facts.type_of(node.value))
    item = definition(outer, f"let {phrase} be", node.value)
    return inner, Item(f"{prose(node.doc)} {item.line}".lstrip(), item.children, "let")

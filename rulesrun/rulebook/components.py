"""The pieces, boards, zones and variables of a game."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from rulesrun.rulebook import phrasing as e
from rulesrun.rulebook.document import Block, Heading, Paragraph, code, defined, mark, paragraphs, prose, table, text
from rulesrun.rulebook.facts import Facts, item_of, noun_of, said
from rulesrun.rulebook.names import is_whole_place, label
from rulesrun.rulebook.voice import Local, Voice
from rulesrun_dsl import syntax as s
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.domains import Domain, Shape
from rulesrun_dsl.model.pieces import PieceType
from rulesrun_dsl.model.stores import Growth, Store, Variable, Zone, ZoneKind, growth_of

_ZONE_KINDS = {
    ZoneKind.BAG: "{many}, in no order",
    ZoneKind.PILE: "a pile of {many}",
    ZoneKind.ROW: "a row of {many}",
    ZoneKind.SLOT: "one {one}",
}


def components(facts: Facts) -> Iterator[Block]:
    program = facts.program
    yield Heading(2, "Components", "components")
    for name, node in facts.rules.components.items():
        if declared := program.piece_types.get(name) or program.domains.get(name):
            title = e.capital(e.plural(e.spoken(name)))
            if isinstance(declared, PieceType):
                title += f" ({sum(face.copies for face in declared.faces)})"
            yield Heading(3, title + facts.change_mark(node))
            yield from paragraphs(declared.doc)
            yield from _piece(facts, declared) if isinstance(declared, PieceType) else _board(facts, declared)
    stores = [program.stores[name] for name in facts.rules.components if name in program.stores]
    if zones := [store for store in stores if isinstance(store, Zone)]:
        yield Heading(3, "Where pieces lie, and who sees them")
        yield from table(["Where", "Holds", "Who may look", "Notes"], [_zone(facts, zone) for zone in zones])
    if program.piece_types:
        yield Paragraph(
            "Every piece starts in the box. Nobody looks into the box, but anybody may count what is there."
        )
    if variables := [store for store in stores if isinstance(store, Variable)]:
        yield Heading(3, "What to keep track of", "tracked")
        yield Paragraph("Note these on paper or with counters, where everybody can see them.")
        yield from table(["What", "Is", "Starts as", "Notes"], [_variable(facts, each) for each in variables])


def _row_mark(facts: Facts, owner: str, name: str) -> str:
    """For a face or place that a setting changed, or a variant changed apart from the rest."""
    if any(key.partition(".")[0] == name and "." in key for key in facts.checked.recipe.settings):
        return mark("changed by a setting")
    row = facts.rules.rows[owner].get(name)
    is_apart = row is not None and facts.origin(row) is not facts.origin(facts.rules.components[owner])
    return facts.change_mark(row) if row and is_apart else ""


def _labelled(facts: Facts, name: str) -> str:
    """As it is typed, after its table's spelling if that differs."""
    label = facts.checked.display.labels.get(name)
    return f"{text(label)} ({code(text(name))})" if label else code(text(name))


def _piece(facts: Facts, piece: PieceType) -> Iterator[Block]:
    rows, labels = facts.rules.rows[piece.name].values(), facts.checked.display.labels
    faces = [(index, face) for index, face in enumerate(piece.faces) if face.copies]
    marks = {face.name: _row_mark(facts, piece.name, face.name) for _, face in faces}
    every = next((row for row in rows if isinstance(row, s.EveryFace)), None)
    is_even = len({face.copies for _, face in faces}) == 1 and not any(marks.values())
    if every and len(rows) == 1 and is_even:
        yield Paragraph(_of_each(facts, piece, every))
    elif piece.attributes or any(face.doc or face.name in labels for _, face in faces) or any(marks.values()):
        header = ["Name", "Copies", *(e.capital(e.spoken(name)) for name in piece.attributes), "Notes"]
        yield from table(
            header,
            [
                [
                    _labelled(facts, face.name) + marks[face.name],
                    str(face.copies),
                    *_attributes(piece, index),
                    prose(face.doc),
                ]
                for index, face in faces
            ],
        )
    elif len(faces) > 1 or (faces and e.spoken(faces[0][1].name) != e.spoken(piece.name)):
        runs = [(copies, [code(text(f.name)) for _, f in run]) for copies, run in groupby(faces, lambda x: x[1].copies)]
        yield Paragraph("; ".join(f"{n} {'each ' * (len(run) > 1)}of {e.series(run)}" for n, run in runs) + ".")
    elif not piece.changing:
        yield Paragraph("They are all alike.")
    for part in piece.changing:
        yield Paragraph(
            f"Each can be turned to show its {defined(e.spoken(part.name))} ({_range_of(part.type)}). "
            f"Unless a rule says otherwise, it comes out of the box showing {said(part.type, part.start)}."
        )


def _attributes(owner: PieceType | Domain, index: int) -> list[str]:
    values = ((each.type, each.values[index]) for each in owner.attributes.values())
    return ["–" if isinstance(type, t.Bag | t.List) and not value else said(type, value) for type, value in values]


def _of_each(facts: Facts, piece: PieceType, row: s.EveryFace) -> str:
    node = facts.rules.components[piece.name]
    attributes = [each for each in node.attributes or () if not each.changing] if isinstance(node, s.Piece) else []
    voice, listed, derived = Voice(facts), [], []
    for attribute in attributes:
        name, type = e.spoken(attribute.name.text), piece.attributes[attribute.name.text].type
        if attribute.default:
            derived.append(e.sentence(f"its {defined(name)}: {voice.value(attribute.default)}"))
        elif type == facts.index.player:
            listed.append("player")
        else:
            name = f"number of {name}" if e.looks_plural(name) and isinstance(type, t.Number) else name
            listed.append(name if name == noun_of(type) else f"{name} ({_range_of(type)})")
        voice = voice.binding(attribute.name, Local(f"its {name}"))
    names = [code(text(face.name)) for face in piece.faces]
    shown = e.series(names) if len(names) <= 4 else f"{names[0]}, {names[1]} and so on to {names[-1]}"
    first = f"{piece.faces[0].copies} for each {e.series(listed)}: {shown}."
    return " ".join(filter(None, [first, prose(row.doc), *derived]))


def _range_of(type: t.Type) -> str:
    match type:
        case t.Maybe(inner):
            return f"{_range_of(inner)}, or none"
        case t.Number(low, high) if type != t.NUMBER:
            return f"{low} to {high}"
        case t.List(is_shape=True):
            return "a shape"
        case t.Bag(item):
            return f"how many of each {noun_of(item)}"
        case t.List(item):
            return f"a list of {e.plural(noun_of(item))}"
    return "yes or no" if type is t.TRUTH else e.a(noun_of(type))


def _board(facts: Facts, board: Domain) -> Iterator[Block]:
    noun, names = e.spoken(board.name), [_labelled(facts, name) for name in board.names]
    many = e.counted(len(names), noun)
    if growth := growth_of(t.Named(board)):
        yield Paragraph(_growing(facts, growth))
        return
    if board.grid:
        yield Paragraph(_outline(board, board.grid))
    elif board.cells:
        yield Paragraph(
            f"A hexagon of {many}, {(board.columns + 1) // 2} to a side. Each has a letter and its row’s number, "
            f"from {names[0]} at the bottom left to {names[-1]} at the top right. Those with one letter run northeast."
        )
    elif board.is_grid:
        shape = "grid" if board.shape is Shape.GRID else "board of hexagons"
        line = (
            f"A {shape}, {board.columns} wide and {board.rows} high. Each {noun} is named by its column’s letter and "
            f"its row’s number, from {names[0]} at the bottom left to {names[-1]} at the top right. North is up. "
        )
        if board.shape is Shape.HEX:
            line += f"Each row lies half {e.a(noun)} to the right of the row below."
        else:
            line += "Neighbours share a side, and straight lines run across, up or diagonally."
        yield Paragraph(line)
    elif board.is_numbered:
        ring = f" After {len(names)} comes 1 again." if board.shape is Shape.RING else ""
        yield Paragraph(f"A {'ring' if ring else 'line'} of {many}, numbered from 1.{ring}")
    elif board.between:
        yield Paragraph(f"Each {noun} joins its ends, two {e.plural(e.spoken(board.between.name))}, both ways.")
    rows = facts.rules.rows[board.name]
    notes = [
        (prose(rows[name].doc) if name in rows else "") + _row_mark(facts, board.name, name) for name in board.names
    ]
    if board.grid:
        yield from _set_apart(board, [name in rows for name in board.names], notes)
    elif board.attributes or any(notes) or board.shape is Shape.GRAPH:
        joins = [
            e.series(names[other] for other in links) if links else "" for links in board.links or [()] * len(names)
        ]
        header = ["Name", *(e.capital(e.spoken(name)) for name in board.attributes), "Next to", "Notes"]
        yield from table(
            header, [[names[at], *_attributes(board, at), joins[at], notes[at]] for at in range(len(names))]
        )
    elif not board.is_grid and not board.is_numbered:
        ring = " The last is next to the first." if board.shape is Shape.RING else ""
        yield Paragraph(f"In order: {e.series(names)}.{ring}")


def _growing(facts: Facts, growth: Growth) -> str:
    noun, zone = e.spoken(growth.board.name), facts.program.stores[growth.around]
    piece = noun_of(item_of(zone.type) or zone.type)
    return (
        f"The table is an endless pattern of {'hexagons' if growth.board.is_hex else 'squares'}, each of them "
        f"{e.a(noun)}. At first just one is in play, at column 0 and row 0. Whenever {e.a(piece)} is "
        f"laid, those that share a side with it come into play, and each takes the lowest free number. North is up."
    )


def _outline(board: Domain, grid: Domain) -> str:
    part, cell = "corner" if board.shape is Shape.GRAPH else "edge", e.spoken(grid.name)
    return (
        f"The {len(board.names)} {part}s of the {e.plural(cell)}. One that several share is named after just one of "
        f"them, like {code(text(board.names[len(board.names) // 2]))}."
    )


def _set_apart(board: Domain, has_row: Sequence[bool], notes: Sequence[str]) -> Iterator[Block]:
    """The corners or edges that have a row of their own, and one line for all the others."""
    lines = [[code(text(name)), *_attributes(board, at), notes[at]] for at, name in enumerate(board.names)]
    usual = next((line[1:] for line, own in zip(lines, has_row, strict=True) if not own), None)
    apart = [line for line in lines if line[1:] != usual]
    if apart or board.attributes:
        header = ["Name", *(e.capital(e.spoken(name)) for name in board.attributes), "Notes"]
        yield from table(header, [*apart, ["Any other", *usual]] if usual else apart)


def _whose(facts: Facts, store: Store, name: str) -> str:
    first, *others = [f"each {noun_of(owner.type)}" for owner in store.owners] or [""]
    words = first if is_whole_place(facts, store) else e.owned(first, name) if first else name
    return e.capital(" at ".join([words, *others])) + facts.change_mark(facts.rules.components[store.name])


def _zone(facts: Facts, zone: Zone) -> Sequence[str]:
    nouns = [e.spoken(each.name) for each in zone.holds.types]
    holds = _ZONE_KINDS[zone.kind].format(one=e.series(nouns, "or"), many=e.series(map(e.plural, nouns)))
    sight = _viewers(facts, zone)
    if zone.top_shown:
        sight = "everybody sees the top one" + ("" if sight == "nobody" else f"; {sight} may see the rest")
    if zone.count_hidden:
        sight += "; nobody else may count them" if sight != "nobody" else ", and nobody may count them"
    return [_whose(facts, zone, ("" if zone.owners else "the ") + label(zone)), holds, sight, prose(zone.doc)]


def _viewers(facts: Facts, zone: Zone) -> str:
    everybody = frozenset(range(len(facts.program.players.names)))
    if zone.viewers is None or all(seats == everybody for seats in zone.viewers):
        return "everybody"

    def named(seats: frozenset[int]) -> str:
        return e.series(f"player {seat + 1}" for seat in sorted(seats)) if seats else "nobody"

    if len(set(zone.viewers)) == 1:
        return named(zone.viewers[0])
    by_owner = zone.viewers[:: len(zone.viewers) // len(everybody)]
    if all(seats == {owner} for owner, seats in enumerate(by_owner)):
        return "only its owner"
    if all(seats == everybody - {owner} for owner, seats in enumerate(by_owner)):
        return "everybody but its owner"
    return "; ".join(f"player {owner + 1}’s: {named(seats)}" for owner, seats in enumerate(by_owner))


def _variable(facts: Facts, variable: Variable) -> Sequence[str]:
    start = "empty" if variable.initial == () else said(variable.type, variable.initial)
    node = facts.rules.components[variable.name]
    marks = Voice(facts).option_marks(node)
    return [
        _whose(facts, variable, defined(label(variable))),
        _range_of(variable.type),
        start + marks,
        prose(variable.doc),
    ]

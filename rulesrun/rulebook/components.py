"""The pieces, boards, zones and variables of a game."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from rulesrun.rulebook import phrasing as e
from rulesrun.rulebook.document import (
    Block,
    Heading,
    Item,
    Paragraph,
    Table,
    code,
    defined,
    link,
    listing,
    mark,
    paragraphs,
    prose,
    table,
    text,
)
from rulesrun.rulebook.facts import Facts, item_of
from rulesrun.rulebook.names import each_of, shown
from rulesrun.rulebook.phrasing import tr, trc
from rulesrun.rulebook.voice import Voice
from rulesrun_dsl import syntax as s
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.domains import Domain, Shape
from rulesrun_dsl.model.pieces import PieceType
from rulesrun_dsl.model.stores import Store, Variable, Zone, ZoneKind, growth_of
from rulesrun_dsl.wording import marked

_ZONE_KINDS = {
    ZoneKind.BAG: marked("{many}, in no order"),
    ZoneKind.PILE: marked("a pile of {many}"),
    ZoneKind.ROW: marked("a row of {many}"),
    ZoneKind.SLOT: marked("one {one}"),
}
# A longer table would stand between the reader and the rules, so it goes to the back.
_MOST_ROWS = 16


def components(facts: Facts) -> tuple[list[Block], list[Block]]:
    """The section, and that of the long lists."""
    program, lists = facts.program, list[Block]()
    blocks: list[Block] = [Heading(2, tr("Components"), "components")]
    for name, node in facts.rules.components.items():
        if declared := program.piece_types.get(name) or program.domains.get(name):
            title = e.capital(e.plural(facts.noun(t.of_declared(declared))))
            if isinstance(declared, PieceType):
                title += f" ({sum(face.copies for face in declared.faces)})"
            blocks += [Heading(3, title + facts.change_mark(node)), *paragraphs(declared.doc)]
            for block in _piece(facts, declared) if isinstance(declared, PieceType) else _board(facts, declared):
                if isinstance(block, Table) and len(block.rows) > _MOST_ROWS:
                    lists += [Heading(3, title, f"list-{name}"), block]
                    block = Paragraph(tr("See {lists}.", lists=link(f"list-{name}", tr("the lists at the back"))))
                blocks.append(block)
    blocks += _stores(facts, [program.stores[name] for name in facts.rules.components if name in program.stores])
    return blocks, [Heading(2, tr("Lists of components"), "lists"), *lists] if lists else []


def _stores(facts: Facts, stores: Sequence[Store]) -> Iterator[Block]:
    if zones := [store for store in stores if isinstance(store, Zone)]:
        yield Heading(3, tr("Where pieces lie, and who sees them"))
        yield from table(
            [tr("Where"), tr("Holds"), tr("Who may look"), tr("Notes")], [_zone(facts, zone) for zone in zones]
        )
    if facts.program.piece_types:
        yield Paragraph(
            tr("Every piece starts in the box. Nobody looks into the box, but anybody may count what is there.")
        )
    if variables := [store for store in stores if isinstance(store, Variable)]:
        yield Heading(3, tr("What to keep track of"), "tracked")
        yield Paragraph(tr("Note these on paper or with counters, where everybody can see them."))
        yield from listing([_variable(facts, each) for each in variables])


def _row_mark(facts: Facts, owner: str, name: str) -> str:
    """For a face or place that a setting changed, or a variant changed apart from the rest."""
    if any(key.partition(".")[0] == name and "." in key for key in facts.checked.recipe.settings):
        return mark(tr("changed by a setting"))
    row = facts.rules.rows[owner].get(name)
    is_apart = row is not None and facts.origin(row) is not facts.origin(facts.rules.components[owner])
    return facts.change_mark(row) if row and is_apart else ""


def _labelled(facts: Facts, name: str) -> str:
    """With its name in the rules, where the label does not give that away."""
    words = facts.word("thing", name)
    return words if facts.is_translated or words.lower() == e.spoken(name) else f"{words} ({code(text(name))})"


def _piece(facts: Facts, piece: PieceType) -> Iterator[Block]:
    rows, faces = facts.rules.rows[piece.name].values(), [face for face in piece.faces if face.copies]
    is_marked = any(_row_mark(facts, piece.name, face.name) for face in faces)
    every = next((row for row in rows if isinstance(row, s.EveryFace)), None)
    declared = facts.rules.components[piece.name]
    is_derived = isinstance(declared, s.Piece) and any(
        each.default and not each.changing for each in declared.attributes or ()
    )
    if every and len(rows) == 1 and len({face.copies for face in piece.faces}) == 1 and not (is_marked or is_derived):
        yield Paragraph(e.sentences(_of_each(facts, piece), facts.doc(every)))
    elif piece.attributes or is_marked or any(face.doc for face in faces):
        yield from piece_table(facts, piece)
    elif len(faces) > 1 or (faces and e.spoken(faces[0].name) != e.spoken(piece.name)):
        lines = []
        for copies, run in groupby(faces, lambda face: face.copies):
            names = [_labelled(facts, face.name) for face in run]
            message = marked("{copies} each of {faces}.") if names[1:] else marked("{copies} of {faces}.")
            lines.append(tr(message, copies=copies, faces=e.series(names)))
        yield Paragraph(e.sentences(*lines))
    elif not piece.changing:
        yield Paragraph(tr("They are all alike."))
    for part in piece.changing:
        yield Paragraph(
            tr(
                "Each can be turned to show its {side} ({range}). Unless a rule says otherwise, it starts by showing "
                "{start}.",
                side=defined(facts.word("", part.name)),
                range=_range_of(facts, part.type),
                start=facts.said(part.type, part.start),
            )
        )


def piece_table(facts: Facts, piece: PieceType) -> list[Block]:
    header = [tr("Name"), tr("Copies"), *(facts.title("", name) for name in piece.attributes), tr("Notes")]
    rows = [
        [
            _labelled(facts, face.name) + _row_mark(facts, piece.name, face.name),
            str(face.copies),
            *_attributes(facts, piece, index),
            prose(face.doc),
        ]
        for index, face in enumerate(piece.faces)
        if face.copies
    ]
    return table(header, rows)


def _attributes(facts: Facts, owner: PieceType | Domain, index: int) -> list[str]:
    values = ((each.type, each.values[index]) for each in owner.attributes.values())
    return [
        "–" if value is None or (item_of(type) and not value) else facts.said(type, value) for type, value in values
    ]


def _of_each(facts: Facts, piece: PieceType) -> str:
    parts = []
    for name, attribute in piece.attributes.items():
        if attribute.type == facts.index.player:
            parts.append(facts.noun(attribute.type))
        else:
            values = [facts.said(attribute.type, value) for value in dict.fromkeys(attribute.values)]
            is_range = isinstance(attribute.type, t.Number) and len(values) > 4
            span = tr("{low} to {high}", low=values[0], high=values[-1]) if is_range else e.series(values)
            parts.append(f"{Voice(facts).noun_for(s.Name(name), attribute.type)} ({span})")
    return tr("{copies} for each {attributes}.", copies=piece.faces[0].copies, attributes=e.series(parts))


def _range_of(facts: Facts, type: t.Type) -> str:
    match type:
        case t.Maybe(inner):
            return tr("{values}, or none", values=_range_of(facts, inner))
        case t.Number(low, high) if type != t.NUMBER:
            return tr("{low} to {high}", low=low, high=high)
        case t.Bag(item):
            return tr("how many of each {noun}", noun=facts.noun(item))
        case t.List(item) if not type.is_shape:
            return tr("a list of {things}", things=e.plural(facts.noun(item)))
    return tr("yes or no") if type is t.TRUTH else e.a(facts.noun(type))


def _layout(facts: Facts, board: Domain) -> str:
    noun = facts.noun(t.Named(board))
    many, first, last = e.counted(len(board.names), noun), code(text(board.names[0])), code(text(board.names[-1]))
    if growth := growth_of(t.Named(board)):
        zone = facts.program.stores[growth.around]
        return tr(
            "The table is an endless pattern of {cells}, each of them {noun:a}. At first just one is in play. "
            "Whenever {piece:a} is laid, those that share a side with it come into play. North is up.",
            cells=tr("hexagons") if growth.board.is_hex else tr("squares"),
            noun=noun,
            piece=facts.noun(item_of(zone.type) or zone.type),
        )
    if board.grid:
        message = marked(
            "The {count} corners of the {cells}. One that several share is named after just one, like {name}."
        )
        if board.shape is not Shape.GRAPH:
            message = marked(
                "The {count} edges of the {cells}. One that two share is named after just one, like {name}."
            )
        cells, name = e.plural(facts.noun(t.Named(board.grid))), code(text(board.names[len(board.names) // 2]))
        return tr(message, count=len(board.names), cells=cells, name=name)
    if board.is_grid:
        if board.cells:
            shape = tr("A hexagon of {cells}, {side} to a side.", cells=many, side=(board.columns + 1) // 2)
        elif board.shape is Shape.HEX:
            message = marked(
                "A board of hexagons, {columns} wide and {rows} high. Each row lies half a cell to the right of the "
                "one below."
            )
            shape = tr(message, columns=board.columns, rows=board.rows)
        else:
            message = marked(
                "A grid, {columns} wide and {rows} high. Neighbours share a side, and straight lines run across, up "
                "or diagonally."
            )
            shape = tr(message, columns=board.columns, rows=board.rows)
        message = marked(
            "Each has a letter and its row's number, from {first} at the bottom left to {last} at the top right. "
            "North is up."
        )
        return e.sentences(shape, tr(message, first=first, last=last))
    if board.is_numbered and board.shape is Shape.RING:
        return tr(
            "A ring of {places}, numbered from 1. After {last} comes 1 again.", places=many, last=len(board.names)
        )
    if board.is_numbered:
        return tr("A line of {places}, numbered from 1.", places=many)
    if board.between:
        return tr(
            "Each {noun} joins two {places}, both ways.", noun=noun, places=e.plural(facts.noun(t.Named(board.between)))
        )
    return tr("The last is next to the first.") if board.shape is Shape.RING else ""


def _board(facts: Facts, board: Domain) -> Iterator[Block]:
    if layout := _layout(facts, board):
        yield Paragraph(layout)
    if growth_of(t.Named(board)):
        return
    rows, names = facts.rules.rows[board.name], [_labelled(facts, name) for name in board.names]
    notes = [
        (facts.doc(rows[name]) if name in rows else "") + _row_mark(facts, board.name, name) for name in board.names
    ]
    if board.attributes or any(notes) or (board.shape is Shape.GRAPH and not board.grid):
        links = board.links if board.links and not board.grid and not board.between else [()] * len(names)
        joins = [e.series(names[other] for other in each) if each else "" for each in links]
        lines = [[names[at], *_attributes(facts, board, at), joins[at], notes[at]] for at in range(len(names))]
        # Of corners and edges, only those with a row of their own are listed.
        usual = next(
            (line[1:] for name, line in zip(board.names, lines, strict=True) if board.grid and name not in rows), None
        )
        lines = [*(line for line in lines if line[1:] != usual), [tr("Any other"), *usual]] if usual else lines
        yield from table(
            [tr("Name"), *(facts.title("", name) for name in board.attributes), tr("Next to"), tr("Notes")], lines
        )
    elif not (board.is_grid or board.is_numbered or board.grid):
        yield Paragraph(tr("In order: {places}.", places=e.series(names)))


def _whose(facts: Facts, store: Store) -> str:
    words = each_of(facts, store) if store.owners else e.the(shown(facts, store))
    return e.capital(words) + facts.change_mark(facts.rules.components[store.name])


def _zone(facts: Facts, zone: Zone) -> Sequence[str]:
    nouns = [facts.word("piece", each.name) for each in zone.holds.types]
    holds = tr(_ZONE_KINDS[zone.kind], one=e.series(nouns, "or"), many=e.series(map(e.plural, nouns)))
    sight = [_viewers(facts, zone)]
    sight += [tr("but everybody sees the top one")] if zone.top_shown else []
    sight += [tr("and only those who may look may count")] if zone.count_hidden else []
    return [_whose(facts, zone), holds, ", ".join(sight), prose(zone.doc)]


def _viewers(facts: Facts, zone: Zone) -> str:
    everybody = frozenset(range(len(facts.program.players.names)))
    if zone.viewers is None or all(seats == everybody for seats in zone.viewers):
        return trc("rulebook", "everybody")

    def named(seats: frozenset[int]) -> str:
        return (
            e.series(facts.said(facts.index.player, seat) for seat in sorted(seats))
            if seats
            else trc("rulebook", "nobody")
        )

    if len(set(zone.viewers)) == 1:
        return named(zone.viewers[0])
    by_owner = zone.viewers[:: len(zone.viewers) // len(everybody)]
    if all(seats == {owner} for owner, seats in enumerate(by_owner)):
        return tr("only its owner")
    if all(seats == everybody - {owner} for owner, seats in enumerate(by_owner)):
        return tr("everybody but its owner")
    return "; ".join(
        tr("that of {owner}: {viewers}", owner=named(frozenset({owner})), viewers=named(seats))
        for owner, seats in enumerate(by_owner)
    )


def _variable(facts: Facts, variable: Variable) -> Item:
    node = facts.rules.components[variable.name]
    start = facts.said(variable.type, variable.initial) + Voice(facts).option_marks(node)
    line = tr(
        "{name}: {range}; at first {start}.",
        name=_whose(facts, variable),
        range=_range_of(facts, variable.type),
        start=start,
    )
    return Item(e.sentences(line, facts.doc(node)), anchor=f"tracked-{variable.name}")

"""Lay the whole table, as one seat sees it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from rulesrun.presentation.boards import Boards, base_of, board_stood_on
from rulesrun.presentation.contents import PLAYER, Address, Source
from rulesrun.presentation.ink import Ink, joined
from rulesrun.presentation.look import DRAWN, TIGHT, Form
from rulesrun.presentation.sentences import tr_ink
from rulesrun.presentation.sight import Sight
from rulesrun.presentation.table import Board, Loose, Player, Players, Section, Table
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.display import SCORE
from rulesrun_dsl.model.stores import Variable

_HEADER = "header"


def table_of(sight: Sight, *, tight: bool = False, in_full: bool = False) -> Table:
    """`tight` prefers short names. `in_full` has also what `display` hides or only counts."""
    look, form = sight.look, TIGHT if tight else DRAWN
    sources = list(_sources(sight, form, in_full))
    header = [source for source in sources if source.item.group == _HEADER]
    return Table(
        look.title,
        _phase(sight),
        tr_ink("game over") if sight.to_move is None else tr_ink("move {number}", number=sight.decisions + 1),
        tuple(source.content() for source in header),
        tuple(_sections(sight, [source for source in sources if source.item.group != _HEADER], form, in_full)),
    )


def _phase(sight: Sight) -> Ink:
    look = sight.look
    counts = {name: sight.times_begun(name) for name in look.numbered_phases}
    numbered = [look.numbered(name, count) for name, count in counts.items() if count]
    present = look.heading("phase", sight.phase) if sight.phase and sight.phase not in counts else ""
    return joined([*numbered, present], " · ")


def _sources(sight: Sight, form: Form, in_full: bool) -> Iterator[Source]:
    program, marks = sight.game.program, _marks(sight)
    found = [
        Source(sight, name, store, tuple(t.bare_name(each.type) for each in store.owners), form, in_full, marks)
        for name, store in program.stores.items()
        if not (isinstance(store, Variable) and store.own)
    ]
    notes = sorted(sight.look.display.notes.items(), key=lambda note: note[0] == SCORE)
    found += [
        Source(sight, name, None, (owner,) if owner else (), form, in_full)
        for name, owner in notes
        if name != SCORE or program.scoring.lines
    ]
    return (source for source in found if in_full or source.get("hide") is not True)


def _marks(sight: Sight) -> frozenset[Address]:
    events = sight.latest(1) if sight.decisions else []
    changes = (event for event in events if event.kind in ("moved", "set", "turned", "rolled"))
    return frozenset((zone.name, zone.owners) for each in changes for zone in (each.source, each.target) if zone)


def _sections(sight: Sight, sources: Sequence[Source], form: Form, in_full: bool) -> Iterator[Section]:
    """Boards first, then what belongs to the game, then the players; `order` moves any of them to the front."""
    display, domains = sight.look.display, sight.game.program.domains
    owned: dict[str, list[Source]] = {}
    pawns: dict[str, list[Source]] = {}
    for source in sources:
        if source.owners:
            owned.setdefault(source.owners[-1], []).append(source)
        if board := board_stood_on(source):
            pawns.setdefault(board.name, []).append(source)
    owned = {name: _ordered(own, display.get("board", name, "order")) for name, own in owned.items()}
    described = [name for name, each in domains.items() if in_full and each.is_board and each.attributes]
    layers: dict[str, list[str]] = {}
    for name in dict.fromkeys([*owned, *pawns, *described]):
        if name != PLAYER and (in_full or not display.get("board", name, "hide")):
            base = base_of(domains[name], display).name if name in domains else name
            layers.setdefault(base, []).extend([name] if base != name else [])
    boards = Boards(sight, form, in_full, owned, pawns)
    order = display.get("game", "game", "order") or ()
    loose = _ordered([source for source in sources if not source.owners], order)
    names = [*layers, *dict.fromkeys(source.name for source in loose), PLAYER]
    names.sort(key=lambda each: order.index(each) if each in order else len(order))
    for is_loose, run in groupby(names, lambda name: name != PLAYER and name not in layers):
        if is_loose:
            yield Loose(tuple(source.content() for name in run for source in loose if source.name == name))
        else:
            sections = (
                _players(sight, owned, in_full) if each == PLAYER else boards.board(each, layers[each]) for each in run
            )
            yield from (each for each in sections if not isinstance(each, Board) or each.places or each.left_out)


def _players(sight: Sight, owned: Mapping[str, Sequence[Source]], in_full: bool) -> Players:
    look, program = sight.look, sight.game.program
    is_hidden = bool(look.display.get("board", PLAYER, "hide")) and not in_full
    sources = () if is_hidden else owned.get(PLAYER, ())
    stands_on_a_grid = any((board := board_stood_on(source)) and board.has_directions for source in sources)
    has_tokens = stands_on_a_grid or any(map(look.is_token, program.piece_types.values()))
    players = (
        Player(
            seat,
            look.player(seat),
            look.player_colour(seat),
            look.token(seat) if has_tokens else Ink(),
            tuple(source.content((name,)) for source in sources),
            seat == sight.to_move,
            seat == sight.seat,
        )
        for seat, name in enumerate(program.players.names)
    )
    return Players(tuple(source.item for source in sources), tuple(players), is_hidden)


def _ordered(sources: list[Source], order: Sequence[str] | None) -> list[Source]:
    names = order or ()
    return sorted(sources, key=lambda source: names.index(source.name) if source.name in names else len(names))

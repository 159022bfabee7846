"""Instructions to move, deal, turn and show pieces."""

from __future__ import annotations

from rulesrun.rulebook import phrasing as e
from rulesrun.rulebook.facts import item_of, noun_of
from rulesrun.rulebook.groups import group, matching, one_of, such_that
from rulesrun.rulebook.instructions import instructs
from rulesrun.rulebook.names import each, piece_in, store_in, where, whose_piece
from rulesrun.rulebook.values import counted_in, quantity
from rulesrun.rulebook.voice import Voice
from rulesrun_dsl import syntax as s
from rulesrun_dsl.model.stores import Zone, ZoneKind


def _kind(voice: Voice, node: s.Node) -> ZoneKind:
    """The box, like a zone that a step is given, counts as a bag."""
    store = store_in(voice, node.owner if isinstance(node, s.Index) else node)
    return store.kind if isinstance(store, Zone) else ZoneKind.BAG


def _to(voice: Voice, node: s.Destination) -> str:
    part = {ZoneKind.PILE: "the bottom of " if node.bottom else "the top of ", ZoneKind.ROW: "the end of "}
    return f"to {part.get(_kind(voice, node.zone), 'the bottom of ' * bool(node.bottom))}{where(voice, node.zone)}"


def _from(voice: Voice, sources: tuple[s.Node, ...]) -> str:
    return f"from {e.series(where(voice, source) for source in sources)}"


def _held(voice: Voice, *zones: s.Node) -> str:
    types = (voice.facts.type_of(zone) for zone in zones)
    return next((noun_of(item_of(type) or type) for type in types if type), "piece")


def _which(voice: Voice, which: s.Node) -> tuple[str, str]:
    """The noun for the pieces that a filter lets through, and what follows it."""
    if whose := whose_piece(voice, which):
        return whose
    found = matching(voice, which, which)
    return found.noun, found.plural_tail.removeprefix(group(voice, which).plural_tail)


@instructs(s.MovePieces)
def _move_pieces(voice: Voice, node: s.MovePieces) -> str:
    way = f"{_from(voice, node.sources)} {_to(voice, node.destination)}"
    match node.pieces:
        case s.Binary(amount, "of", pieces) if found := counted_in(voice, amount):
            line = f"move {piece_in(voice, pieces)} {way}: one for each {found.one}, all at once"
        case s.ListOf((_, _, *_) as items) if _kind(voice, node.destination.zone) is ZoneKind.PILE:
            is_ordered = not any(isinstance(item, s.Binary) and item.operator == "of" for item in items)
            order = ", in that order" if node.destination.bottom else ", so that the first of them is uppermost"
            line = f"move {voice.operand(node.pieces)} {way}{order * is_ordered}"
        case _:
            line = f"move {piece_in(voice, node.pieces)} {way}"
    return line + (", or as many as there are" if node.up_to else "")


@instructs(s.MoveMatching)
def _move_matching(voice: Voice, node: s.MoveMatching) -> str:
    noun, tail = _which(voice, node.filter)
    pieces = f"all the {e.plural(noun)}{tail}"
    sources = _from(voice, node.sources) if node.sources else "in the game"
    return f"move {pieces} {sources} {_to(voice, node.destination)}"


@instructs(s.MoveZones)
def _move_zones(voice: Voice, node: s.MoveZones) -> str:
    def contents(source: s.Node) -> str:
        if isinstance(source, s.Index) and not voice.facts.is_personal(source):
            return voice.value(source)
        words = each(voice, source, "every") if isinstance(source, s.Each) else voice.operand(source)
        held = _held(voice, source, node.destination.zone)
        if _kind(voice, source) is ZoneKind.SLOT:
            return words if held in words else f"any {held} {e.inside(words)}"
        if e.plural(held) in words:
            return f"all of {words}"
        return f"{'everything' if held == 'piece' else f'all the {e.plural(held)}'} {e.inside(words)}"

    return f"move {e.series(map(contents, node.sources))} {_to(voice, node.destination)}"


def _dealing(voice: Voice, node: s.Deal | s.DealAll, pieces: str) -> str:
    how = {
        ZoneKind.BAG: "at random from",
        ZoneKind.PILE: "from the top of",
        ZoneKind.ROW: "from the start of",
        ZoneKind.SLOT: "from",
    }
    line = f"deal {pieces} {how[_kind(voice, node.source)]} {where(voice, node.source)} {_to(voice, node.destination)}"
    if isinstance(node, s.DealAll) and isinstance(node.destination.zone, s.Each):
        line += ", one at a time"
    return line + (f", starting with {voice.operand(node.starting)}" if node.starting else "")


@instructs(s.Deal)
def _deal(voice: Voice, node: s.Deal) -> str:
    amount, noun, tail = node.amount, _held(voice, node.source, node.destination.zone), ""
    if isinstance(amount, s.Binary) and amount.operator == "of":
        noun, tail = _which(voice, amount.right)
        amount = amount.left
    line = _dealing(voice, node, quantity(voice, amount, noun) + tail)
    return line + (", if there is one" if voice.known(amount) == 1 else ", or as many as there are") * bool(node.up_to)


@instructs(s.DealAll)
def _deal_all(voice: Voice, node: s.DealAll) -> str:
    noun, tail = _which(voice, node.filter) if node.filter else (_held(voice, node.source, node.destination.zone), "")
    return _dealing(voice, node, f"all the {e.plural(noun)}{tail}")


def _selected(voice: Voice, node: s.Node) -> str:
    """A whole zone, one position of a row, or some pieces in a zone."""
    if isinstance(node, s.Binary) and node.operator == "in":
        return f"{voice.operand(node.left)} {e.inside(where(voice, node.right))}"
    words, held = voice.operand(node), _held(voice, node)
    if not voice.facts.is_zone(node) or held in words or e.plural(held) in words:
        return words
    return f"the {held if _kind(voice, node) == 'slot' else e.plural(held)} {e.inside(words)}"


@instructs(s.Shuffle)
def _shuffle(voice: Voice, node: s.Shuffle) -> str:
    return f"shuffle {where(voice, node.zone)}"


@instructs(s.Roll)
def _roll(voice: Voice, node: s.Roll) -> str:
    return f"roll {_selected(voice, node.pieces)}"


@instructs(s.SetState)
def _set_state(voice: Voice, node: s.SetState) -> str:
    value, name = voice.value(node.value), e.spoken(node.name.text)
    shown = e.owned(value, name) if voice.facts.type_of(node.value) == voice.facts.index.player else None
    return f"turn {_selected(voice, node.pieces)} so that " + (f"{shown} shows" if shown else f"“{name}” is {value}")


@instructs(s.Swap)
def _swap(voice: Voice, node: s.Swap) -> str:
    return f"swap what is in {where(voice, node.first)} with what is in {where(voice, node.second)}"


@instructs(s.Rotate)
def _rotate(voice: Voice, node: s.Rotate) -> str:
    store = store_in(voice, node.zone)
    unit = "seat" if store and store.owners[0].is_player else "place"
    known = voice.known(node.distance)
    distance = f"{quantity(voice, node.distance, unit)} onward"
    if isinstance(known, int) and known < 0:
        distance = f"{e.counted(-known, unit)} back{voice.option_marks(node.distance)}"
    return f"pass {voice.value(node.zone)} {distance}, all at once"


@instructs(s.Show)
def _show(voice: Voice, node: s.Show) -> str:
    audience = voice.operand(node.audience) if node.audience else "everybody"
    if audience == e.YOU:
        return f"look at {_selected(voice, node.shown)}"
    if voice.facts.category(node.shown) == "local" and not node.audience:
        return f"reveal {voice.value(node.shown)} to everybody"
    return f"show {_selected(voice, node.shown)} to {audience}"


@instructs(s.ShowNone)
def _show_none(voice: Voice, node: s.ShowNone) -> str:
    inner, found, item = one_of(voice, node.name, group(voice, node.zone))
    return f"tell everyone that there is no {such_that(inner, found, item, node.condition).one}"


@instructs(s.PointOut)
def _point_out(voice: Voice, node: s.PointOut) -> str:
    inner, found, item = one_of(voice, node.name, group(voice, node.zone))
    return f"point out, for all to see, every {such_that(inner, found, item, node.condition).one}"

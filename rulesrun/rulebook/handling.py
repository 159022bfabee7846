"""Instructions to move, deal, turn and show pieces."""

from __future__ import annotations

from rulesrun.rulebook import phrasing as e
from rulesrun.rulebook.facts import item_of
from rulesrun.rulebook.groups import Group, going_through, is_some_piece, matching, of_noun
from rulesrun.rulebook.instructions import instructs
from rulesrun.rulebook.names import holder, piece_in, store_in, where
from rulesrun.rulebook.phrasing import tr, trn
from rulesrun.rulebook.values import quantity
from rulesrun.rulebook.voice import NotPlain, Voice
from rulesrun_dsl import syntax as s
from rulesrun_dsl.model.stores import Zone, ZoneKind
from rulesrun_dsl.wording import marked

_DEALS = {
    ZoneKind.BAG: marked("Deal {pieces} at random from {source} to {destination}."),
    ZoneKind.PILE: marked("Deal {pieces} from the top of {source} to {destination}."),
    ZoneKind.ROW: marked("Deal {pieces} from the start of {source} to {destination}."),
    ZoneKind.SLOT: marked("Deal {pieces} from {source} to {destination}."),
}


def _kind(voice: Voice, node: s.Node) -> ZoneKind:
    """The box, like a zone that a step is given, counts as a bag."""
    store = store_in(voice, node.owner if isinstance(node, s.Index) else node)
    return store.kind if isinstance(store, Zone) else ZoneKind.BAG


def _to(voice: Voice, node: s.Destination) -> str:
    zone = where(voice, node.zone)
    if node.bottom:
        return tr("the bottom of {zone}", zone=zone)
    if _kind(voice, node.zone) is ZoneKind.PILE:
        return tr("the top of {zone}", zone=zone)
    return tr("the end of {zone}", zone=zone) if _kind(voice, node.zone) is ZoneKind.ROW else zone


def _held(voice: Voice, *zones: s.Node) -> Group:
    type = next(filter(None, map(voice.facts.type_of, zones)), None)
    return of_noun(voice.facts.noun(item_of(type) or type) if type else e.trc("rulebook", "piece"))


def _all(things: Group) -> str:
    return e.Many(tr("all the {things}", things=things.many))


def _moving(voice: Voice, pieces: str, sources: tuple[s.Node, ...], to: s.Destination) -> str:
    source = e.series(where(voice, each) for each in sources)
    if holder(voice, to.zone) == e.you():
        return tr("Take {pieces} from {source}.", pieces=pieces, source=source)
    return tr("Move {pieces} from {source} to {destination}.", pieces=pieces, source=source, destination=_to(voice, to))


def _or_fewer(up_to: str | None) -> str:
    return tr("If there are too few, take what there is.") if up_to else ""


@instructs(s.MovePieces)
def _move_pieces(voice: Voice, node: s.MovePieces) -> str:
    line = _moving(voice, piece_in(voice, node.pieces), node.sources, node.destination)
    is_list = isinstance(node.pieces, s.ListOf) and len(node.pieces.items) > 1
    is_ordered = is_list and _kind(voice, node.destination.zone) is ZoneKind.PILE
    return e.sentences(line, tr("The first lies above the others.") if is_ordered else "", _or_fewer(node.up_to))


@instructs(s.Spend)
def _spend(voice: Voice, node: s.Spend) -> str:
    pieces, is_own = voice.value(node.pieces), holder(voice, node.source) == e.you()
    if node.destination is None:
        return tr("Spend {amount} from {source}.", amount=pieces, source=voice.operand(node.source))
    destination = _to(voice, node.destination)
    if is_own:
        return tr("Spend {pieces} (to {destination}).", pieces=pieces, destination=destination)
    source = where(voice, node.source)
    return tr("Spend {pieces} from {source} (to {destination}).", pieces=pieces, source=source, destination=destination)


@instructs(s.MoveMatching)
def _move_matching(voice: Voice, node: s.MoveMatching) -> str:
    if is_some_piece(voice, node.filter):
        pieces = tr("all of {piece}", piece=voice.operand(node.filter))
    else:
        pieces = _all(matching(voice, node.filter))
    if node.sources:
        return _moving(voice, pieces, node.sources, node.destination)
    return tr("Move {pieces} to {destination}.", pieces=pieces, destination=_to(voice, node.destination))


def _contents(voice: Voice, node: s.Node, *beside: s.Node) -> str:
    """A whole zone, one position of a row, or some pieces in a zone."""
    if isinstance(node, s.Binary) and node.operator == "in":
        return tr("{things} in {zone}", things=voice.operand(node.left), zone=where(voice, node.right))
    words, held = voice.operand(node), _held(voice, node, *beside)
    if not voice.facts.is_zone(node) or held.one in words or held.many in words:
        return words
    things = e.the(held.one) if _kind(voice, node) is ZoneKind.SLOT else _all(held)
    return tr("{things} in {zone}", things=things, zone=words)


@instructs(s.MoveZones)
def _move_zones(voice: Voice, node: s.MoveZones) -> str:
    pieces = e.series(_contents(voice, source, node.destination.zone) for source in node.sources)
    return tr("Move {pieces} to {destination}.", pieces=pieces, destination=_to(voice, node.destination))


def _dealing(voice: Voice, node: s.Deal | s.DealAll, pieces: str) -> str:
    source, destination = where(voice, node.source), _to(voice, node.destination)
    line = tr(_DEALS[_kind(voice, node.source)], pieces=pieces, source=source, destination=destination)
    if node.starting:
        return e.sentences(
            line, tr("Go round one at a time, starting with {first}.", first=voice.operand(node.starting))
        )
    return line


@instructs(s.Deal)
def _deal(voice: Voice, node: s.Deal) -> str:
    if isinstance(node.amount, s.Binary) and node.amount.operator == "of":
        pieces = voice.value(node.amount)
    else:
        pieces = quantity(voice, node.amount, _held(voice, node.source, node.destination.zone))
    return e.sentences(_dealing(voice, node, pieces), _or_fewer(node.up_to))


@instructs(s.DealAll)
def _deal_all(voice: Voice, node: s.DealAll) -> str:
    things = matching(voice, node.filter) if node.filter else _held(voice, node.source, node.destination.zone)
    return _dealing(voice, node, _all(things))


@instructs(s.Shuffle)
def _shuffle(voice: Voice, node: s.Shuffle) -> str:
    return tr("Shuffle {zone}.", zone=voice.operand(node.zone))


@instructs(s.Roll)
def _roll(voice: Voice, node: s.Roll) -> str:
    return tr("Roll {dice}.", dice=_contents(voice, node.pieces))


@instructs(s.SetState)
def _set_state(voice: Voice, node: s.SetState) -> str:
    pieces, name, value = _contents(voice, node.pieces), voice.facts.word("", node.name.text), voice.value(node.value)
    if voice.facts.type_of(node.value) == voice.facts.index.player:
        return tr("Turn {pieces} to show {side}.", pieces=pieces, side=e.owned(value, name))
    return tr("Turn {pieces} so that “{name}” is {value}.", pieces=pieces, name=name, value=value)


@instructs(s.Swap)
def _swap(voice: Voice, node: s.Swap) -> str:
    first, second = where(voice, node.first), where(voice, node.second)
    return tr("Swap what is in {first} with what is in {second}.", first=first, second=second)


@instructs(s.Rotate)
def _rotate(voice: Voice, node: s.Rotate) -> str:
    known, zones = voice.known(node.distance), voice.value(node.zone)
    if not isinstance(known, int) or voice.option_marks(node.distance):
        raise NotPlain
    if known < 0:
        return trn("Pass {zones} one place back.", "Pass {zones} {count} places back.", -known, zones=zones)
    return trn("Pass {zones} one place onward.", "Pass {zones} {count} places onward.", known, zones=zones)


@instructs(s.Show)
def _show(voice: Voice, node: s.Show) -> str:
    shown = _contents(voice, node.shown)
    if node.audience is None:
        return tr("Show {pieces} to everybody.", pieces=shown)
    if (audience := voice.operand(node.audience)) == e.you():
        return tr("Look at {pieces}.", pieces=shown)
    return tr("Show {pieces} to {players}.", pieces=shown, players=audience)


@instructs(s.ShowNone, s.PointOut)
def _point_out(voice: Voice, node: s.ShowNone | s.PointOut) -> str:
    _, found = going_through(voice, s.ForClause(node.name, node.zone), [s.FilterClause("where", node.condition)])
    if isinstance(node, s.ShowNone):
        return tr("Tell everybody that there is no {piece}.", piece=found.one)
    return tr("Point out, for all to see, every {piece}.", piece=found.one)

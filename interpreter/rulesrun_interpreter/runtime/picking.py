"""Find pieces in a zone, and say what is wrong when they are not there."""

from __future__ import annotations

from rulesrun_dsl.diagnostics import RulesError, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.stores import Zone
from rulesrun_dsl.source import Span
from rulesrun_interpreter.ir.statements import Transfer
from rulesrun_interpreter.runtime.layout import Layout
from rulesrun_interpreter.runtime.raw_events import Site, Subject


def zone_name(layout: Layout, slot: int) -> str:
    zone, index = layout.zone_at(slot)
    owners = zone.owner_names()[index]
    return f"{owners[0]}.{zone.name}{''.join(f'[{place}]' for place in owners[1:])}" if owners else zone.name


def find_pieces(held: list[int], wanted: list[int]) -> list[int]:
    """The first position of each wanted piece that is there."""
    free: dict[int, list[int]] = {piece: [] for piece in wanted}
    for at in reversed(range(len(held))):
        if held[at] in free:
            free[held[at]].append(at)
    return [free[piece].pop() for piece in wanted if free[piece]]


def checked_position(layout: Layout, slot: int, held: list[int], position: int, span: Span) -> int:
    if not 1 <= position <= len(held):
        raise mistake(f"`{zone_name(layout, slot)}` has no position {position}: it holds {len(held)}", span)
    return position - 1


def spelt_pieces(zone: Zone, pieces: list[int]) -> str:
    return t.spell(t.Bag(zone.holds), zone.family.pack(pieces[: zone.family.capacity]))[1:-1]


def shortage(site: Site[Subject], slot: int, wanted: list[int], held: list[int]) -> RulesError:
    zone = site.layout.zone_at(slot)[0]
    has = spelt_pieces(zone, [piece for piece in held if piece in wanted])
    has = f"only {has}" if has else "none"
    hint = "guard it with `spend`, or write `move up to`" if isinstance(site.subject, Transfer) else ""
    title = f"this needs {spelt_pieces(zone, wanted)} from `{zone_name(site.layout, slot)}`, which has {has}"
    return mistake(title, site.span, hint)

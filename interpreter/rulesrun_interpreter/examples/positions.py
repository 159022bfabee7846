"""Arrange the position of an example's `given`. Pieces change places, so that every one is still in the game."""

from __future__ import annotations

from collections import Counter
from typing import Any

from attrs import Factory, define

from rulesrun_dsl import syntax as s
from rulesrun_dsl.diagnostics import Diagnostic, did_you_mean, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import convert, stored
from rulesrun_dsl.model.expressions import Expr, Read, ZoneRead
from rulesrun_dsl.model.stores import Store, Zone
from rulesrun_interpreter.examples.overwriting import Placed, overwritten
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.knowledge.history import Restart
from rulesrun_interpreter.knowledge.memory import blank_memory
from rulesrun_interpreter.knowledge.sight import PUBLIC
from rulesrun_interpreter.play.compiled import CompiledGame
from rulesrun_interpreter.play.state import State
from rulesrun_interpreter.runtime import chance
from rulesrun_interpreter.runtime.layout import Slots


def arranged_start(game: Game, seed: int, given: s.Given, script: chance.Script) -> tuple[State, list[Diagnostic]]:
    """Run the setup, arrange the position, and enter the flow: at its start, at a phase, or at a player's turn.

    The warnings are for what the flow replaces on its way to the first decision.
    """
    unit, layout, build = game.unit, game.layout, game.narrating
    phase = given.phase.text if given.phase else None
    if given.phase and phase not in game.program.phase_docs:
        raise mistake(
            f"there is no phase called `{phase}`",
            given.phase.span,
            did_you_mean(given.phase.text, game.program.phase_docs),
        )
    if (phase, bool(given.player)) not in unit.entries:
        raise mistake("no turns are taken there", given.span, "leave out who is to move")
    state, slots = State(game, build, None), layout.initial[:]
    slots[layout.chance] = seed & chance.MASK
    slots[layout.start[unit.machine.arranging]] = True
    state.run(slots, build.runner(unit.setup), None)
    if slots[layout.start[unit.machine.arranging]]:
        raise mistake("a trigger asks a player, or ends the game, before a position can be given", given.span)
    if given.player:
        player = convert(game.checked.late_values.question(given.player), t.Named(game.program.players))
        slots[layout.start[game.program.own.turn]] = game.function([], player)(slots)
    placed = _arrange(state, slots, given)
    as_given = slots[:]
    state.history = state.run(slots, build.runner(unit.entries[phase, bool(given.player)]), script)
    state.arrive(slots)
    return state, overwritten(state, given, as_given, placed)


def check_placing(game: CompiledGame, line: s.Placing) -> None:
    """Its names and types alone."""
    late_values = game.checked.late_values
    for node in line.targets:
        stores = _whole_stores(game, node) or [_target(game, node).store]
        late_values.given(line.value, _wanted(stores[0]))


def _wanted(store: Store) -> t.Type:
    return t.List(store.holds) if isinstance(store, Zone) else store.type


def _whole_stores(game: CompiledGame, node: s.Node) -> list[Store]:
    """What `each NAME`, or the name of a local of the flow, stands for. Empty for any other target."""
    if isinstance(node, s.Each):
        store = game.program.stores.get(node.name.text)
        if store is None:
            raise game.checked.late_values.unknown("zone or variable", node.name, game.program.stores)
        return [store]
    if isinstance(node, s.Name) and node.text not in game.program.stores:
        return [each for each in game.unit.flow_frames if each.name == node.text]
    return []


def _target(game: CompiledGame, node: s.Node) -> Read:
    target = game.checked.late_values.target(node)
    if not isinstance(target, Read) or (isinstance(target, ZoneRead) and target.zone.is_box):
        raise mistake("only a zone, a variable or an awarded line can be given", node.span)
    return target


def arranged(before: State, given: s.Given) -> State:
    if given.phase or given.player:
        raise mistake("once play has begun, `given` can only change the position", given.span, "write `given:`")
    state, slots = before.copy(), before.slots[:]
    _arrange(state, slots, given)
    state.arrive(slots)
    return state


def _arrange(state: State, slots: Slots, given: s.Given) -> dict[int, Placed]:
    game = state.game
    position = _Position(game, slots)
    for line in given.body:
        if isinstance(line, s.Placing):
            position.place(line)
            # The next line may name a place that this one brings into play.
            for segment in game.unit.growing.values():
                position.settle()
                game.silent.runner(segment)(slots, None)
    position.settle()
    memory = blank_memory(game.layout, game.program.zones, slots, PUBLIC)
    state.history = (state.history, Restart(None, {PUBLIC: memory}))
    return position.placed


@define
class _Position:
    game: CompiledGame
    slots: Slots
    wanted: dict[int, tuple[list[int], s.Node]] = Factory(dict)
    placed: dict[int, Placed] = Factory(dict)

    def place(self, line: s.Placing) -> None:
        for store, slot in (each for target in line.targets for each in self._targets(target)):
            self.placed[slot], want = Placed(store, line.span), _wanted(store)
            value = self.game.checked.late_values.given(line.value, want)
            if not isinstance(store, Zone):
                self.slots[slot] = self._now(stored(value, want, line.value.span))
                continue
            if value.type is t.NONE:
                pieces = []
            else:
                as_bag = isinstance(t.definite(value.type), t.Piece)
                pieces = list(
                    self._now(convert(convert(value, t.Bag(store.holds)) if as_bag else value, want, line.value.span))
                )
            if store.is_slot and len(pieces) > 1:
                raise mistake("a slot holds only one piece", line.value.span)
            self.wanted[slot] = (pieces, line.value)

    def _now(self, expr: Expr) -> Any:
        return self.game.function([], expr)(self.slots)

    def _targets(self, node: s.Node) -> list[tuple[Store, int]]:
        game, layout = self.game, self.game.layout
        if stores := _whole_stores(game, node):
            return [(store, slot) for store in stores for slot in layout.slots(store)]
        target = _target(game, node)
        return [(target.store, layout.start[target.store] + self._now(target.index))]

    def settle(self) -> None:
        """Take each piece from where it is least missed, and leave a displaced one there in its place."""
        layout, program = self.game.layout, self.game.program
        for family, box in program.boxes.items():
            zones = sorted(
                (zone for zone in program.zones if zone.family is family),
                key=lambda zone: (not zone.is_box, zone.viewers is None, bool(zone.owners)),
            )
            held = {slot: zone.pieces(self.slots[slot]) for zone in zones for slot in layout.slots(zone)}
            named = {slot: entry for slot, entry in self.wanted.items() if slot in held}
            spare = Counter(family.blanks[piece] for slot in named for piece in held[slot])
            missing = []
            for slot, (pieces, node) in named.items():
                held[slot] = pieces
                for piece in pieces:
                    if spare[family.blanks[piece]]:
                        spare[family.blanks[piece]] -= 1
                    else:
                        missing.append((family.blanks[piece], node))
            displaced = sorted(spare.elements())
            for piece, node in missing:
                found = next(
                    (
                        (slot, at)
                        for slot, pieces in held.items()
                        if slot not in named
                        for at, each in enumerate(pieces)
                        if family.blanks[each] == piece
                    ),
                    None,
                )
                if found is None:
                    type = family.type_of[piece]
                    face = type.faces[type.face_of(piece)]
                    raise mistake(
                        f"this position needs more `{face.name}` than the {face.copies} that there are", node.span
                    )
                slot, at = found
                holds = layout.zone_at(slot)[0].holds.types
                stand_in = next((each for each in displaced if family.type_of[each] in holds), None)
                held[slot][at : at + 1] = [] if stand_in is None else [displaced.pop(displaced.index(stand_in))]
            held[layout.start[box]] += displaced
            for slot, pieces in held.items():
                self.slots[slot] = layout.zone_at(slot)[0].content(pieces)

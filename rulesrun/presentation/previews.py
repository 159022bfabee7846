"""What a move would do, as far as the seat can know. It is tried on samples, and never on the true state."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from rulesrun.presentation.ink import Ink, ink, joined
from rulesrun.presentation.narration import effects
from rulesrun.presentation.scores import outcome
from rulesrun.presentation.sentences import tr_ink, trn_ink
from rulesrun.presentation.sight import Sight
from rulesrun.presentation.things import described
from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.model import types as t
from rulesrun_interpreter.knowledge.events import Event
from rulesrun_interpreter.play.state import State
from rulesrun_interpreter.text.moves import Move

# Where the rules may go by a secret, only what happens in all of these is told.
_SAMPLES = 6
_MOST_TOLD = 4
_AND_SO_ON = ink("…")


def preview(sight: Sight, move: Move | str) -> Ink:
    """The `explain` of its action, if there is one. Empty if the move says it all. Raises IllegalMove."""
    move = sight.parse(move) if isinstance(move, str) else move
    template = sight.look.display.get("action", move.action, "explain")
    return (sight.fill(template, move.raw[1:]) if template else Ink()) or consequences(sight, move) or _doc(sight, move)


def _doc(sight: Sight, move: Move) -> Ink:
    """The `##` text of the place that a move names. A piece that has zones of its own is a place too."""
    look = sight.look
    places = {t.bare_name(store.owners[-1].type) for store in look.game.program.stores.values() if store.owners}
    things = [
        described(look, each) for each in move.arguments.values() if isinstance(each, str) and each in look.members
    ]
    return ink(things[0].doc) if len(things) == 1 and things[0].type in places else Ink()


def consequences(sight: Sight, move: Move) -> Ink:
    """They stop at the end of the turn, or at the first thing that chance or a secret decides."""
    disclosure = sight.look.disclosure
    if move.action in disclosure.blind_actions or sight.is_simultaneous:
        return Ink()
    try:
        tries = [_tried(sight, sight.sample(seed), move) for seed in range(_SAMPLES if disclosure.blind_tests else 1)]
    except RulesError:
        # The mistake is reported if the move is played.
        return Ink()
    agreed = []
    for parts in zip(*tries, strict=False):
        if len(set(parts)) > 1:
            break
        agreed.append(parts[0])
    is_cut = len(agreed) > _MOST_TOLD or any(len(each) > len(agreed) for each in tries)
    return joined([*agreed[:_MOST_TOLD], _AND_SO_ON if is_cut and agreed else ""], "; ")


def _tried(sight: Sight, sample: State, move: Move) -> list[Ink]:
    assert sight.seat is not None
    look, seat, chance = sight.look, sight.seat, sample.game.layout.chance
    state = sample.copy()
    state.apply(move)
    after = Sight(state, look, seat, sight.decisions, is_asked=False)
    news = next((at for at, event in enumerate(after.events) if look.disclosure.is_news(event, seat)), None)
    known = after.events if news is None else [*after.events[:news], *_unseen(after.events[news], seat)]
    told = effects(after, _this_turn(known))
    if news is not None and told and news + 1 < len(_this_turn(after.events)):
        return [*told, _AND_SO_ON]
    if news is not None or state.slots[chance] != sample.slots[chance]:
        return told
    if (verdict := after.verdict) and not sight.game.has_secrets:
        return [outcome(look, verdict, [look.player(each) for each in verdict.winners]).unstopped(), *told]
    if verdict:
        return [tr_ink("the game ends"), *told]
    return [*told, *_points(sight, after, seat)]


def _unseen(event: Event, seat: int) -> list[Event]:
    """That the seat would draw, roll or be shown something, but not what."""
    is_drawn = event.kind == "moved" and event.target and event.target.owners[:1] == (f"p{seat + 1}",)
    return [evolve(event, pieces=None)] if is_drawn or event.kind in ("rolled", "shown") else []


def _this_turn(events: Sequence[Event]) -> Sequence[Event]:
    return events[: next((at for at, event in enumerate(events) if event.kind in ("turn", "phase")), None)]


def _points(before: Sight, after: Sight, seat: int) -> list[Ink]:
    """On the lines that are worked out from the position: awards are told as they are made."""
    names = [line.name for line in before.game.program.scoring.lines if not line.awarded]
    pairs = [(before.breakdown[name][seat], after.breakdown[name][seat]) for name in names]
    gain = sum(new - old for old, new in pairs if old is not None and new is not None)
    return [trn_ink("{gain} point", "{gain} points", abs(gain), gain=f"{gain:+}").glued()] if gain else []

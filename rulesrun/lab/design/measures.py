"""Everything that is measured in a game: its name, its words, and what one game adds to it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import partial
from math import lcm

from attrs import evolve, frozen

from rulesrun.lab.design.records import Record
from rulesrun_dsl.diagnostics import did_you_mean, wrong_setting
from rulesrun_dsl.model.program import Order
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.play.digest import COURSE_PARTS, Digester

# What a game adds to a measure's total, and to its count.
Observation = tuple[int, int]
Ratios = Mapping[str, tuple[str, str]]
_NOTHING = (0, 0)
_UNUSED: Sequence[Sequence[int]] = ((), (), ())
_OFTEN = ("rarer", "more often")


@frozen
class Measure:
    """`words` say that it fell or rose. `is_main` ones are always shown. `spread` gives the values for a histogram."""

    name: str
    label: str
    observe: Callable[[Record], Observation]
    words: tuple[str, str] = ("lower", "higher")
    is_share: bool = False
    is_main: bool = False
    spread: Callable[[Record], Sequence[int]] | None = None

    @property
    def kind(self) -> str:
        return self.name.partition(".")[0]

    @property
    def subject(self) -> str:
        return self.name.partition(".")[2]


def measures_of(game: Game, bots: Sequence[str], ratios: Ratios) -> list[Measure]:
    wins = _Wins(game.players)
    return [
        *_course(game),
        *_results(game, bots, wins),
        *_declared(game, ratios, wins),
        *(measure for action in game.program.actions for measure in _action(action, wins)),
        *(measure for name in game.uses.names for measure in _use(name, name in game.program.actions, wins)),
        *(measure for face in effect_faces(game) for measure in _effect(face, wins)),
        *(measure for trigger in game.program.trigger_docs for measure in _trigger(trigger)),
        *(measure for face in Digester(game).faces for measure in _face(face, wins)),
        *(_lead(game, wins) if is_ranked(game) else ()),
    ]


def trial_measures(game: Game) -> list[Measure]:
    """The tested seat is the first bot's. Its edge is its wins less the average seat's, which is 0 for a like bot."""
    players, wins = game.players, _Wins(game.players)
    tested, everybody = wins.among(lambda r: [r.number % players]), wins.among(lambda r: range(players))

    def edge(record: Record) -> Observation:
        total, count = everybody(record)
        return players * tested(record)[0] - total, count

    def score(record: Record) -> Observation:
        return (record.scores[record.number % players], 1) if record.finished else _NOTHING

    return [
        Measure("tested_wins", "wins", tested, is_share=True),
        Measure("tested_edge", "edge", edge),
        Measure("tested_score", "score", score),
    ]


def effect_faces(game: Game) -> list[str]:
    return list(dict.fromkeys(effect.piece_type.faces[effect.face].name for effect in game.program.effects))


def chosen(patterns: Iterable[str], names: Sequence[str]) -> list[str]:
    """The measures that these mean: a name, a kind such as `wins`, a subject such as an action, or a pattern."""
    found: dict[str, None] = {}
    for pattern in patterns:
        matches = [name for name in names if name == pattern] or [
            name for name in names if pattern in name.split(".", 1) or ("*" in pattern and fnmatchcase(name, pattern))
        ]
        if not matches:
            known = {*names, *(part for name in names for part in name.split(".", 1))}
            kinds = ", ".join(dict.fromkeys(name.partition(".")[0] for name in names))
            raise wrong_setting(
                f"there is no measure called `{pattern}`", did_you_mean(pattern, known), f"The kinds are {kinds}."
            )
        found |= dict.fromkeys(matches)
    return list(found)


def is_ranked(game: Game) -> bool:
    """Whether points put the players in an order, so that somebody leads."""
    return bool(game.program.scoring.order and game.program.scoring.lines) and game.players > 1


class _Wins:
    """Wins are counted in parts so small that every share of a tie is a whole number of them."""

    def __init__(self, players: int) -> None:
        self._whole = lcm(*range(1, players + 1))

    def among(self, seats: Callable[[Record], Sequence[int]]) -> Callable[[Record], Observation]:
        def observe(record: Record) -> Observation:
            if not (among := seats(record)) or not record.finished:
                return _NOTHING
            won = sum(map(record.winners.__contains__, among))
            return won * self._whole // record.sharing, len(among) * self._whole

        return observe


def _mean(
    name: str, label: str, values: Callable[[Record], Sequence[int]], words: tuple[str, str] = ("lower", "higher")
) -> Measure:
    return Measure(name, label, lambda record: _summed(values(record)), words, is_main=True, spread=values)


def _summed(values: Sequence[int]) -> Observation:
    return sum(values), len(values)


def _event(name: str, label: str, happened: Callable[[Record], bool], is_main: bool = True) -> Measure:
    return Measure(name, label, lambda r: (int(happened(r)), 1) if r.finished else _NOTHING, _OFTEN, True, is_main)


def _course(game: Game) -> Iterator[Measure]:
    yield _mean("decisions", "decisions a game", lambda r: [r.decisions], ("shorter", "longer"))
    yield _mean("turns", "turns a game", lambda r: _length(r, sum), ("shorter", "longer"))
    yield _mean("rounds", "rounds a game", lambda r: _length(r, max), ("shorter", "longer"))
    yield Measure("choices", "choices a decision", lambda r: (r.choices, r.decisions), ("fewer", "more"), is_main=True)
    if is_ranked(game):
        yield _mean("margin", "winner's margin", lambda r: [] if r.margin is None else [r.margin], ("closer", "wider"))
        yield _mean("lead_changes", "lead changes", lambda r: [r.lead_changes] * r.finished, ("fewer", "more"))
    yield _event("ties", "ties", lambda r: r.sharing > 1)
    if game.program.scoring.tie_breaks:
        yield _event("tie_breaks", "won on a tie-break", lambda r: r.tie_broken, is_main=False)
    yield Measure("unfinished", "unfinished games", lambda r: (int(not r.finished), 1), _OFTEN, True, True)


def _length(record: Record, of_the_seats: Callable[[list[int]], int]) -> list[int]:
    return [of_the_seats(record.turns)] if record.finished and any(record.turns) else []


def _lead(game: Game, wins: _Wins) -> Iterator[Measure]:
    scoring = game.program.scoring
    sign, most_leaders = -1 if scoring.order is Order.LOWEST else 1, game.players - 1 if scoring.team else 1

    def leaders(part: int, record: Record) -> list[int]:
        scores = record.course[part] if record.course else []
        best = (max if sign > 0 else min)(scores, default=0)
        ahead = [seat for seat, score in enumerate(scores) if score == best]
        return ahead if len(ahead) <= most_leaders else []

    def lead(part: int, record: Record) -> Observation:
        if not record.course or record.sharing > 1 or not 0 < len(record.winners) < game.players:
            return _NOTHING
        scores = [sign * score for score in record.course[part]]
        others = (score for seat, score in enumerate(scores) if seat not in record.winners)
        return max(scores[seat] for seat in record.winners) - max(others), 1

    for part in range(COURSE_PARTS - 1):
        at = 100 * (part + 1) // COURSE_PARTS
        yield Measure(f"leader_wins.{at}", f"leader at {at}% wins", wins.among(partial(leaders, part)), _OFTEN, True)
        yield Measure(f"winner_lead.{at}", f"winner's lead at {at}%", partial(lead, part))


def _results(game: Game, bots: Sequence[str], wins: _Wins) -> Iterator[Measure]:
    def at(seat: int) -> Callable[[Record], list[int]]:
        return lambda record: [seat]

    def played_by(bot: str) -> Callable[[Record], list[int]]:
        return lambda record: [seat for seat, each in enumerate(record.bots) if each == bot]

    def score(seats: Callable[[Record], list[int]], record: Record) -> Observation:
        return _summed([record.scores[seat] for seat in seats(record)]) if record.finished else _NOTHING

    groups = [("", name, at(seat)) for seat, name in enumerate(game.program.players.names)]
    groups += [("bot_", bot, played_by(bot)) for bot in dict.fromkeys(bots)]
    for prefix, name, seats in groups:
        is_main = not prefix or len(set(bots)) > 1
        yield Measure(f"{prefix}wins.{name}", f"{name} wins", wins.among(seats), _OFTEN, True, is_main)
    for prefix, name, seats in groups:
        yield Measure(f"{prefix}scores.{name}", f"{name}'s score", partial(score, seats))


def _declared(game: Game, ratios: Ratios, wins: _Wins) -> Iterator[Measure]:
    def line(name: str, record: Record) -> list[int]:
        return record.lines.get(name, [])

    def own(name: str, record: Record) -> list[int]:
        return record.measures.get(name, [])

    def having(name: str, record: Record) -> list[int]:
        return [seat for seat, value in enumerate(own(name, record)) if value > 0]

    def ratio(top: str, bottom: str, record: Record) -> Observation:
        return sum(own(top, record)), sum(own(bottom, record))

    scoring = game.program.scoring
    if scoring.lines:
        yield _mean("score", "mean score", lambda r: r.scores)
    for each in scoring.lines:
        yield _mean(f"line.{each.name}", f"{each.name} score", partial(line, each.name))
    for name in scoring.measures:
        mean = _mean(f"measure.{name}", name, partial(own, name))
        yield evolve(mean, is_share=True, words=_OFTEN) if name in scoring.truths else mean
        yield Measure(f"measure_wins.{name}", f"wins with {name}", wins.among(partial(having, name)), is_share=True)
    for name, parts in ratios.items():
        if all(part in scoring.measures for part in parts):
            yield Measure(f"ratio.{name}", name, partial(ratio, *parts), is_main=True)


def _action(name: str, wins: _Wins) -> Iterator[Measure]:
    def users(record: Record) -> list[int]:
        return [seat for seat, times in enumerate(record.taken.get(name, ())) if times]

    def taken(record: Record) -> int:
        return sum(record.taken.get(name, ()))

    yield Measure(f"offered.{name}", f"{name} offered", lambda r: (r.offered.get(name, 0), 1), _OFTEN)
    yield Measure(f"taken.{name}", f"{name} taken", lambda r: (taken(r), 1), _OFTEN)
    yield Measure(f"preferred.{name}", f"{name} preferred", lambda r: (taken(r), r.offered.get(name, 0)), _OFTEN, True)
    yield Measure(f"used.{name}", f"{name} used", lambda r: (len(users(r)), len(r.bots)), _OFTEN, True)
    yield Measure(f"action_wins.{name}", f"wins using {name}", wins.among(users), is_share=True)


def _use(name: str, is_action: bool, wins: _Wins) -> Iterator[Measure]:
    """Of an action, or of a face as an argument. An action has the other measures already."""

    def by_choice(record: Record) -> Observation:
        offered, forced, taken = map(sum, record.uses.get(name, _UNUSED))
        return taken - forced, offered - forced

    def users(record: Record) -> list[int]:
        return [seat for seat, times in enumerate(record.uses.get(name, _UNUSED)[2]) if times]

    yield Measure(f"chosen.{name}", f"{name} chosen", by_choice, _OFTEN, True)
    if not is_action:
        yield Measure(f"taken.{name}", f"{name} taken", lambda r: (sum(r.uses.get(name, _UNUSED)[2]), 1), _OFTEN)
        yield Measure(f"used.{name}", f"{name} used", lambda r: (len(users(r)), len(r.bots)), _OFTEN, True)
        yield Measure(f"action_wins.{name}", f"wins using {name}", wins.among(users), is_share=True)


def _effect(name: str, wins: _Wins) -> Iterator[Measure]:
    def users(record: Record) -> list[int]:
        return [seat for seat, times in enumerate(record.effects.get(name, ())) if times]

    yield Measure(f"effect.{name}", f"{name}'s effect runs", lambda r: (sum(r.effects.get(name, ())), 1), _OFTEN)
    yield Measure(f"effect_wins.{name}", f"wins with {name}'s effect", wins.among(users), is_share=True)


def _trigger(name: str) -> Iterator[Measure]:
    yield Measure(f"ran.{name}", f"{name} runs", lambda r: (r.ran.get(name, 0), 1), _OFTEN)
    yield Measure(f"fired.{name}", f"{name} fires", lambda r: (r.fired.get(name, 0), 1), _OFTEN)


def _face(name: str, wins: _Wins) -> Iterator[Measure]:
    def holders(record: Record) -> Sequence[int]:
        return record.gained.get(name, ())

    yield Measure(f"gained.{name}", f"{name} gained", lambda r: (len(holders(r)), len(r.bots)), _OFTEN, True)
    yield Measure(f"face_wins.{name}", f"wins gaining {name}", wins.among(holders), is_share=True)

"""Play an arm's games, and note what happened in each."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from attrs import evolve

from rulesrun.bots import decide, is_from_file, make_bot
from rulesrun.bots.mcts import NoEngine
from rulesrun.bots.simple import LeaningBot
from rulesrun.lab.design.arms import Arm
from rulesrun.lab.design.measures import is_ranked
from rulesrun.lab.design.records import CRASHED, STOPPED, Record
from rulesrun.lab.run.natively import Natively
from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.model.program import Order
from rulesrun_interpreter.play.digest import Digester, course_points
from rulesrun_interpreter.play.state import State
from rulesrun_interpreter.search.outcomes import Finished, Unfinished
from rulesrun_interpreter.text.moves import Move


class Batch(NamedTuple):
    """Some games of one arm. `rows` has each game's total and count for every measure, one after another."""

    records: list[Record]
    rows: list[list[int]]
    seconds: float = 0.0


def observed(arm: Arm, records: list[Record]) -> Batch:
    observers = [measure.observe for measure in arm.measures]
    return Batch(records, [[*chain.from_iterable([observe(each) for observe in observers])] for each in records])


class Player:
    """Plays any of an arm's games by its number. A game depends on nothing but the arm and that number."""

    def __init__(self, arm: Arm) -> None:
        self._arm, self._game = arm, arm.game
        self._digester = Digester(arm.game)
        self._is_ranked = is_ranked(arm.game)
        self._sign = -1 if arm.game.program.scoring.order is Order.LOWEST else 1
        for bot in arm.method.seats.bots:
            if not is_from_file(bot) and isinstance(made := make_bot(bot), LeaningBot):
                arm.game.uses.check(made.leaning)
        self._natively = Natively(arm)

    def batch(self, numbers: Sequence[int]) -> Batch:
        self._natively.prepare()
        started = time.perf_counter()
        batch = observed(self._arm, list(self._records(numbers)))
        return batch._replace(seconds=time.perf_counter() - started)

    def _records(self, numbers: Sequence[int]) -> Iterator[Record]:
        """Both engines give the same records."""
        for at, number in enumerate(numbers):
            if (outcomes := self._natively.play(numbers[at:], self._is_ranked)) is not None:
                yield from map(self._from_outcome, numbers[at:], outcomes)
                return
            yield (record := self.play(number))
            self._natively.decisions_in_python += record.decisions

    def _blank(self, number: int) -> Record:
        method = self._arm.method
        return Record(number, method.seed_of(number), [*map(str, method.bots_of(number, self._game.players))])

    def _from_outcome(self, number: int, outcome: Finished | Unfinished) -> Record:
        if isinstance(outcome, Unfinished):
            return self.play(number, outcome.positions)
        counts = outcome._asdict()
        del counts["sides"]
        margin = self._margin(outcome.scores, outcome.winners, outcome.sides) if self._is_ranked else None
        return evolve(self._blank(number), margin=margin, **counts)

    def play(self, number: int, positions: Sequence[int] = ()) -> Record:
        """In Python. The first moves need not be thought about if their `positions` among the legal ones are known."""
        method, record = self._arm.method, self._blank(number)
        moves: list[Move] = []
        state, scores = None, [[0] * self._game.players]
        try:
            state = self._game.start(record.seed)
            self._play_out(state, record, moves, positions, scores)
            if state.over:
                self._note_result(state, record)
            else:
                record.ending, record.fault = STOPPED, f"not over after {method.max_moves:,} moves"
        except NoEngine:
            raise
        except RulesError as error:
            # The notes list the moves that led here, which the saved game holds.
            first = error.diagnostics[0]
            notes = tuple(note for note in first.notes if not note.startswith("Reached "))
            record.ending, record.fault = CRASHED, str(RulesError([evolve(first, notes=notes)]))
            record.place = str(first.span)
        if not record.finished:
            record.moves = [*map(str, moves)]
        if state:
            gained, ran, fired, record.turns, record.effects, rounds = self._digester.digest(state)
            if record.finished and self._is_ranked:
                record.course = [scores[point] for point in course_points(record.decisions, rounds)]
            record.ran, record.fired = dict(ran), dict(fired)
            for seat, faces in enumerate(gained):
                for face in faces:
                    record.gained.setdefault(face, []).append(seat)
        return record

    def _play_out(
        self, state: State, record: Record, moves: list[Move], positions: Sequence[int], scores: list[list[int]]
    ) -> None:
        """It adds to the `moves`, and to the `scores` after each."""
        method, offered, taken = self._arm.method, record.offered, record.taken
        bots = [*map(make_bot, method.bots_of(record.number, self._game.players))]
        lead = _Lead(self._sign, len(bots)) if self._is_ranked else None
        while (seat := state.to_move) is not None and record.decisions < method.max_moves:
            legal = state.moves()
            is_known = len(moves) < len(positions)
            moves.append(move := legal[positions[len(moves)]] if is_known else decide(bots[seat], state, record.seed))
            state.apply(move)
            record.decisions += 1
            record.choices += len(legal)
            for action in {each.action for each in legal}:
                offered[action] = offered.get(action, 0) + 1
            if move.action not in taken:
                taken[move.action] = [0] * len(bots)
            taken[move.action][seat] += 1
            self._count_uses(record, seat, legal, move)
            if lead:
                record.lead_changes += lead.changes_hands(state)
                scores.append(lead.scores)

    def _count_uses(self, record: Record, seat: int, legal: list[Move], chosen: Move) -> None:
        uses = self._game.uses
        for name, moves in Counter(chain.from_iterable([uses[move.raw] for move in legal])).items():
            if name not in record.uses:
                record.uses[name] = [[0] * self._game.players for _ in range(3)]
            offered, forced, taken = record.uses[name]
            offered[seat] += 1
            forced[seat] += moves == len(legal)
            taken[seat] += name in uses[chosen.raw]

    def _note_result(self, state: State, record: Record) -> None:
        scores, verdict, breakdown, measures = state.scores, state.verdict, state.breakdown(), state.measures()
        record.margin = self._margin(scores, verdict.winners, state.sides) if self._is_ranked else None
        record.scores, record.winners = scores, verdict.winners
        record.measures = {name: [each or 0 for each in values] for name, values in measures.items()}
        record.sharing, record.tie_broken = round(1 / verdict.share), verdict.tie_break is not None
        record.lines = {name: [points or 0 for points in line] for name, line in breakdown.items()}

    def _margin(self, scores: list[int], winners: list[int], sides: list[list[int]]) -> int | None:
        totals = [(self._sign * sum(scores[seat] for seat in side), side[0]) for side in sides]
        won = [total for total, seat in totals if seat in winners]
        lost = [total for total, seat in totals if seat not in winners]
        return 0 if len(won) > 1 else won[0] - max(lost) if won and lost else None


class _Lead:
    """The lead changes hands when one side is alone in front, and the last to be so was another."""

    def __init__(self, sign: int, players: int) -> None:
        self._sign = sign
        self.scores = [0] * players
        self._leaders: list[int] = []

    def changes_hands(self, state: State) -> bool:
        try:
            if (scores := list(state.game.scorer.totals(state.slots))) == self.scores:
                return False
            sides = state.sides
        except RulesError:
            # A scoring line need only make sense at the end.
            return False
        self.scores = scores
        totals = [self._sign * sum(map(scores.__getitem__, side)) for side in sides]
        if totals.count(best := max(totals)) > 1:
            return False
        before, self._leaders = self._leaders, sides[totals.index(best)]
        return bool(before) and set(before).isdisjoint(self._leaders)

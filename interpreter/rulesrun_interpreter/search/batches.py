"""Whole games between `random` and `mcts`, played and counted natively, many in one call."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rulesrun_interpreter.backend.wasm.engine import Engine
from rulesrun_interpreter.backend.wasm.slices import Slices
from rulesrun_interpreter.backend.wasm.words import BYTES
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.play.digest import holdable_faces
from rulesrun_interpreter.search.engines import compiled_for
from rulesrun_interpreter.search.handing import leaning_words
from rulesrun_interpreter.search.judging import judge_of
from rulesrun_interpreter.search.native import counts, games, listening
from rulesrun_interpreter.search.outcomes import Finished, Order, Unfinished


class Batches:
    def __init__(self, game: Game, searches: bool) -> None:
        """Raises CannotCompile. Unless it `searches`, every bot plays at random."""
        self._program, self._players, self._uses = game.program, game.players, game.uses
        self._columns = counts.columns_of(game.unit)
        self._triggers, self._effects = counts.trigger_names(game.unit), counts.effect_names(game.unit)
        self._faces = holdable_faces(game.program)
        listener = listening.listener_for(game.unit)
        judge = judge_of(game) if searches else None
        self.engine = Engine(game.unit, game.layout, game.passes, [games.play_batch, games.play_on], judge, listener)
        self._slices = Slices()

    def play(self, orders: Sequence[Order], max_moves: int, counts_leads: bool) -> list[Finished | Unfinished]:
        """There may be no more different bots than seats."""
        with self.engine.lock:
            return [
                each
                for start in range(0, len(orders), games.MOST_GAMES)
                for each in self._play(orders[start : start + games.MOST_GAMES], max_moves, counts_leads)
            ]

    def _play(self, orders: Sequence[Order], max_moves: int, counts_leads: bool) -> Iterator[Finished | Unfinished]:
        engine, width = self.engine, self._columns.end
        self._write(orders)
        positions: dict[int, list[int]] = {}
        status = engine.call(games.play_batch, len(orders), max_moves, counts_leads, self._slices.start())
        while status != games.ALL_PLAYED:
            if status == games.LEFT_UNFINISHED:
                last = self._read(engine.place_of(games.BATCH), 1)[0] - 1
                [made] = self._read(engine.place_of(games.ROWS) + (last * width + counts.DECISIONS) * BYTES, 1)
                positions[last] = self._read(engine.place_of(games.POSITIONS), min(made, games.MOST_POSITIONS))
            else:
                self._slices.used_up()
            status = engine.call(games.play_on, self._slices.start())
        for at in range(len(orders)):
            if at in positions:
                yield Unfinished(positions[at])
            else:
                yield self._finished(self._read(engine.place_of(games.ROWS) + at * width * BYTES, width), counts_leads)

    def _write(self, orders: Sequence[Order]) -> None:
        numbers = {bot: at for at, bot in enumerate(dict.fromkeys(bot for order in orders for bot in order.bots))}
        if len(numbers) > self._players:
            raise ValueError("a batch has more different bots than seats")
        bots: list[int] = []
        for bot in numbers:
            bots += [bot.simulations, bool(bot.leaning), *leaning_words(self._uses, bot.leaning)]
        self.engine.write(self.engine.place_of(games.BOTS), bots)
        words = [word for order in orders for word in (order.seed, *map(numbers.__getitem__, order.bots))]
        self.engine.write(self.engine.place_of(games.ORDERS), words)

    def _read(self, address: int, count: int) -> list[int]:
        return self.engine.get(address | count << 32)

    def _finished(self, row: list[int], has_course: bool) -> Finished:
        at, program, players = self._columns, self._program, self._players

        def seats(mask: int) -> list[int]:
            return [seat for seat in range(players) if mask >> seat & 1]

        def totals(names: Sequence[str], start: int) -> dict[str, int]:
            return {name: count for name, count in zip(names, row[start : start + len(names)], strict=True) if count}

        def by_seat(start: int, stop: int) -> list[list[int]]:
            return [row[first : first + players] for first in range(start, stop, players)]

        def counted(names: Sequence[str], start: int, stop: int) -> dict[str, list[int]]:
            return {name: each for name, each in zip(names, by_seat(start, stop), strict=True) if any(each)}

        actions, uses = list(program.actions), by_seat(at.uses, at.course)
        return Finished(
            decisions=row[counts.DECISIONS],
            choices=row[counts.CHOICES],
            lead_changes=row[counts.LEAD_CHANGES],
            offered=totals(actions, at.offered),
            taken=counted(actions, at.taken, at.ran),
            ran=totals(self._triggers, at.ran),
            fired=totals(self._triggers, at.fired),
            gained={face: seats(mask) for face, mask in totals(self._faces, at.gained).items()},
            scores=row[at.scores : at.sides],
            winners=seats(row[counts.WINNERS]),
            sharing=row[counts.SHARING],
            tie_broken=bool(row[counts.TIE_BROKEN]),
            lines=dict(zip([line.name for line in program.scoring.lines], by_seat(at.lines, at.measures), strict=True)),
            measures=dict(zip(program.scoring.measures, by_seat(at.measures, at.end), strict=True)),
            turns=row[at.turns : at.effects],
            uses={name: uses[3 * n : 3 * n + 3] for n, name in enumerate(self._uses.names) if any(uses[3 * n])},
            effects=counted(self._effects, at.effects, at.uses),
            course=by_seat(at.course, at.scores) if has_course else [],
            sides=[seats(mask) for mask in dict.fromkeys(row[at.sides : at.lines])],
        )


def batches_of(game: Game, searches: bool) -> Batches:
    return compiled_for(game, Batches, searches)

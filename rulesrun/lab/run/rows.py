"""A study as CSV: a row for each game of each arm."""

from __future__ import annotations

import csv
from collections.abc import Sequence
from itertools import zip_longest
from typing import TextIO

from rulesrun.lab.design.arms import Arm
from rulesrun.lab.design.records import Record
from rulesrun.lab.run.playing import Batch
from rulesrun_dsl.source import printable


class Rows:
    def __init__(self, file: TextIO, arms: Sequence[Arm]) -> None:
        self._arms = arms
        blanks = [_row(arm, Record(0, 0, arm.bots)) for arm in sorted(arms, key=lambda arm: -arm.game.players)]
        self._columns = list(dict.fromkeys(name for row in blanks for name in row))
        self._writer = csv.writer(file)
        self._writer.writerow(map(_cell, self._columns))

    def add(self, batches: Sequence[Batch]) -> None:
        for records in zip_longest(*(batch.records for batch in batches)):
            for arm, record in zip(self._arms, records, strict=True):
                if record:
                    self._writer.writerow(map(_cell, map(_row(arm, record).get, self._columns)))


def _row(arm: Arm, record: Record) -> dict[str, object]:
    program, finished = arm.game.program, record.finished
    seats = program.players.names
    row: dict[str, object] = {
        "arm": arm.name,
        "players": len(seats),
        "game": record.number + 1,
        "seed": record.seed,
        "ending": record.ending,
        "decisions": record.decisions,
        "choices": record.choices,
        "winners": " ".join(seats[seat] for seat in record.winners),
        "margin": record.margin,
        "lead_changes": record.lead_changes,
    }

    def by_seat(prefix: str, values: Sequence[object] | None) -> None:
        row.update((f"{prefix}.{name}", values[seat] if values else None) for seat, name in enumerate(seats))

    by_seat("bot", record.bots)
    by_seat("wins", [(seat in record.winners) / record.sharing for seat in range(len(seats))] if finished else None)
    by_seat("scores", record.scores)
    for line in program.scoring.lines:
        by_seat(f"line.{line.name}", record.lines.get(line.name))
    for name in program.scoring.measures:
        by_seat(f"measure.{name}", record.measures.get(name))
    for name in program.actions:
        row[f"offered.{name}"] = record.offered.get(name, 0)
        by_seat(f"taken.{name}", record.taken.get(name, [0] * len(seats)))
    row.update((f"fired.{name}", record.fired.get(name, 0)) for name in program.trigger_docs)
    by_seat(
        "gained", [" ".join(sorted(f for f, by in record.gained.items() if seat in by)) for seat in range(len(seats))]
    )
    return row


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    # A spreadsheet would take such a text for a formula.
    return "'" * value.lstrip().startswith(tuple("=+-@＝＋－＠")) + printable(value)

"""Hand out a study's games in batches, and take them back in order, so that no result depends on who played what."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from rulesrun.lab.design.arms import Study
from rulesrun.lab.design.records import STOPPED, Record
from rulesrun.lab.run.kept import Kept
from rulesrun.lab.run.playing import Batch, observed
from rulesrun.lab.run.progress import Progress
from rulesrun.lab.run.workers import Workers

_BATCH_SECONDS = 0.25
_LARGEST_BATCH, _LARGEST_ROUND = 250, 1_000
_AHEAD = 4


class _Asked(NamedTuple):
    kept: list[Record]
    waiting: Callable[[], Batch] | None


def rounds(study: Study, workers: Workers, kept: Kept | None, progress: Progress) -> Iterator[list[Batch]]:
    """The same few games of every arm at a time, from the first game on. An arm that has had all of its gets none."""
    arms, start, size = study.arms, 0, 1
    most = max(arm.games for arm in arms)
    asked: deque[list[_Asked]] = deque()
    patience = study.patience or float("inf")

    def ask(arm: int, numbers: range) -> _Asked:
        found = kept.read(arm, numbers) if kept and numbers else []
        missing = sorted(set(numbers).difference(record.number for record in found))
        return _Asked(found, workers.submit(arms[arm], missing) if missing else None)

    while start < most or asked:
        while start < most and (len(asked) < 2 or len(asked) * len(arms) < _AHEAD * workers.width):
            # Batches shrink towards the end, so that all workers finish together.
            numbers = range(start, start + max(1, min(size, (most - start) // (2 * workers.width))))
            asked.append([ask(arm, numbers[: max(0, arms[arm].games - start)]) for arm in range(len(arms))])
            start = numbers.stop
        batches, slowest = [], 1e-9
        for arm, (found, waiting) in enumerate(asked.popleft()):
            batch = observed(arms[arm], found)
            if waiting:
                new = waiting()
                if kept:
                    kept.write(arm, new.records)
                progress.played(arm, len(new.records), new.seconds)
                slowest = max(slowest, new.seconds / len(new.records))
                batch = _joined(batch, new) if found else new
            batches.append(batch)
        size = max(1, min(int(_BATCH_SECONDS / slowest), 2 * size, _LARGEST_BATCH, _LARGEST_ROUND // len(arms)))
        stopped = [record for batch in batches for record in batch.records if record.ending == STOPPED]
        for record in sorted(stopped, key=lambda each: each.number):
            if (patience := patience - record.decisions) <= 0:
                yield [_up_to(batch, record.number) for batch in batches]
                return
        yield batches


def _up_to(batch: Batch, last: int) -> Batch:
    count = sum(record.number <= last for record in batch.records)
    return Batch(batch.records[:count], batch.rows[:count])


def _joined(one: Batch, other: Batch) -> Batch:
    games = sorted(
        zip(one.records + other.records, one.rows + other.rows, strict=True), key=lambda each: each[0].number
    )
    return Batch([record for record, _ in games], [row for _, row in games])

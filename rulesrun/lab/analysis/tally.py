"""Running sums of a study's games. They take the same room however many games there are."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from rulesrun.lab.analysis.histograms import Histogram
from rulesrun.lab.analysis.stats import Column, PairSums, Sums
from rulesrun.lab.design.arms import Arm, Study
from rulesrun.lab.design.records import Record
from rulesrun.lab.run.playing import Batch

_FAULTS_KEPT, _OF_EACH_FAULT = 10, 3


class Tally:
    """Of one arm. `faults` are the first few games that did not finish, and `pairs` its sums with the baseline.

    `contested` counts the games that were not won or lost by all the seats together.
    """

    def __init__(self, arm: Arm) -> None:
        self.arm = arm
        self.endings: Counter[str] = Counter()
        self.sums = {measure.name: Sums() for measure in arm.measures}
        self.pairs = {measure.name: PairSums() for measure in arm.measures}
        self.histograms = {measure.name: Histogram() for measure in arm.measures if measure.spread}
        self.faults: list[Record] = []
        self.contested = 0

    def add(self, batch: Batch, baseline: dict[str, Column] | None) -> dict[str, Column]:
        if not batch.records:
            return {}
        numbers = zip(*batch.rows, strict=True)
        columns = {measure.name: Column(next(numbers), next(numbers)) for measure in self.arm.measures}
        for measure in self.arm.measures:
            name = measure.name
            self.sums[name].add_games(columns[name])
            if baseline and name in baseline:
                self.pairs[name].add_pairs(baseline[name], columns[name])
            if measure.spread:
                self.histograms[name].add([*chain.from_iterable(map(measure.spread, batch.records))])
        for record in batch.records:
            self.endings[record.ending] += 1
            self.contested += record.sharing > 1 or 0 < len(record.winners) < len(record.bots)
            if not record.finished and len(self.faults) < _FAULTS_KEPT:
                alike = sum((each.ending, each.place) == (record.ending, record.place) for each in self.faults)
                self.faults += [record] * (alike < _OF_EACH_FAULT)
        return columns


class StudyTally:
    def __init__(self, study: Study) -> None:
        self.study, self.games = study, 0
        self.groups = [[Tally(arm) for arm in group] for group in study.groups]

    def add(self, batches: Sequence[Batch]) -> None:
        """The same games of every arm, in the study's order of arms."""
        each = iter(batches)
        for base, *others in self.groups:
            baseline = base.add(next(each), None)
            for tally in others:
                tally.add(next(each), baseline)
        self.games += sum(len(batch.records) for batch in batches)

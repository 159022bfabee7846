"""Run studies, one after another, on the same workers."""

from __future__ import annotations

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from attrs import frozen

from rulesrun.lab.analysis.evidence import Evidence, Result, evidence_of
from rulesrun.lab.analysis.tally import StudyTally
from rulesrun.lab.design.arms import Study
from rulesrun.lab.run.batches import rounds
from rulesrun.lab.run.cluster import Cluster
from rulesrun.lab.run.kept import Kept
from rulesrun.lab.run.progress import Progress
from rulesrun.lab.run.rows import Rows
from rulesrun.lab.run.workers import Processes, ThisProcess, Workers, cores
from rulesrun_dsl.diagnostics import RulesError


@frozen
class Files:
    """Where a study's games are written, and where they are kept for a later run."""

    csv: Path | None = None
    excel: bool = False
    keep: Path | None = None
    fresh: bool = False


class Bench:
    """`stopped_by` is the Ctrl-C, or the loss of the workers, after which it plays nothing more.

    `crashed_trial` is the first trial in which a game crashed: its odd play may reach what other games do not.
    """

    def __init__(self, jobs: int | None = None, cluster: str | None = None, progress: Progress | None = None) -> None:
        self._jobs, self._cluster = jobs or cores(), cluster
        self._workers: Workers | None = None
        self.progress = progress or Progress(None)
        self.games = 0
        self.crashed_trial: Result | None = None
        self.stopped_by: BaseException | None = None

    @property
    def width(self) -> int:
        return self._jobs if self._cluster is None else self._started(0).width

    def run(self, study: Study, doing: str = "", files: Files | None = None) -> Evidence:
        """Once stopped, it gives the evidence of the games so far, or raises if there is none."""
        if self.stopped_by:
            raise self.stopped_by
        arms, tally, progress, files = study.arms, StudyTally(study), self.progress, files or Files()
        with ExitStack() as stack:
            kept = stack.enter_context(closing(Kept(files.keep, arms, files.fresh))) if files.keep else None
            missing = [arm.games - (kept.count(at, arm.games) if kept else 0) for at, arm in enumerate(arms)]
            if had := study.games - sum(missing):
                progress.tell(f"{had:,} of the {study.games:,} games are kept in {files.keep} from an earlier run.")
            workers = self._started(sum(missing))
            stack.callback(workers.forget)
            rows = None
            if files.csv:
                encoding = "utf-8-sig" if files.excel else "utf-8"
                rows = Rows(stack.enter_context(files.csv.open("w", encoding=encoding, newline="")), arms)
            progress.begin(study.games, missing, doing, study.seconds)
            deadline = time.monotonic() + (study.seconds or float("inf"))
            try:
                for batches in rounds(study, workers, kept, progress):
                    with _uninterrupted():
                        tally.add(batches)
                        if rows:
                            rows.add(batches)
                    if time.monotonic() > deadline:
                        break
            except (KeyboardInterrupt, RulesError) as error:
                if not tally.games:
                    raise
                self.stopped_by = error
        self.games += tally.games
        evidence = evidence_of(tally, self.stopped_by)
        crashed = (each for each in evidence.results if each.crashed and each.arm.method.is_trial)
        self.crashed_trial = self.crashed_trial or next(crashed, None)
        return evidence

    @contextmanager
    def until_stopped(self) -> Iterator[None]:
        """For the later steps of an inquiry, which has something to report without them."""
        try:
            yield
        except (KeyboardInterrupt, RulesError) as error:
            self.stopped_by = error

    def close(self) -> None:
        """Another run would start new workers."""
        self.progress.clear()
        if self._workers:
            self._workers.close()
        self._workers = None

    def _started(self, games: int) -> Workers:
        if not self._workers and self._cluster is not None:
            self._workers = Cluster(self._cluster, self.progress.tell)
        elif not self._workers:
            width = min(self._jobs, games)
            self._workers = Processes(width) if width > 1 else ThisProcess()
        return self._workers


def run(study: Study, jobs: int | None = None) -> Evidence:
    with closing(Bench(jobs)) as bench:
        return bench.run(study)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Put off Ctrl-C, which would leave some sums a batch ahead of the others."""
    before = signal.getsignal(signal.SIGINT)
    if before is not signal.default_int_handler or threading.current_thread() is not threading.main_thread():
        yield
        return
    caught = []
    signal.signal(signal.SIGINT, lambda *_: caught.append(True))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
    if caught:
        raise KeyboardInterrupt

"""Run a study from start to end."""

from __future__ import annotations

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from rulesrun.lab.analysis.findings import Findings, findings_of
from rulesrun.lab.analysis.tally import StudyTally
from rulesrun.lab.design.arms import Study
from rulesrun.lab.report.rows import Rows
from rulesrun.lab.run.batches import rounds
from rulesrun.lab.run.cluster import Cluster
from rulesrun.lab.run.kept import Kept
from rulesrun.lab.run.progress import Progress
from rulesrun.lab.run.workers import Processes, ThisProcess, Workers, cores
from rulesrun_dsl.diagnostics import RulesError


def run(
    study: Study,
    *,
    jobs: int | None = None,
    cluster: str | None = None,
    csv: Path | None = None,
    excel: bool = False,
    keep: Path | None = None,
    fresh: bool = False,
    progress: Progress | None = None,
) -> Findings:
    """Ctrl-C, or the loss of the workers, gives the findings of the games so far, which say what stopped them."""
    arms, tally, progress = study.arms, StudyTally(study), progress or Progress(None)
    with ExitStack() as stack:
        kept = stack.enter_context(closing(Kept(keep, arms, fresh))) if keep else None
        missing = [arm.games - (kept.count(at, arm.games) if kept else 0) for at, arm in enumerate(arms)]
        if had := study.games - sum(missing):
            progress.tell(f"{had:,} of the {study.games:,} games are kept in {keep} from an earlier run.")
        workers: Workers
        if cluster is not None:
            workers = Cluster(arms, cluster, progress.tell)
        else:
            width = min(jobs or cores(), sum(missing))
            workers = Processes(arms, width) if width > 1 else ThisProcess(arms)
        stack.callback(workers.close)
        stack.callback(progress.clear)
        encoding = "utf-8-sig" if excel else "utf-8"
        rows = Rows(stack.enter_context(csv.open("w", encoding=encoding, newline="")), arms) if csv else None
        progress.begin(study.games, missing)
        stopped_by: BaseException | None = None
        try:
            for batches in rounds(study, workers, kept, progress):
                with _uninterrupted():
                    tally.add(batches)
                    if rows:
                        rows.add(batches)
        except (KeyboardInterrupt, RulesError) as error:
            if not tally.games:
                raise
            stopped_by = error
    return findings_of(tally, stopped_by)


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

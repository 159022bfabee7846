"""The options and the output that `simulate`, `compare` and `experiment` share."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rulesrun.cli.common import FAULT, complain, print_json, say
from rulesrun_dsl.diagnostics import wrong_setting

if TYPE_CHECKING:
    from rulesrun.lab.analysis.findings import Findings
    from rulesrun.lab.design.arms import Study

_SEATS_HELP = "A bot for each seat, or one for all: random, greedy, mcts, mcts:200, file.py:Name. Default: greedy."
GamesOption = Annotated[int, typer.Option("--games", metavar="N", min=1, help="How many games to play.")]
SeatsOption = Annotated[str | None, typer.Option("--seats", metavar="BOT,...", help=_SEATS_HELP)]
RotateOption = Annotated[bool, typer.Option("--rotate", help="Move the bots on by one seat after each game.")]
StudySeedOption = Annotated[int, typer.Option("--seed", metavar="N", help="The same seed gives the same games.")]
MaxMovesOption = Annotated[
    int, typer.Option("--max-moves", metavar="N", min=1, help="Stop a game here, and count it as unfinished.")
]
MeasureOption = Annotated[
    list[str] | None,
    typer.Option(
        "--measure", metavar="NAME", help="Show this measure, or kind of measure, in place of the usual ones."
    ),
]
AllOption = Annotated[bool, typer.Option("--all", help="Show every measure.")]
JobsOption = Annotated[
    int | None,
    typer.Option("--jobs", metavar="N", min=1, max=1024, help="How many processes play. Default: one a core."),
]
ClusterOption = Annotated[
    str | None, typer.Option("--cluster", metavar="ADDRESS", help="Play on this dask.distributed scheduler.")
]
CsvOption = Annotated[Path | None, typer.Option("--csv", metavar="FILE", help="Write a row for each game.")]
ExcelOption = Annotated[
    bool, typer.Option("--excel", help="Mark the --csv file as UTF-8, so that Excel shows every alphabet.")
]
PlotOption = Annotated[
    Path | None, typer.Option("--plot", metavar="FILE", help="Draw the results: .png, .svg or .pdf.")
]


def carry_out(
    study: Study,
    describe: Callable[[Findings], str | dict[str, Any]],
    *,
    jobs: int | None,
    cluster: str | None,
    csv: Path | None,
    excel: bool,
    plot: Path | None,
    keep: Path | None = None,
    fresh: bool = False,
) -> None:
    """Run a study and tell of it. The results come out even if it was cut short, or some of its games crashed."""
    from rulesrun.lab.report.figures import in_encoding
    from rulesrun.lab.report.plots import check_plot, write_plot
    from rulesrun.lab.report.sentences import on_faults
    from rulesrun.lab.run.progress import Progress
    from rulesrun.lab.studying import run

    if cluster is not None and jobs is not None:
        raise wrong_setting("`--jobs` is for this machine, and `--cluster` plays on others: give one of them")
    if excel and not csv:
        raise wrong_setting("`--excel` says how to write the CSV: give `--csv FILE` too")
    if plot:
        check_plot(plot)
    for path in filter(None, (csv, plot)):
        _check_output(path)
    progress = Progress(sys.stderr)
    try:
        findings = run(
            study, jobs=jobs, cluster=cluster, csv=csv, excel=excel, keep=keep, fresh=fresh, progress=progress
        )
    except KeyboardInterrupt:
        complain("Stopped before there was anything to report.")
        raise
    if isinstance(described := describe(findings), str):
        say(in_encoding(described, sys.stdout.encoding))
    else:
        print_json(described)
    sys.stdout.flush()
    for line in [*on_faults(findings), *(write_plot(findings, plot) if plot else ())]:
        complain(line)
    if findings.stopped_by:
        again = " Run it again to go on from there." * bool(keep)
        complain(f"Stopped after {findings.games:,} of {study.games:,} games.{again}")
        if isinstance(findings.stopped_by, KeyboardInterrupt):
            raise findings.stopped_by
        complain(str(findings.stopped_by))
    if findings.stopped_by or any(result.crashed for result in findings.results):
        raise typer.Exit(FAULT)


def _check_output(path: Path) -> None:
    if path.name.startswith("-"):
        raise wrong_setting(f"`{path}` is not the name of a file", "`--csv` and `--plot` each take the file to write.")
    if path.suffix.lower() in (".rules", ".yaml", ".yml", ".py", ".kept"):
        raise wrong_setting(f"results are not written to a `{path.suffix}` file such as `{path}`")
    if path.is_dir():
        raise wrong_setting(f"cannot write `{path}`: it is a folder")
    if not path.parent.is_dir():
        raise wrong_setting(f"cannot write `{path}`: there is no folder `{path.parent}`")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise wrong_setting(f"cannot write `{path}`: permission denied")

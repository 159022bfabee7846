"""The options and the output that the lab's commands share."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rulesrun.cli.common import FAULT, complain, print_json, say
from rulesrun_dsl.diagnostics import wrong_setting
from rulesrun_dsl.english import counted

if TYPE_CHECKING:
    from rulesrun.lab.analysis.evidence import Evidence, Result
    from rulesrun.lab.bench import Bench
    from rulesrun.lab.design.requests import Request

_SEATS_HELP = (
    "A bot for each seat, or one for all: random, greedy, mcts:200, mcts:50-NAME (never uses NAME), mcts:50+NAME"
    " (prefers it), file.py:Name. Default: a search that suits the game."
)
_GAMES_HELP = "How many games to play. Default: as many as suit the game, up to 1,000."
_TIME_HELP = "Take about so long, as in 30s or 5m. The results then depend on the machine's speed."
_GOAL_HELP = "`fair` for equal seats, which is the default, or a measure and its value, as in rounds=12 or wins.p1=40%."
GamesOption = Annotated[int | None, typer.Option("--games", metavar="N", min=1, help=_GAMES_HELP)]
TimeOption = Annotated[str | None, typer.Option("--time", metavar="TIME", help=_TIME_HELP)]
GoalOption = Annotated[str | None, typer.Option("--goal", metavar="GOAL", help=_GOAL_HELP)]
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


def request_of(
    seats: str | None, games: int | None, rotate: bool, seed: int, max_moves: int, time: str | None
) -> Request:
    from rulesrun.lab.design.arms import Seats
    from rulesrun.lab.design.requests import Request, seconds_of

    return Request(None if seats is None else Seats.parse(seats), games, rotate, seed, max_moves, seconds_of(time))


def check_outputs(csv: Path | None = None, excel: bool = False, plot: Path | None = None) -> None:
    """Before the games are played, and not after."""
    from rulesrun.lab.report.plots import check_plot

    if excel and not csv:
        raise wrong_setting("`--excel` says how to write the CSV: give `--csv FILE` too")
    if plot:
        check_plot(plot)
    for path in filter(None, (csv, plot)):
        check_output(path, "`--csv` and `--plot` each take the file to write.")


@contextmanager
def open_bench(jobs: int | None, cluster: str | None) -> Iterator[Bench]:
    from rulesrun.lab.bench import Bench
    from rulesrun.lab.run.progress import Progress

    if cluster is not None and jobs is not None:
        raise wrong_setting("`--jobs` is for this machine, and `--cluster` plays on others: give one of them")
    try:
        with closing(Bench(jobs, cluster, Progress(sys.stderr))) as bench:
            yield bench
    except KeyboardInterrupt:
        complain("Stopped before there was anything to report.")
        raise


def conclude(
    bench: Bench, told: str | dict[str, Any], results: Sequence[Result], notes: Iterable[str] = (), again: str = ""
) -> None:
    """The results come out even if the run was cut short, or some of its games crashed."""
    from rulesrun.lab.figures import in_encoding
    from rulesrun.lab.report.sentences import on_faults

    if isinstance(told, str):
        say(in_encoding(told, sys.stdout.encoding))
    else:
        print_json(told)
    sys.stdout.flush()
    if bench.crashed_trial and not any(result.crashed for result in results):
        results = [*results, bench.crashed_trial]
    for line in chain(on_faults(results), notes):
        complain(line)
    if bench.stopped_by:
        complain(f"Stopped after {counted(bench.games, 'game')}. {again}".strip())
        if isinstance(bench.stopped_by, KeyboardInterrupt):
            raise bench.stopped_by
        complain(str(bench.stopped_by))
    if bench.stopped_by or any(result.crashed for result in results):
        raise typer.Exit(FAULT)


def plotted(evidence: Evidence, path: Path | None) -> Iterator[str]:
    """It draws only when its notes are asked for, which is after the results are printed."""
    from rulesrun.lab.report.plots import write_plot

    yield from write_plot(evidence, path) if path else ()


def check_output(path: Path, usage: str) -> None:
    if path.name.startswith("-"):
        raise wrong_setting(f"`{path}` is not the name of a file", usage)
    if path.suffix.lower() in (".rules", ".yaml", ".yml", ".py", ".kept"):
        raise wrong_setting(f"results are not written to a `{path.suffix}` file such as `{path}`")
    if path.is_dir():
        raise wrong_setting(f"cannot write `{path}`: it is a folder")
    if not path.parent.is_dir():
        raise wrong_setting(f"cannot write `{path}`: there is no folder `{path.parent}`")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise wrong_setting(f"cannot write `{path}`: permission denied")

"""`rulesrun experiment`"""

from pathlib import Path
from typing import Annotated

import typer

from rulesrun.cli.common import JsonOption, complain
from rulesrun.lab import command_line as lab
from rulesrun_dsl.diagnostics import render

_KEEP_HELP = "Where the finished games are kept. Default: beside the experiment, as NAME.kept."


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE.yaml", help="The experiment.", readable=False)],
    games: Annotated[
        int | None, typer.Option("--games", metavar="N", min=1, help="Games an arm, in place of the file's number.")
    ] = None,
    seed: Annotated[int | None, typer.Option("--seed", metavar="N", help="In place of the file's seed.")] = None,
    seats: Annotated[
        str | None, typer.Option("--seats", metavar="BOT,...", help="In place of the file's bots.")
    ] = None,
    goal: lab.GoalOption = None,
    everything: lab.AllOption = False,
    jobs: lab.JobsOption = None,
    cluster: lab.ClusterOption = None,
    keep: Annotated[Path | None, typer.Option("--keep", metavar="FILE", help=_KEEP_HELP)] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Forget the kept games, and play all of them again.")] = False,
    csv: lab.CsvOption = None,
    excel: lab.ExcelOption = False,
    plot: lab.PlotOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run and rank many arms, sweeps, player counts and bots from one file. A stopped run goes on where it was."""
    from rulesrun.lab.bench import Files
    from rulesrun.lab.design.arms import Seats
    from rulesrun.lab.design.experiments import read_experiment
    from rulesrun.lab.report.data import experiment_data
    from rulesrun.lab.report.tables import experiment_report
    from rulesrun.lab.run.kept import SUFFIX

    study = read_experiment(file, games, seed, None if seats is None else Seats.parse(seats), goal)
    for warning in study.warnings:
        complain(render(warning))
    for path in dict.fromkeys(bot.path for arm in study.arms for bot in arm.method.seats.files):
        complain(f"This experiment runs the Python in {path}.")
    lab.check_outputs(csv, excel, plot)
    with lab.open_bench(jobs, cluster) as bench:
        evidence = bench.run(study, files=Files(csv, excel, keep or file.with_suffix(SUFFIX), fresh))
    told = experiment_data(evidence) if as_json else experiment_report(evidence, everything)
    lab.conclude(bench, told, evidence.results, lab.plotted(evidence, plot), "Run it again to go on from there.")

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
    """Run many arms, sweeps, player counts and bots from one file. An interrupted run goes on where it stopped."""
    from rulesrun.lab.design.experiments import read_experiment
    from rulesrun.lab.report.data import experiment_data
    from rulesrun.lab.report.tables import experiment_report
    from rulesrun.lab.run.kept import SUFFIX

    study = read_experiment(file, games, seed)
    for warning in study.warnings:
        complain(render(warning))
    for path in dict.fromkeys(bot.path for arm in study.arms for bot in arm.method.seats.files):
        complain(f"This experiment runs the Python in {path}.")
    lab.carry_out(
        study,
        experiment_data if as_json else lambda findings: experiment_report(findings, everything),
        jobs=jobs,
        cluster=cluster,
        csv=csv,
        excel=excel,
        plot=plot,
        keep=keep or file.with_suffix(SUFFIX),
        fresh=fresh,
    )

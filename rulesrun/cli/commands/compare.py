"""`rulesrun compare`"""

from typing import Annotated

import typer

from rulesrun.cli.common import GameArgument, JsonOption, PlayersOption, SetOption, VariantOption, load_game
from rulesrun.lab import command_line as lab
from rulesrun.lab.design.defaults import AS_IS, MAX_MOVES, SEED
from rulesrun_dsl.diagnostics import wrong_setting

_EDITED_HELP = "An edited copy of the game, or a variant file, to be the changed game."


def command(
    game: GameArgument,
    edited: Annotated[str | None, typer.Argument(metavar="[EDITED]", help=_EDITED_HELP, show_default=False)] = None,
    players: PlayersOption = None,
    assignments: SetOption = None,
    variants: VariantOption = None,
    games: lab.GamesOption = None,
    seats: lab.SeatsOption = None,
    time: lab.TimeOption = None,
    rotate: lab.RotateOption = False,
    seed: lab.StudySeedOption = SEED,
    max_moves: lab.MaxMovesOption = MAX_MOVES,
    measures: lab.MeasureOption = None,
    everything: lab.AllOption = False,
    jobs: lab.JobsOption = None,
    cluster: lab.ClusterOption = None,
    csv: lab.CsvOption = None,
    excel: lab.ExcelOption = False,
    plot: lab.PlotOption = None,
    as_json: JsonOption = False,
) -> None:
    """Tell what a change does: the game as it stands against the game with --set and --variant, on the same seeds."""
    from rulesrun.lab.bench import Files
    from rulesrun.lab.design.arms import change_name
    from rulesrun.lab.inquiries.checking import examine
    from rulesrun.lab.report.data import comparison_data
    from rulesrun.lab.report.tables import comparison_report

    request = lab.request_of(seats, games, rotate, seed, max_moves, time)
    base = load_game(game, request.players(players), None, None)
    if not (edited or assignments or variants):
        raise wrong_setting(
            "there is no change to compare the game with",
            f"Give `--set NAME=VALUE`, `--variant NAME_OR_FILE`, or an edited copy: `compare {game} mine.rules`.",
        )
    changed = load_game(edited or game, base.players, assignments, variants)
    name = change_name(changed.recipe.settings, [*filter(None, [edited]), *changed.recipe.variants])
    rules = {AS_IS: base, "changed" if name == AS_IS else name: changed}
    lab.check_outputs(csv, excel, plot)
    with lab.open_bench(jobs, cluster) as bench:
        evidence, findings = examine(bench, request, base.title, rules, measures or (), Files(csv, excel))
    told = comparison_data(evidence, findings) if as_json else comparison_report(evidence, findings, everything)
    lab.conclude(bench, told, evidence.results, lab.plotted(evidence, plot))

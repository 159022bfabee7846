"""`rulesrun simulate`"""

from rulesrun.cli.common import GameArgument, JsonOption, PlayersOption, SetOption, VariantOption, load_game
from rulesrun.lab import command_line as lab
from rulesrun.lab.design.defaults import MAX_MOVES, SEED


def command(
    game: GameArgument,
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
    """Let bots play many games, and measure them."""
    from rulesrun.lab.bench import Files
    from rulesrun.lab.design.arms import change_name, title_of
    from rulesrun.lab.inquiries.checking import examine
    from rulesrun.lab.report.data import simulation_data
    from rulesrun.lab.report.tables import simulation_report

    request = lab.request_of(seats, games, rotate, seed, max_moves, time)
    loaded = load_game(game, request.players(players), assignments, variants)
    rules = {change_name(loaded.recipe.settings, loaded.recipe.variants): loaded}
    lab.check_outputs(csv, excel, plot)
    with lab.open_bench(jobs, cluster) as bench:
        evidence, findings = examine(bench, request, title_of(loaded), rules, measures or (), Files(csv, excel))
    told = simulation_data(evidence, findings) if as_json else simulation_report(evidence, findings, everything)
    lab.conclude(bench, told, evidence.results, lab.plotted(evidence, plot))

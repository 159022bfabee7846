"""`rulesrun simulate`"""

from rulesrun.cli.common import GameArgument, JsonOption, PlayersOption, SetOption, VariantOption, load_game
from rulesrun.lab import command_line as lab
from rulesrun.lab.design.defaults import AS_IS, GAMES, MAX_MOVES, SEED


def command(
    game: GameArgument,
    players: PlayersOption = None,
    assignments: SetOption = None,
    variants: VariantOption = None,
    games: lab.GamesOption = GAMES,
    seats: lab.SeatsOption = None,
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
    from rulesrun.lab.design.arms import Arm, Method, Seats, change_name, study_of
    from rulesrun.lab.report.data import simulation_data
    from rulesrun.lab.report.tables import simulation_report

    method = Method(Seats.parse(seats), rotate, seed, max_moves)
    loaded = load_game(game, method.seats.players(players), assignments, variants)
    name = change_name(loaded.recipe.settings, loaded.recipe.variants)
    title = loaded.title if name == AS_IS else f"{loaded.title} with {name}"
    lab.carry_out(
        study_of(title, [Arm(name, loaded, method, games)], measures or ()),
        simulation_data if as_json else lambda findings: simulation_report(findings, everything),
        jobs=jobs,
        cluster=cluster,
        csv=csv,
        excel=excel,
        plot=plot,
    )

"""`rulesrun tune`"""

from typing import Annotated

import typer

from rulesrun.cli.common import GameArgument, JsonOption, PlayersOption, SetOption, VariantOption, load_game
from rulesrun.lab import command_line as lab
from rulesrun.lab.design.defaults import MAX_MOVES, SEED

_OPTION_HELP = "An option to search over its range, or over yours: NAME=1..10, NAME=2,5,8. Repeatable."
_GAMES_HELP = "Games for each value that is tried. The best few get more. Default: as many as suit the game."


def command(
    game: GameArgument,
    options: Annotated[list[str] | None, typer.Option("--option", metavar="NAME", help=_OPTION_HELP)] = None,
    goal: lab.GoalOption = None,
    players: PlayersOption = None,
    assignments: SetOption = None,
    variants: VariantOption = None,
    games: Annotated[int | None, typer.Option("--games", metavar="N", min=1, help=_GAMES_HELP)] = None,
    seats: lab.SeatsOption = None,
    time: lab.TimeOption = None,
    rotate: lab.RotateOption = False,
    seed: lab.StudySeedOption = SEED,
    max_moves: lab.MaxMovesOption = MAX_MOVES,
    jobs: lab.JobsOption = None,
    cluster: lab.ClusterOption = None,
    as_json: JsonOption = False,
) -> None:
    """Search options for the fairest seats, or for another goal, and confirm the best on fresh seeds."""
    from rulesrun.lab.design.goals import FAIR, goal_of
    from rulesrun.lab.design.measures import measures_of
    from rulesrun.lab.design.ranges import axes_of
    from rulesrun.lab.inquiries.tuning import tune
    from rulesrun.lab.report.tunings import tuning_data, tuning_report

    request = lab.request_of(seats, games, rotate, seed, max_moves, time)
    loaded = load_game(game, request.players(players), assignments, variants)
    axes = axes_of(loaded, options or ())
    wanted = goal_of(goal or FAIR, measures_of(loaded, request.seats.bots if request.seats else (), {}))
    with lab.open_bench(jobs, cluster) as bench:
        found = tune(bench, loaded, axes, wanted, request)
    is_whole = not bench.stopped_by
    told = tuning_data(found, bench.games, is_whole) if as_json else str(tuning_report(found, bench.games, is_whole))
    # A value that crashes is passed over. Only the crashes of the one that is recommended are a fault.
    lab.conclude(bench, told, [found.confirmed.result if found.confirmed and found.confirmed.result else found.as_is])

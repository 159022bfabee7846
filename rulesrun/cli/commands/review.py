"""`rulesrun review`"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from rulesrun.cli.common import GameArgument, JsonOption, SetOption, VariantOption, load_game
from rulesrun.lab import command_line as lab
from rulesrun.lab.design.defaults import MAX_MOVES, SEED
from rulesrun_dsl.diagnostics import wrong_setting

_PLAYERS_HELP = "Review it for so many alone. Default: the fewest, and the seats at every number."
_GAMES_HELP = "Games of the first step, to which the others are scaled. Default: about a minute's worth in all."
_SEATS_HELP = "The search that plays, as in mcts:100. Default: one that suits the game."


def command(
    game: GameArgument,
    players: Annotated[int | None, typer.Option("--players", metavar="N", help=_PLAYERS_HELP)] = None,
    assignments: SetOption = None,
    variants: VariantOption = None,
    games: Annotated[int | None, typer.Option("--games", metavar="N", min=1, help=_GAMES_HELP)] = None,
    seats: Annotated[str | None, typer.Option("--seats", metavar="mcts:N", help=_SEATS_HELP)] = None,
    time: lab.TimeOption = None,
    seed: lab.StudySeedOption = SEED,
    max_moves: lab.MaxMovesOption = MAX_MOVES,
    everything: Annotated[bool, typer.Option("--all", help="Show every action, face and effect.")] = False,
    jobs: lab.JobsOption = None,
    cluster: lab.ClusterOption = None,
    html: Annotated[Path | None, typer.Option("--html", metavar="FILE", help="Write one page, with plots.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Ask a designer's questions: luck or skill, fair seats, runaway leaders, and what is too strong or never used."""
    from rulesrun.lab.design.arms import title_of
    from rulesrun.lab.inquiries.reviewing import review
    from rulesrun.lab.report.page import page_of
    from rulesrun.lab.report.plots import need_plots
    from rulesrun.lab.report.reviews import review_data, review_report
    from rulesrun.lab.verdict.reviews import on_review

    if seats is not None and not re.fullmatch(r"mcts(:\w*)?", seats.strip().lower()):
        raise wrong_setting(
            f"a review cannot be played by `{seats}`",
            "It weakens and restricts one search: name it as in `--seats mcts:100`.",
        )
    request = lab.request_of(seats, games, False, seed, max_moves, time)
    loaded = load_game(game, players, assignments, variants)
    if html:
        lab.check_output(html, "`--html` takes the file to write.")
        need_plots("`--html`")
    with lab.open_bench(jobs, cluster) as bench:
        found = review(bench, title_of(loaded), loaded, request, every_count=players is None)
    findings, is_whole = on_review(found), not bench.stopped_by
    report = review_report(found, findings, bench.games, is_whole, everything)

    def written() -> Iterator[str]:
        if html:
            html.write_text(page_of(report), encoding="utf-8")
            yield f"The page is in {html}."

    told = review_data(found, findings, bench.games, is_whole) if as_json else str(report)
    lab.conclude(bench, told, found.surveys, written())

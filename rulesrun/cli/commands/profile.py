"""`rulesrun profile`: which lines of the rules cost the most, and the usual cure."""

from __future__ import annotations

import shutil
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, assert_never

import typer

from rulesrun.cli.common import (
    GameArgument,
    JsonOption,
    PlayersOption,
    SetOption,
    VariantOption,
    load_game,
    print_json,
    say,
)
from rulesrun_dsl.english import counted
from rulesrun_dsl.limits import MAX_MOVES
from rulesrun_interpreter.backend.python.counting import Work
from rulesrun_interpreter.profiling import LineCost, Profile, Task, profile

# Work a decision. Below the first no line is worth changing; the second is where the lab starts to drag.
_QUICK, _SLOW = 2_000, 20_000
_WORTH_A_CURE = 0.1
_MANY_MOVES = 100
_DOING = {Task.LISTING: "listing moves", Task.PLAYING: "playing them", Task.SCORING: "scoring"}
_GAMES_HELP = "How many random games to count. Default: a few seconds' worth."


def command(
    name: GameArgument,
    players: PlayersOption = None,
    assignments: SetOption = None,
    variants: VariantOption = None,
    games: Annotated[int | None, typer.Option("--games", metavar="N", min=1, help=_GAMES_HELP)] = None,
    seed: Annotated[int, typer.Option("--seed", metavar="N", help="The seed of the first game.")] = 0,
    max_moves: Annotated[
        int, typer.Option("--max-moves", metavar="N", min=1, help="Stop a game after so many decisions.")
    ] = MAX_MOVES,
    lines: Annotated[int, typer.Option("--lines", metavar="N", min=1, help="How many lines to show.")] = 10,
    json: JsonOption = False,
) -> None:
    """Show which lines of the rules cost the most, and the usual cure."""
    game = load_game(name, players, assignments, variants)
    data = _as_json(game.title, profile(game, seed, games, max_moves), lines)
    if json:
        print_json(data)
    else:
        say("\n".join(_as_text(data)))


def _as_json(title: str, found: Profile, most: int) -> dict[str, Any]:
    decisions, work = max(1, found.decisions), max(1, found.work)
    moves = found.moves.total() / decisions
    crowded = found.moves.most_common(1)[0][0] if moves > _MANY_MOVES else None
    needs_cures = work / decisions >= _QUICK
    return {
        "game": title,
        "games": found.games,
        "decisions": found.decisions,
        "work_a_decision": round(found.work / decisions),
        "moves_a_decision": round(moves, 1),
        "shares": {task.value: round(part / work, 3) for task, part in found.tasks.items()},
        "lines": [
            {
                "file": each.source.name,
                "line": each.line,
                "text": each.source.line_text(each.line).strip(),
                "share": round(each.work / work, 3),
                "task": each.task.value,
                "cure": _cure(each, crowded) if needs_cures and each.work >= _WORTH_A_CURE * work else None,
            }
            for each in found.lines[:most]
        ],
    }


def _cure(line: LineCost, crowded: str | None) -> str:
    """`crowded` is the action with the most moves, if there are many."""
    match line.mostly:
        case Work.SEARCH:
            return "This searches the board again and again. Keep its answer in a variable, set when the board changes."
        case Work.PARTS:
            return "This lists every way to pick the pieces. Ask for them one at a time, or for their number first."
        case Work.PIECES:
            return "This moves or shuffles many pieces. Dealing from a bag is random already, and needs no shuffle."
        case Work.LISTS:
            return "This builds or goes through a long list. Start from a shorter one, or work it out once with `let`."
        case Work.PLAIN:
            return _cure_of_loops(line.task, crowded)
        case _:
            assert_never(line.mostly)


def _cure_of_loops(task: Task, crowded: str | None) -> str:
    if task is not Task.LISTING:
        return "This counts everything afresh. Keep a running total in a variable, or look only at what changed."
    if crowded:
        return f"`{crowded}` has very many moves. Ask for its arguments one at a time, by ending it with a `choose`."
    return (
        "This is worked out for every move that might be legal. Draw the action's arguments from shorter lists, "
        "put its quickest `require` first, or keep the answer in a variable."
    )


def _as_text(data: dict[str, Any]) -> Iterator[str]:
    width, work = max(shutil.get_terminal_size().columns, 60), data["work_a_decision"]
    pace = "quick" if work < _QUICK else "middling" if work < _SLOW else "slow"
    shares = ", ".join(f"{_DOING[Task(task)]} {share:.0%}" for task, share in data["shares"].items())
    yield from textwrap.wrap(
        f"{data['game']} is {pace}: {work:,} operations a decision, with {data['moves_a_decision']:,g} moves to choose "
        f"from, over {counted(data['games'], 'random game')}.",
        width,
    )
    yield f"Where they go: {shares}."
    several_files = len({each["file"] for each in data["lines"]}) > 1
    files = [f"{Path(each['file']).name}:" if several_files else "line " for each in data["lines"]]
    places = [f"{file}{each['line']}" for file, each in zip(files, data["lines"], strict=True)]
    cures: set[str | None] = {None}
    yield from [""] if places else []
    for place, each in zip(places, data["lines"], strict=True):
        start = f"{each['share']:>4.0%}  {place:<{max(map(len, places))}}  "
        yield start + textwrap.shorten(each["text"], max(30, width - len(start)), placeholder=" ...")
        if each["cure"] not in cures:
            cures.add(each["cure"])
            yield from textwrap.wrap(each["cure"], width, initial_indent=" " * 6, subsequent_indent=" " * 6)

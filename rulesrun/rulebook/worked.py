"""The examples that have `##` text, played through and told, with the position before and after."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby

from attrs import evolve, frozen

from rulesrun.pictures.pieces import Painter
from rulesrun.pictures.tables import table_picture
from rulesrun.presentation.look import Look
from rulesrun.presentation.narration import story_of
from rulesrun.presentation.scene import Scores
from rulesrun.presentation.scores import ending_of, scores_of
from rulesrun.presentation.sight import Sight
from rulesrun.presentation.table import Table
from rulesrun.presentation.tabling import table_of
from rulesrun.rulebook import phrasing as e
from rulesrun.rulebook.cropping import changes, cropped, given_in, summary, without_idle_boards
from rulesrun.rulebook.document import (
    Block,
    Item,
    Panel,
    Paragraph,
    Picture,
    code,
    listing,
    paragraphs,
    strong,
    table,
    text,
)
from rulesrun.rulebook.drawing import painter_of
from rulesrun.rulebook.phrasing import tr, trn
from rulesrun_dsl import syntax as s
from rulesrun_dsl.wording import ENGLISH
from rulesrun_interpreter.examples.runner import run_example
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.play.state import State
from rulesrun_interpreter.text.moves import IllegalMove
from rulesrun_interpreter.text.reading import Reader


@frozen
class _Moment:
    """A line of an example, and the positions on either side of it."""

    line: s.Node
    before: State | None
    after: State


def worked_examples(game: Game) -> dict[str | None, list[Block]]:
    """By the first action that each tries, or None if it tries none.

    They are played under the rulebook's own settings, and one that does not hold there is left out.
    """
    recipe, games = game.recipe, {game.players: game}

    def load(players: int | None, options: dict[str, s.Node], variants: list[str]) -> Game:
        players = players or game.program.player_range[0]
        if players not in games:
            games[players] = Game(evolve(recipe, players=players).compile())
        return games[players]

    found: dict[str | None, list[Block]] = {}
    for example in (node for file in game.checked.stack.files.values() for node in file.body):
        if isinstance(example, s.Example) and example.doc and _is_about(game, example):
            moments: list[_Moment] = []
            result = run_example(_in_any_words(example), load, lambda *seen: moments.append(_Moment(*seen)))  # noqa: B023
            if moments and not result.failures:
                found.setdefault(_action_of(game, example), []).append(
                    _told(game, games[moments[0].after.game.players], example, moments)
                )
    return found


def _in_any_words(example: s.Example) -> s.Example:
    """Without its checks of wording, which a translation does not meet."""
    lines = (evolve(line, saying=None) if isinstance(line, s.Refused) else line for line in example.body)
    return evolve(example, body=tuple(line for line in lines if not isinstance(line, s.Told)))


def _is_about(game: Game, example: s.Example) -> bool:
    """Whether the variants and options that it asks for are in force."""
    variants = {line.name.text for line in example.body if isinstance(line, s.WithVariant)}
    options = [(line.target.span.text, line.value.span.text) for line in example.body if isinstance(line, s.WithOption)]
    return variants <= set(game.recipe.variants) and all(each in game.recipe.settings.items() for each in options)


def _action_of(game: Game, example: s.Example) -> str | None:
    moves = [line.move for line in example.body if isinstance(line, s.Play)]
    moves += [line.move for line in example.body if isinstance(line, s.Refused)]
    moves += [move for line in example.body if isinstance(line, s.OnlyMoves) for move in line.moves]
    names = (move.value.partition(" ")[0] for move in moves)
    return next((name for name in names if name in game.checked.rules.actions), None)


def _told(game: Game, played: Game, example: s.Example, moments: Sequence[_Moment]) -> Block:
    last = moments[-1].after
    look, painter = painter_of(played)
    count = (
        trn("({count} player.)", "({count} players.)", last.game.players) if last.game.players != game.players else ""
    )
    title = strong(tr("Example: {title}.", title=text(example.title.value).rstrip(".")))
    blocks: list[Block] = [Paragraph(e.sentences(title, count)), *paragraphs(example.doc)]
    givens: list[s.Given] = []
    for is_given, run in groupby(moments, lambda each: isinstance(each.line, s.Given)):
        if is_given:
            givens += [each.line for each in run if isinstance(each.line, s.Given)]
        else:
            blocks += _passage(look, painter, list(run), givens)
    sight = Sight(last, look, None)
    expected = (each for line in example.body if isinstance(line, s.Expect) for each in s.descendants(line))
    is_about_scores = s.Name("score") in expected and (
        last.over or not any(isinstance(each, s.Play) for each in example.body)
    )
    if is_about_scores and (scores := scores_of(sight)):
        blocks += _scores(scores)
    if verdict := sight.verdict:
        blocks.append(Paragraph(text(ending_of(look, verdict).text.text)))
    return Panel("example", blocks)


def _passage(look: Look, painter: Painter, moments: Sequence[_Moment], givens: Sequence[s.Given]) -> list[Block]:
    """The lines between one `given` and the next. Its pictures show only what was given, and what then changed."""
    first, last = moments[0].before or moments[0].after, moments[-1].after
    before, after = (table_of(Sight(state, look, None, is_asked=False), in_full=True) for state in (first, last))
    changed = changes(before, after)
    tried = (node for moment in moments for node in s.descendants(moment.line) if isinstance(node, s.Text))
    words = {word for move in tried for word in move.value.split()}
    shown = without_idle_boards(before, given_in(before, givens), changed, words)

    def picture(caption: str, state: State, whole: Table) -> list[Block]:
        part = cropped(whole, table_of(Sight(state, look, None, is_asked=False)), shown)
        return [Picture(caption, table_picture(painter, part, ()), summary(whole, shown))] if shown else []

    lines = [Item(line) for moment in moments for line in _lines(look, moment)]
    if not changed:
        return [*picture(tr("The position:"), first, before), *listing(lines)]
    return [*picture(tr("Before:"), first, before), *listing(lines), *picture(tr("After:"), last, after)]


def _lines(look: Look, moment: _Moment) -> Iterator[str]:
    state = moment.after
    player = text(look.player(state.to_move or 0).text)
    match moment.line:
        case s.Play():
            story = story_of(Sight(state, look, None, moment.before.decisions if moment.before else 0))
            yield e.sentences(*(text(told.text.text) for told in story))
        case s.Refused(_, move):
            reason = text(state.why_not(move.value, look.words) or "")
            yield tr(
                "{player} may not choose {move}: {reason}.",
                player=player,
                move=_typed(look, state, move.value),
                reason=reason.rstrip("."),
            )
        case s.OnlyMoves(_, moves):
            choices = e.series((_typed(look, state, move.value) for move in moves), "or")
            yield tr("{player} may choose only {moves}.", player=player, moves=choices)


def _typed(look: Look, state: State, move: str) -> str:
    """As the example has it, or in the labels of a translation."""
    if look.display.language != ENGLISH:
        with suppress(IllegalMove):
            raw = Reader(look.game.program, look.words).readings(move, state.offered)[0]
            move = look.game.move_for(raw).spelt(look.words)
    return code(text(move))


def _scores(scores: Scores) -> list[Block]:
    lines = (*scores.lines, *scores.totals)
    rows = [[e.capital(text(line.heading.text)), *map(str, line.points)] for line in lines]
    return table([tr("Scoring"), *(text(name.text) for name in scores.players)], rows)

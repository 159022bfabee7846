"""The commands for whoever is writing the rules."""

from __future__ import annotations

from attrs import evolve

from rulesrun.presentation.ink import ink, paragraphs
from rulesrun.saves import Save, SaveError
from rulesrun.saves.other_rules import under_edited_files
from rulesrun.terminal.console import Console
from rulesrun.terminal.match import Match
from rulesrun_dsl.analysis.secrecy.flow import require_visible
from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Expr, Var, const, local
from rulesrun_dsl.parsing import parse_expression
from rulesrun_dsl.source import Source, Span
from rulesrun_dsl.syntax import Node
from rulesrun_dsl.wording import marked, tr
from rulesrun_interpreter.examples import runner
from rulesrun_interpreter.play.state import State


def evaluate(console: Console, text: str) -> None:

    if not text:
        return console.say(tr("Give a value after it, written as in the rules: `:eval me.score`."))
    match, source = console.match, Source("typed", text)
    node = parse_expression(Span(source, 0, len(source.text)))
    is_secret = _is_secret(match.state, node)
    if is_secret:
        # Before it is worked out: even the mistake that it runs into may tell something.
        match.mark(marked("`:eval` showed a secret"))
        console.keep()
    type, value = runner.evaluate(match.state, node)
    warning = "\n" + tr("That is a secret, so the save is marked.") if is_secret else ""
    return console.say(t.spell(type, value) + warning)


def _is_secret(state: State, node: Node) -> bool:
    game, player = state.game, t.Named(state.game.program.players)
    me, rules = Var("me", player), game.checked.rules
    known: dict[str, Expr] = {
        "over": const(t.TRUTH, False),
        "winners": const(t.List(player), ()),
        "to_move": const(t.Maybe(player), state.to_move),
    }
    own = {*rules.components, *rules.terms, *rules.options}
    # The mover's own seat is `me`, so that `p1.hand` is no secret from p1.
    known |= {f"p{(state.to_move or 0) + 1}": local(me)}
    expr = game.checked.late_values.question(
        node, me, {name: value for name, value in known.items() if name not in own}
    )
    try:
        require_visible(game.program, expr, me)
    except RulesError:
        return True
    return False


def reload(console: Console, _: str) -> None:
    before = console.match.save
    game = under_edited_files(before, trace=console.match.game.trace, is_trusted=console.match.has_own_files)
    save = evolve(before, recipe=Save.of(game, before.seed).recipe)
    if save.checksum() == before.checksum():
        return console.say(tr("The rules files have not changed."))
    match, error = Match.as_far_as_it_goes(game, save, console.match.language)
    played = match.state.decisions
    if error:
        wrong = error.diagnostics[0]
        refusal = tr("Under the edited rules, {what}: {reason}.", what=wrong.title, reason=wrong.hint)
        console.say(refusal if isinstance(error, SaveError) else str(error))
        question = tr("Go on from before move {number}, and give up the moves from there on?", number=played + 1)
        if not console.confirms(ink(question)):
            return console.say(tr("The game goes on under the rules as they were."))
    match.has_own_files = console.match.has_own_files
    console.match = match
    console.match.mark(marked("rules reloaded"))
    console.keep()
    return console.say(
        tr("Reloaded, with {played} of {moves} moves played again.", played=played, moves=len(before.moves))
    )


def example(console: Console, title: str) -> None:
    from rulesrun.terminal.example_block import example_block

    match = console.match
    lines = paragraphs(example_block(match, title.strip('"“”') or "A position"))
    console.screen.answer(lines)
    if match.game.has_secrets:
        match.mark(marked("`:example` showed the secrets"))
        console.keep()
        console.say(tr("# That shows every secret, so the save is marked."))
    if console.screen.is_live:
        console.screen.keep(lines)
        console.say(tr("# This is printed again when you leave, to be copied."))

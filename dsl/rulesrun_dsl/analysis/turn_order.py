"""Warn where a change to the order of turns, or to who wins, does something else than it seems to say."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from attrs import evolve

from rulesrun_dsl import syntax as s
from rulesrun_dsl.analysis.one_turn import blocks_of_turn, repeated_in_a_turn
from rulesrun_dsl.diagnostics import Diagnostic, Label, warning
from rulesrun_dsl.merging.variants import Rules
from rulesrun_dsl.model.expressions import Const, Local
from rulesrun_dsl.model.index import Index
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.program import Program, When
from rulesrun_dsl.model.statements import Assign, Block, If, Statement, Turns, walk
from rulesrun_dsl.model.stores import Variable


def turn_order_surprises(rules: Rules, index: Index, program: Program) -> list[Diagnostic]:
    found = [*_lost_extra_turns(program), *_reversed_rounds(program), *_replaced_winners(program)]
    if _changes(program.blocks(), program.own.skips):
        _follow_skips(rules.setup, [], index, found)
        _follow_skips(rules.flow, [], index, found)
        faces = [row for rows in rules.rows.values() for row in rows.values()]
        for declared in (*rules.terms.values(), *rules.actions.values(), *rules.triggers.values(), *faces):
            if isinstance(declared, s.Step | s.Action | s.Trigger | s.Face):
                _follow_skips(declared.body or (), [], index, found)
    return list({(each.span, each.title): each for each in found}.values())


def _changes(blocks: Iterable[Block], variable: Variable) -> list[Assign]:
    statements = (each for block in blocks for each in walk(block))
    return [each for each in statements if isinstance(each, Assign) and each.target.variable is variable]


def _lost_extra_turns(program: Program) -> Iterator[Diagnostic]:
    gives = _changes(program.blocks(), program.own.given_turn)
    to_me: set[Statement] = {each for each in gives if isinstance(each.value, Local) and each.value.var.name == "me"}
    # A card that the game has only one of is hardly played twice in a turn.
    unique = [each.body for each in program.effects if each.piece_type.faces[each.face].copies == 1]
    if not to_me or (len(to_me) == 1 and to_me.issubset(_changes(unique, program.own.given_turn))):
        return
    for give in repeated_in_a_turn(program, to_me):
        yield warning(
            "the turn may have been given already, and given turns do not add up",
            give.span,
            "for extra turns that add up, write `give extra turn to me`",
        )


def _reversed_rounds(program: Program) -> Iterator[Diagnostic]:
    if len(program.players.names) < 3 or not _changes(program.blocks(), program.own.direction):
        return
    for turns in walk(program.flow):
        if isinstance(turns, Turns) and turns.once:
            later = evolve(turns, body=tuple(each for each in turns.body if not _is_for_the_first(each, turns)))
            for reverse in _changes(blocks_of_turn(program, later), program.own.direction):
                yield warning(
                    "reversing part of the way round gives some players a second turn, and others none",
                    reverse.span,
                    "to give each one turn, keep a list of who has `played`, and write `if me in played: end turn`",
                    [Label(turns.span, "and here, `take turns until count(played) == count(Player)`")],
                )


def _is_for_the_first(statement: Statement, turns: Turns) -> bool:
    """Whether it is `if me == p1:`, of the player who starts. From there, either way round reaches everyone."""
    if not isinstance(statement, If) or statement.otherwise or statement.condition.op is not Op.EQUAL:
        return False
    match *statement.condition.args, turns.first:
        case Local() as player, Const() as seat, Const() as first:
            return player.var is turns.me and seat.value == first.value
    return False


def _replaced_winners(program: Program) -> Iterator[Diagnostic]:
    """After `end game`, the triggers at the end of the game run, and those of the turn and phases that it leaves."""
    winners = program.own.winners
    closing = [trigger for trigger in program.triggers if trigger.event is When.END]
    naming = _changes(program.blocks(), winners) if closing else []
    for trigger in closing:
        own = _changes([trigger.body], winners)
        earlier = next((each for each in naming if each not in own), None)
        for late in own:
            # A test at the end of each turn is the usual way to win, and seldom holds in a turn that ended the game.
            if earlier and (trigger.subject == "game" or late in trigger.body):
                yield warning(
                    "this also runs after another `end game won by`, and replaces its winners",
                    late.span,
                    "for who wins when nobody was named, write `won by PLAYERS` under `scoring:`",
                    [Label(earlier.span, "these winners would be replaced")],
                )


def _follow_skips(body: s.Body, skips: list[s.TurnOrder], index: Index, found: list[Diagnostic]) -> list[s.TurnOrder]:
    """Go through lines that come after these `skips`, and give those that may have run by their end."""
    for line in body:
        if isinstance(line, s.If):
            found += _stale_next_players(line.condition, skips, index)
            ways = [_follow_skips(way, skips, index, found) for way in (line.body, line.otherwise)]
            skips = list({each.span: each for way in ways for each in way}.values())
        elif isinstance(line, s.Turns):
            _follow_skips(line.body, [], index, found)
        elif inner := getattr(line, "body", None):
            skips = _follow_skips(inner, skips, index, found)
        elif isinstance(line, s.TurnOrder) and line.verb == "skip":
            if _is_next_player(line.players, index):
                found += map(_even_if_skipped, [line.players], skips[:1])
            skips = [*skips, line]
        elif isinstance(line, s.End):
            return []
        else:
            found += _stale_next_players(line, skips, index)
    return skips


def _stale_next_players(node: s.Node, skips: list[s.TurnOrder], index: Index) -> list[Diagnostic]:
    """After `skip next_player`, the name is commonly meant for the same player, who may also have to draw."""
    skip = next((each for each in skips if each.players not in (s.Name("next_player"), s.Name("me"))), None)
    return (
        [_even_if_skipped(each, skip) for each in s.descendants(node) if _is_next_player(each, index)] if skip else []
    )


def _is_next_player(node: s.Node, index: Index) -> bool:
    """A game's own name has a reference, and the language's has none."""
    return node == s.Name("next_player") and index.type_of(node) is not None and not index.reference_at(node.span)


def _even_if_skipped(name: s.Node, skip: s.TurnOrder) -> Diagnostic:
    return warning(
        "`next_player` is the next in order, even if they are to miss their turn",
        name.span,
        "for who will in fact play, write `next_to_play`",
        [Label(skip.span, "a turn is skipped here")],
    )

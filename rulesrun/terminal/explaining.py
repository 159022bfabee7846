"""Help, from the `##` lines of the rules."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from rulesrun.presentation import explaining
from rulesrun.presentation.asking import action_of
from rulesrun.presentation.ink import BOLD, DIM, Ink, ink, joined
from rulesrun.presentation.look import DRAWN, Look
from rulesrun.presentation.naming import names_for
from rulesrun.presentation.sentences import prose, tr_ink
from rulesrun.presentation.sight import Sight
from rulesrun.presentation.things import described
from rulesrun.terminal import offers
from rulesrun.terminal.drawing.columns import Column, tabulated
from rulesrun.terminal.drawing.shapes import shape_of
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.program import Option, Order, Scoring
from rulesrun_dsl.wording import listed, tr


def usage(sight: Sight, action: str) -> str:
    return offers.usage(action_of(sight.look, action))


def action_line(sight: Sight, action: str) -> Ink:
    return ink(usage(sight, action), BOLD) + "  " + prose(sight.game.program.actions[action].doc)


def how_to_move(sight: Sight, offered: Sequence[str], width: int, is_interactive: bool) -> list[Ink]:
    example, actions = sight.moves[0].spelt(sight.look.words), sight.game.program.actions
    usages = Column(Ink(), tuple(ink("  " + usage(sight, name), BOLD).glued() for name in offered))
    docs = Column(Ink(), tuple(ink(prose(actions[name].doc)) for name in offered))
    return [
        tr_ink("Type a move, such as `{example}`. The start of a word will do.", example=example),
        *([tr_ink("Tab completes it, and an action typed alone asks for the rest.")] if is_interactive else []),
        tr_ink("Actions").styled(DIM),
        *tabulated([usages, docs], width),
    ]


def about(sight: Sight, word: str) -> list[Ink]:
    """With the shape of a piece that has one."""
    things = [each for each in names_for(sight.look, word) if each.category == "thing"][:1]
    shapes = (shape_of(described(sight.look, each.name, DRAWN, each.board)) for each in things)
    return [*explaining.about(sight, word), *("  " + line for shape in shapes for line in shape)]


def rules(sight: Sight) -> list[Ink]:
    program, look = sight.game.program, sight.look
    scoring = program.scoring
    pieces = [(look.heading("board", each.name), each.doc) for each in program.piece_types.values()]
    faces = [(look.thing(face.name), face.doc) for each in program.piece_types.values() for face in each.faces]
    boards = [(look.heading("board", name), each.doc) for name, each in program.domains.items()]
    zones = [(look.heading("zone", name), each.doc) for name, each in program.stores.items()]
    options = [(_setting(look, each), each.doc) for each in program.options.values()]
    return [
        look.title.styled(BOLD),
        *([ink(prose(program.doc))] if program.doc else []),
        *_section(tr("Phases"), ((look.heading("phase", name), doc) for name, doc in program.phase_docs.items())),
        *_section(
            tr("Actions"), ((ink(usage(sight, name)), each.doc or " ") for name, each in program.actions.items())
        ),
        *_section(tr("What happens by itself"), ((Ink(), doc) for doc in program.trigger_docs.values())),
        *_section(tr("Scoring"), ((look.heading("line", line.name), line.doc or " ") for line in scoring.lines)),
        *(["  " + _who_wins(look, scoring)] if scoring.order else []),
        *_section(tr("Components"), [*pieces, *faces, *boards, *zones]),
        *_section(tr("Options"), options),
        *_section(tr("Variants in play"), [(Ink(), listed(map(look.words.word, sight.game.recipe.variants)))]),
        Ink(),
        tr_ink("`rulesrun rulebook` writes the rules out in full.").styled(DIM),
    ]


def _setting(look: Look, option: Option) -> Ink:
    """As `--set` takes it, unless its name is translated."""
    if option.name in look.display.names:
        return f"{look.display.names[option.name]} = " + look.value(option.type, option.value, separator=", ")
    return ink(f"{option.name} = {t.spell(option.type, option.value)}")


def _who_wins(look: Look, scoring: Scoring) -> Ink:
    first = tr_ink("The highest score wins.") if scoring.order is Order.HIGHEST else tr_ink("The lowest score wins.")
    ties = joined((f"`{each.span.text}`" for each in scoring.tie_breaks), ", ")
    return joined([first, look.tie_rule or (tr_ink("A tie is broken by {rules}.", rules=ties) if ties else "")])


def _section(title: str, entries: Iterable[tuple[Ink, str]]) -> list[Ink]:
    lines = ["  " + joined([name.styled(BOLD), prose(doc)], "  ") for name, doc in entries if doc]
    return [Ink(), ink(title, DIM), *lines] if lines else []

"""Help, from the `##` lines of the rules."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from rulesrun.presentation.ink import BOLD, DIM, Ink, ink, joined
from rulesrun.presentation.look import SPOKEN
from rulesrun.presentation.sight import Sight
from rulesrun.terminal.choices import folded
from rulesrun.terminal.drawing.columns import Column, tabulated
from rulesrun.terminal.drawing.shapes import shape_of
from rulesrun.terminal.offers import usage
from rulesrun_dsl.english import listed
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.stores import Zone


def _prose(doc: str) -> str:
    return " ".join(doc.split())


def action_line(sight: Sight, action: str) -> Ink:
    return ink(usage(sight, action), BOLD) + "  " + _prose(sight.game.program.actions[action].doc)


def how_to_move(sight: Sight, offered: Sequence[str], width: int, is_interactive: bool) -> list[Ink]:
    example, actions = sight.moves[0].spelt(sight.look.words), sight.game.program.actions
    usages = Column(Ink(), tuple(ink("  " + usage(sight, name), BOLD).glued() for name in offered))
    docs = Column(Ink(), tuple(ink(_prose(actions[name].doc)) for name in offered))
    return [
        ink(f"Type a move, such as `{example}`. The start of a word will do."),
        *([ink("Tab completes it, and an action typed alone asks for the rest.")] if is_interactive else []),
        ink("Actions", DIM),
        *tabulated([usages, docs], width),
    ]


def about(sight: Sight, word: str) -> list[Ink]:
    """The face, place, zone or variable of this name or label."""
    look, program, lines = sight.look, sight.game.program, []
    for name, (declared, _) in look.members.items():
        if folded(word) in (folded(name), folded(look.thing(name).text)):
            things = sight.game.checked.index.things.get(name.partition("(")[0], [])
            doc = next((each.doc for each in things if each.doc), declared.doc)
            lines.append(joined([look.thing(name).styled(BOLD), _prose(doc) or f"One of {declared.name}."], "  "))
            values = (look.value(type, value, SPOKEN, ", ") or "none" for type, value in look.attributes(name))
            lines += [ink(f"  {each}: ", DIM) + value for each, value in zip(declared.attributes, values, strict=False)]
            lines += ["  " + line for line in shape_of(look, name)]
    for name, store in program.stores.items():
        if folded(word) in (folded(name), folded(look.heading("zone", name).text)):
            holds = (
                f"{store.kind} of {t.bare_name(store.holds)}" if isinstance(store, Zone) else t.bare_name(store.type)
            )
            lines.append(joined([look.heading("zone", name).styled(BOLD), ink(holds, DIM), _prose(store.doc)], "  "))
    return lines


def rules(sight: Sight) -> list[Ink]:
    program, look = sight.game.program, sight.look
    scoring = program.scoring
    ties = "".join(f", then by `{each.span.text}`" for each in scoring.tie_breaks)
    pieces = [(ink(each.name), each.doc) for each in program.piece_types.values()]
    faces = [(look.thing(face.name), face.doc) for each in program.piece_types.values() for face in each.faces]
    boards = [(look.heading("board", name), each.doc) for name, each in program.domains.items()]
    zones = [(look.heading("zone", name), each.doc) for name, each in program.stores.items()]
    options = [(ink(f"{name} = {t.spell(each.type, each.value)}"), each.doc) for name, each in program.options.items()]
    return [
        ink(program.title, BOLD),
        *([ink(_prose(program.doc))] if program.doc else []),
        *_section("Phases", ((look.heading("phase", name), doc) for name, doc in program.phase_docs.items())),
        *_section("Actions", ((ink(usage(sight, name)), each.doc or " ") for name, each in program.actions.items())),
        *_section("What happens by itself", ((Ink(), doc) for doc in program.trigger_docs.values())),
        *_section("Scoring", ((look.heading("line", line.name), line.doc or " ") for line in scoring.lines)),
        *([ink(f"  The {scoring.order} score wins{ties}.")] if scoring.order else []),
        *_section("Components", [*pieces, *faces, *boards, *zones]),
        *_section("Options", options),
        *_section("Variants in play", [(Ink(), listed(sight.game.recipe.variants, "and"))]),
        Ink(),
        ink("`rulesrun rulebook` writes the rules out in full.", DIM),
    ]


def _section(title: str, entries: Iterable[tuple[Ink, str]]) -> list[Ink]:
    lines = ["  " + joined([name.styled(BOLD), _prose(doc)], "  ") for name, doc in entries if doc]
    return [Ink(), ink(title, DIM), *lines] if lines else []

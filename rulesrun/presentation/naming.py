"""From a name as it stands in a scene, be it a label, a short name or a symbol, to what it names."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from weakref import WeakKeyDictionary

from attrs import frozen

from rulesrun.presentation.choices import Action, Sort
from rulesrun.presentation.look import DRAWN, SPOKEN, TIGHT, Look
from rulesrun.presentation.sight import Sight
from rulesrun.presentation.things import heading_of
from rulesrun_dsl.model.display import types_in
from rulesrun_dsl.model.domains import Domain
from rulesrun_dsl.model.stores import Zone, ZoneKind

_MOST_WORDS = 8


@frozen
class Name:
    """`category` is one of `display`'s, or `attribute`. A place has its `board`."""

    category: str
    name: str
    board: Domain | None = None


_known: WeakKeyDictionary[Look, dict[str, list[Name]]] = WeakKeyDictionary()


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("_", " ")


def spellings(look: Look) -> dict[str, list[Name]]:
    """By each folded spelling."""
    if look not in _known:
        found: dict[str, list[Name]] = {}
        for name, texts in _names(look):
            for spelling in dict.fromkeys(filter(None, (folded(text).strip() for text in texts))):
                found.setdefault(spelling, []).append(name)
        _known[look] = found
    return _known[look]


def names_for(look: Look, word: str) -> list[Name]:
    """A count, a position before it, or a plural's ending, is passed over."""
    known, word = spellings(look), folded(word).strip()
    bare = re.sub(r"^\d+[ :×]\s*", "", word)
    tries = (word, bare, bare.removesuffix("s"), bare.removesuffix("es"), re.sub(r" ?\d+[가-힣]{0,2}$", "", word))
    return next((known[each] for each in tries if each in known), [])


def _names(look: Look) -> Iterator[tuple[Name, list[str]]]:
    program, forms = look.game.program, (SPOKEN, DRAWN, TIGHT, ("short", "label"))
    for name, (declared, _) in look.members.items():
        if not isinstance(declared, Domain) or declared.name not in program.domains:
            aliases = look.words.aliases.get(("thing", name), ())
            yield Name("thing", name), [name, *aliases, *(look.thing(name, form).text for form in forms)]
    for board in program.domains.values():
        heading = look.heading("board", board.name).text
        for name in board.names:
            yield (
                Name("thing", name, board),
                [name, f"{heading} {name}", *(look.thing(name, form).text for form in forms)],
            )
    categories = {
        "zone": [name for name, store in program.stores.items() if not getattr(store, "own", False)],
        "note": list(look.display.notes),
        "board": list(types_in(program)),
        "phase": list(program.phase_docs),
        "line": [line.name for line in program.scoring.lines],
    }
    for category, names in categories.items():
        for name in names:
            yield Name(category, name), [name, *(look.heading(category, name, form).text for form in forms)]
    for name in dict.fromkeys(name for declared in types_in(program).values() for name in declared.attributes):
        yield Name("attribute", name), [name, heading_of(look, name).text]


def action_spellings(look: Look) -> dict[str, str]:
    """The name of each action, by each folded way to type it in full."""
    words, actions = look.words, look.game.program.actions
    aliases = {folded(each): name for name in actions for each in words.aliases.get(("action", name), ())}
    labels = {folded(words.name("action", name)): name for name in actions}
    return aliases | labels | {folded(name): name for name in actions}


def action_and_rest(look: Look, line: str) -> tuple[str, str]:
    """A typed move's first word, or the name of the action that its first words spell in full; and what follows."""
    words, actions = line.split(), action_spellings(look)
    for size in range(min(len(words), _MOST_WORDS), 0, -1):
        if name := actions.get(folded(" ".join(words[:size]))):
            return name, " ".join(words[size:])
    return "".join(words[:1]), " ".join(words[1:])


def in_rules_names(sight: Sight, action: Action, typed: str) -> Iterator[str]:
    """Typed arguments, with what the table shows for a thing put as the rules spell it. One name may mean several."""
    words, parts = typed.replace(",", " ").split(), list[list[str]]()
    while words:
        size, things = _longest_name(sight.look, words)
        parts.append(things or _in_a_row(sight, action, words[0]) or [re.sub(r"^\d+:", "", words[0])])
        words = words[size:]
    for choice in range(max(map(len, parts), default=0)):
        yield " ".join(each[min(choice, len(each) - 1)] for each in parts)


def _longest_name(look: Look, words: Sequence[str]) -> tuple[int, list[str]]:
    """How many of the first words it is, and the things that it may mean."""
    for size in range(min(len(words), _MOST_WORDS), 0, -1):
        spelling = folded(" ".join(words[:size]))
        things = [each.name for each in spellings(look).get(spelling, ()) if each.category == "thing"]
        if things and not spelling.isdecimal():
            return size, list(dict.fromkeys(things))
    return 1, []


def _in_a_row(sight: Sight, action: Action, word: str) -> list[str]:
    """The piece at this position of the one row that the action takes pieces from."""
    stores = sight.game.program.stores
    zones = [
        stores[name] for each in action.parameters if each.sort is Sort.PIECE for name in each.zones if name in stores
    ]
    rows = [zone for zone in zones if isinstance(zone, Zone) and zone.kind is ZoneKind.ROW]
    has_numbers = any(each.sort in (Sort.NUMBER, Sort.PIECES) for each in action.parameters)
    if len(rows) != 1 or has_numbers or not (word.isdecimal() and len(word) < 5 and int(word)):
        return []
    if not all(owner.is_player for owner in rows[0].owners):
        return []
    held = sight.content(rows[0].name, [f"p{(sight.seat or 0) + 1}"] if rows[0].owners else []) or []
    return list(filter(None, held[int(word) - 1 : int(word)]))

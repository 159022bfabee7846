"""The legal moves as a tree of choices, one argument at a time: for the summary, completion and guided input."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import Any

from attrs import evolve, frozen

from rulesrun.presentation.ink import Ink, joined
from rulesrun.presentation.look import DRAWN, SPOKEN
from rulesrun.presentation.sight import Sight
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.statements import Parameter
from rulesrun_dsl.model.stores import Zone
from rulesrun_interpreter.text.moves import Move
from rulesrun_interpreter.text.spelling import BETWEEN_BAGS, LEFT_OUT

# More bags than this, or than _MOST_OF_ONE_SIZE that are all as large, are chosen piece by piece. So are more lists of
# places than that.
_MOST_WHOLE_BAGS, _MOST_OF_ONE_SIZE = 60, 12


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("_", " ")


@frozen
class Choice:
    """The `moves` that start with `words`. `fixed` of their arguments are settled, and `picked` pieces of the next.

    `name` is the last word as the rules spell it.
    """

    sight: Sight
    moves: tuple[Move, ...]
    words: tuple[str, ...] = ()
    name: str = ""
    fixed: int = 0
    picked: tuple[str, ...] = ()

    @staticmethod
    def of(sight: Sight) -> Choice:
        return Choice(sight, tuple(sight.moves))

    @property
    def word(self) -> str:
        return self.words[-1]

    @property
    def text(self) -> str:
        text = " ".join(filter(None, self.words))
        if len(self.words) < 2 or len(self.parameters) < 2 or self.open is not None:
            return text
        # The words of a bag, with its counts, can run into those of the next argument.
        move = self.moves[0]
        has_a_bag = any(isinstance(value, list) for value in move.arguments.values())
        if move.is_spelt_in_full or (has_a_bag and not self.sight.means(text, move)):
            return move.spelt(self.sight.look.words)
        return text

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return self.sight.game.program.actions[self.moves[0].action].parameters

    @property
    def open(self) -> int | None:
        """Which argument is to be chosen next."""
        later = range(self.fixed, len(self.parameters))
        return next((at for at in later if any(move.raw[at + 1] is not None for move in self.moves)), None)

    @property
    def is_piece_by_piece(self) -> bool:
        if (at := self.open) is not None and t.board_of(self.parameters[at].var.type):
            return bool(self.picked) or len({move.raw[at + 1] for move in self.moves}) > _MOST_OF_ONE_SIZE
        if at is None or not isinstance(type := t.definite(self.parameters[at].var.type), t.Bag):
            return False
        bags = {move.raw[at + 1] or 0 for move in self.moves}
        one_size = len(bags) > _MOST_OF_ONE_SIZE and len(set(map(type.family.size, bags))) == 1
        return bool(self.picked) or len(bags) > _MOST_WHOLE_BAGS or (one_size and type.family.size(min(bags)) > 1)

    def onward(self) -> list[Choice]:
        words = self.sight.look.words
        if not self.words:
            actions = _grouped((move.action, move) for move in self.moves)
            return [Choice(self.sight, moves, (words.name("action", name),), name) for name, moves in actions.items()]
        if (at := self.open) is None:
            return []
        if self.is_piece_by_piece:
            return self._pieces(at)
        type, found = self.parameters[at].var.type, []
        is_second_bag = (
            sum(isinstance(t.definite(each.var.type), t.Bag | t.List) for each in self.parameters[: at + 1]) > 1
        )
        for value, moves in _grouped((move.raw[at + 1], move) for move in self.moves).items():
            plain = t.plain(type, value)
            if isinstance(plain, list):
                counts = Counter(plain).items()
                spelt = [
                    [f"{count} " * (count > 1) + name for name, count in each]
                    for each in (counts, [(words.name("thing", name), count) for name, count in counts])
                ]
                name, word = (" ".join([BETWEEN_BAGS] * is_second_bag + each) for each in spelt)
            else:
                name = "" if value is None else t.spell(type, value)
                word = words.name("thing", name)
                inside = word.removesuffix(")").partition("(")[2]
                word = inside if inside.isdecimal() and len(getattr(t.definite(type), "types", ())) == 1 else word
            found.append(Choice(self.sight, moves, (*self.words, word), name, at + 1))
        return found

    def ends(self) -> Iterator[Choice]:
        """The whole moves that this leads to."""
        if self.words and self.open is None:
            yield self
        for each in self.onward():
            yield from each.ends()

    def _pieces(self, at: int) -> list[Choice]:
        type, picked = self.parameters[at].var.type, Counter(self.picked)
        left = [(Counter(t.plain(type, move.raw[at + 1]) or ()) - picked, move) for move in self.moves]
        found = []
        for name, moves in _grouped((name, move) for rest, move in left for name in rest or [""]).items():
            is_whole = not name or all(rest.total() == 1 for rest, _ in left if name in rest)
            choice = Choice(self.sight, moves, (*self.words, self.sight.look.words.name("thing", name)), name, at + 1)
            found.append(choice if is_whole else evolve(choice, fixed=at, picked=(*self.picked, name)))
        if board := t.board_of(type):
            return sorted(found, key=lambda each: board.names.index(each.name) if each.name else -1)
        members = self.sight.look.members
        return sorted(found, key=lambda each: members[each.name][1] if each.name else -1)

    def meaning(self) -> Ink:
        """What this choice is: by `explain`, or else what the place holds, or what the rules say of it."""
        sight, look, action = self.sight, self.sight.look, self.moves[0].action
        if len(self.words) == 1:
            return Ink() + " ".join(sight.game.program.actions[action].doc.split())
        if self.picked and t.board_of(self.parameters[self.fixed].var.type):
            return Ink()
        template = look.display.get("action", action, "explain")
        values = self.moves[0].raw[1 : None if len(self.moves) == 1 else self.fixed + 1]
        if template and (explained := sight.fill(template, values, SPOKEN)):
            return explained
        type = t.definite(self.parameters[self.fixed - 1].var.type) if self.fixed and not self.picked else None
        if isinstance(type, t.Named) and type.domain.is_board and self.name:
            return joined(self._held_at(type), "; ")
        things = sight.game.checked.index.things.get(self.name, [])
        explanation = sight.explanation(self.name) if self.name in look.members else ""
        return joined([explanation, " ".join(things[0].doc.split() if things else [])], "  ")

    def _held_at(self, board: t.Named) -> Iterator[Ink]:
        look = self.sight.look
        for store in self.sight.game.program.stores.values():
            if isinstance(store, Zone) and store.owners and store.owners[-1].type == board:
                owners = [f"p{(self.sight.seat or 0) + 1}", self.name][-len(store.owners) :]
                if seen := list(filter(None, self.sight.content(store.name, owners) or ())):
                    yield look.heading("zone", store.name) + " " + look.pieces(seen, DRAWN)

    @property
    def initials(self) -> str | None:
        parts = [part if part.isdigit() else part[0] for part in folded(self.word).split() if part != "of"]
        return "".join(parts) if len(parts) > 1 else None

    def begins_with(self, typed: str) -> bool:
        """`2 red` is found by `re` too, and `10 of clubs` by `10c`."""
        spellings = [folded(self.word), folded(self.name)]
        if typed == self.initials:
            return True
        return any(each.startswith(typed) or each.lstrip("0123456789 ").startswith(typed) for each in spellings)

    def after(self, typed: str) -> list[tuple[Choice, str]]:
        """Each choice that the whole words at the start of `typed` may mean, with what follows them."""
        onward = self.onward()
        typed = self._past_marks(typed)
        whole = [
            (each, typed[len(spelling) :].lstrip())
            for each in onward
            for spelling in {folded(each.word), folded(each.name)}
            if spelling and typed.startswith(spelling + " ")
        ]
        word, space, rest = typed.partition(" ")
        begun = [each for each in onward if space and not word.isdigit() and each.begins_with(word)]
        begun = [each for each in begun if each.initials == word] or begun
        return whole or [(each, rest.lstrip()) for each in begun if len(begun) == 1]

    def _past_marks(self, typed: str) -> str:
        """A `/` or `-` is part of a choice only before a second bag."""
        while typed[:2] in (f"{BETWEEN_BAGS} ", f"{LEFT_OUT} ") and not any(
            each.word.startswith(typed[0]) for each in self.onward()
        ):
            typed = typed[2:].lstrip()
        return typed

    def reached_by(self, line: str) -> Choice | None:
        """Where a move that is only begun has got to."""
        typed = folded(line).replace(",", " ").strip()
        if not typed:
            return self
        return next(filter(None, (each.reached_by(rest) for each, rest in self.after(typed + " "))), None)

    def completions(self, typed: str) -> Iterator[Choice]:
        """`typed` is folded."""
        typed = self._past_marks(typed)
        if len(self.words) != 1 or self.open is not None:
            yield from (each for each in self.onward() if each.word and each.begins_with(typed))
        for each, rest in self.after(typed):
            yield from each.completions(rest)


def _grouped(pairs: Iterator[tuple[Any, Move]]) -> dict[Any, tuple[Move, ...]]:
    groups: dict[Any, list[Move]] = {}
    for key, move in pairs:
        groups.setdefault(key, []).append(move)
    return {key: tuple(moves) for key, moves in groups.items()}

"""What a save holds, and the game that it gives."""

from __future__ import annotations

import hashlib
import json
import os
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from attrs import astuple, evolve, field, frozen

from rulesrun.loading import games_folder
from rulesrun_dsl.compiler import Recipe
from rulesrun_dsl.diagnostics import Diagnostic, RulesError
from rulesrun_dsl.files import LIBRARY, Bundle
from rulesrun_dsl.model.editions import FIRST_EDITION
from rulesrun_dsl.source import NOWHERE, Span
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.play.state import State
from rulesrun_interpreter.text.moves import IllegalMove, Move

LARGEST = 2_000_000
UNFINISHED, FINISHED, FAULT = STATUSES = ("unfinished", "finished", "fault")
_MOST_MATCHED_BY_ORDER = 500
EDITED = "The save has been edited since it was written."
# Python holds a byte of a file's name that is not UTF-8 as a lone surrogate, which YAML cannot. A save has a character
# for private use in its place.
STRAY_BYTE_STAND_INS = {0xDC00 + byte: 0x10FE00 + byte for byte in range(0x80, 0x100)}


class SaveError(RulesError):
    """A save that cannot be read, written or played."""


def bad_save(title: str, span: Span = NOWHERE, hint: str = "", *notes: str) -> SaveError:
    return SaveError([Diagnostic(title, span, hint, notes=tuple(note for note in notes if note))])


@frozen
class Note:
    """What a player wrote down `after` so many moves."""

    after: int
    seat: int
    text: str


@frozen
class Save:
    """`marks` tell of what a fair game would not have had, such as an undo past a reveal.

    `folder` is where the game was started, if its rules are the user's own files. `sealed` has a seat and its move for
    each choice `together` that was made ahead of its turn. The rest is known only of a save that was read: whether it
    was `edited`, and the place of each move in its file.
    """

    recipe: Recipe
    seed: int
    moves: tuple[str, ...] = ()
    seats: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    status: str = UNFINISHED
    marks: tuple[str, ...] = ()
    folder: str = ""
    edited: bool = field(default=False, eq=False)
    move_spans: tuple[Span, ...] = field(default=(), eq=False, repr=False)
    notes: tuple[Note, ...] = ()
    sealed: tuple[tuple[int, str], ...] = ()

    @staticmethod
    def of(game: Game, seed: int, moves: Iterable[Move | str] = ()) -> Save:
        names = _portable_names(game.recipe.bundle)
        bundle = Bundle(
            {names[name]: text for name, text in game.recipe.bundle.texts.items()},
            {
                names.get(name, name): {reference: names[target] for reference, target in links.items()}
                for name, links in game.recipe.bundle.links.items()
            },
        )
        own_files = any(name == portable and not os.path.isabs(name) for name, portable in names.items())
        recipe = evolve(game.recipe, bundle=bundle)
        return Save(recipe, seed, tuple(map(str, moves)), folder=os.getcwd() if own_files else "")

    def game(self, *, trace: bool = False) -> Game:
        """The game under the rules that the save carries."""
        try:
            return Game(self.recipe.compile(), trace=trace)
        except RulesError as error:
            note = EDITED if self.edited else "These are the rules that the save carries."
            raise SaveError([evolve(each, notes=(*each.notes, note)) for each in error.diagnostics]) from None

    def states(self, game: Game) -> Iterator[State]:
        """The game at its start and after each move. Raises SaveError at the first move that `game` refuses."""
        state = game.start(self.seed)
        yield state.copy()
        for number, text in enumerate(self.moves):
            try:
                state.apply(legal_move(state, text))
            except IllegalMove as refusal:
                span = self.move_spans[number] if number < len(self.move_spans) else NOWHERE
                title = f"move {number + 1} of {len(self.moves)}, `{text[:80]}`, is refused"
                raise bad_save(title, span, str(refusal), EDITED if self.edited else "") from None
            yield state.copy()

    def checksum(self) -> str:
        """Of the meaning and not the layout, so that an editor's line endings or trailing spaces are no edit."""
        return _checksum(self._meaning())

    def matches(self, checksum: str) -> bool:
        """A save may hold U+FFFD for each byte of a file's name that is not UTF-8, and have summed it as `?`."""
        meaning = self._meaning()
        return checksum in (_checksum(meaning), _checksum(meaning.replace("\ufffd", "?")))

    def _meaning(self) -> str:
        recipe = self.recipe
        files = {name: _digest(text) for name, text in recipe.bundle.texts.items()}
        settings = [recipe.reference, recipe.players, recipe.settings, recipe.variants, recipe.bundle.links, files]
        played = [self.seed, self.seats, self.names, self.status, self.marks, self.moves]
        played += [list(map(astuple, self.notes)), self.sealed] if self.notes or self.sealed else []
        settings += [recipe.edition] if recipe.edition > FIRST_EDITION else []
        return json.dumps([settings, played], sort_keys=True, ensure_ascii=False)


def _checksum(meaning: str) -> str:
    return "sha256-" + _digest.__wrapped__(meaning)[:16]


def legal_move(state: State, text: str) -> Move:
    """The move that a text in a save means. In format 1, moves could share a text, and it meant the first listed."""
    if state.game.recipe.edition == FIRST_EDITION:
        for move in state.moves()[:_MOST_MATCHED_BY_ORDER]:
            if move.short_text == text:
                return move
    return state.parse(text)


def text_in_save(state: State, move: Move) -> str:
    """The text that `legal_move` reads as this move."""
    return str(move) if legal_move(state, str(move)) == move else move.full_text


@lru_cache(maxsize=128)
def _digest(text: str) -> str:
    lines = [line.rstrip() for line in unicodedata.normalize("NFC", text).rstrip().split("\n")]
    return hashlib.sha256("\n".join(lines).encode(errors="replace")).hexdigest()


def _portable_names(bundle: Bundle) -> dict[str, str]:
    """A shipped file goes by a name that says nothing of where rulesrun is installed."""
    shipped = {games_folder(): "games", LIBRARY: "library"}
    names = {}
    for name in bundle.texts:
        folder = shipped.get(Path(name).parent)
        portable = f"{folder}/{Path(name).name}"
        names[name] = portable if folder and portable not in bundle.texts else name
    return names

"""What a page needs to draw a game: names for its players, a painter, and the styles of its pictures."""

from __future__ import annotations

import os
from base64 import b64encode
from importlib.resources import files

from rulesrun.pictures.images import Images
from rulesrun.pictures.kit import Kit, own_colours, stylesheet
from rulesrun.pictures.pieces import Painter
from rulesrun.presentation.look import Look
from rulesrun.rulebook import phrasing as e
from rulesrun.rulebook.phrasing import tr
from rulesrun_interpreter.game import Game


def painter_of(game: Game) -> tuple[Look, Painter]:
    look = _look(game)
    return look, Painter(Kit.of(look, _stand_ins(Images(look, game.recipe, os.curdir)).get))


def styles(game: Game, own: str) -> str:
    """`own` names a stylesheet of this package."""
    images, rules = Images(_look(game), game.recipe, os.curdir), []
    for name, address in _stand_ins(images).items():
        if image := images.read(name):
            data = f"data:{image[1]};base64,{b64encode(image[0]).decode()}"
            rules.append(f'img[src="{address}"] {{ content: url("{data}"); }}\n')
    return stylesheet() + own_colours(game) + "".join(rules) + files(__package__).joinpath(own).read_text("utf-8")


def _look(game: Game) -> Look:
    return Look(game, [e.capital(tr("player {number}", number=seat + 1)) for seat in range(game.players)])


def _stand_ins(images: Images) -> dict[str, str]:
    """The styles put each image in the place of its stand-in, so that a page holds it once however often it shows."""
    return {name: f"data:,{number}" for number, name in enumerate(sorted(images.usable))}

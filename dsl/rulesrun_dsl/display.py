"""The `display` section: how a game looks. It holds no rule."""

from __future__ import annotations

from attrs import frozen

from rulesrun_dsl.checker.world import World
from rulesrun_dsl.program import Program


@frozen(eq=False)
class Display:
    pass


def check_display(world: World, program: Program) -> Display:
    """Mistakes are reported to the world."""
    return Display()

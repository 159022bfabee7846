"""What is allowed, but is probably not meant."""

from __future__ import annotations

from rulesrun_dsl.checker.world import World
from rulesrun_dsl.diagnostics import Diagnostic
from rulesrun_dsl.layers import Stack
from rulesrun_dsl.program import Program


def find_warnings(stack: Stack, world: World, program: Program) -> list[Diagnostic]:
    return []

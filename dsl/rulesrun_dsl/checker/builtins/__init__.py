"""The built-in functions and operations. Each keeps its name, types, meaning and documentation together."""

from rulesrun_dsl.checker.builtins import bags, boards, lists, numbers
from rulesrun_dsl.checker.builtins.registry import BUILTINS, Builtin

__all__ = ["BUILTINS", "Builtin", "bags", "boards", "lists", "numbers"]

"""Chance, one draw at a time: run the rules again from the last decision, with one more outcome decided each time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Random
from rulesrun_dsl.model.program import Program
from rulesrun_dsl.model.statements import MovePieces, Restate, Shuffle, Take
from rulesrun_interpreter.runtime.chance import Script


class Undecided(Exception):
    """The rules have come to a draw that the script does not reach. `names` are equally likely, repeats included."""

    def __init__(self, names: list[str]) -> None:
        self.names = names


def script_of(decided: Sequence[str]) -> Script:
    waiting = iter(decided)

    def script(names: list[str]) -> int:
        if names.count(names[0]) == len(names):
            return 0
        if (name := next(waiting, None)) is None:
            raise Undecided(names)
        return names.index(name)

    return script


class Outcomes:
    """A fixed number for each piece and each value that chance may pick; a pick among lists goes by position."""

    def __init__(self, program: Program) -> None:
        names: list[str] = []
        unnamed = 0
        for statement in program.statements():
            if isinstance(statement, MovePieces) and statement.how is Take.DEAL and statement.source.zone.is_bag:
                names += statement.source.zone.family.names
            elif isinstance(statement, Shuffle) or (isinstance(statement, Restate) and statement.part is None):
                names += statement.zone.zone.family.names
            for expr in (
                each for whole in statement.expressions() for each in whole.walk() if isinstance(each, Random)
            ):
                if (values := t.values_of(expr.type)) is not None:
                    names += [t.spell(expr.type, value) for value in values]
                else:
                    among = expr.args[0].type
                    unnamed = max(unnamed, among.longest if isinstance(among, t.List) else t.List(among).longest)
        self.names = list(dict.fromkeys(names))
        self._numbers = {name: number for number, name in enumerate(self.names)}
        self.count = len(self.names) + unnamed

    def among(self, names: list[str]) -> dict[int, tuple[str, float]]:
        """The outcomes of one draw by number, ascending, with their names and chances. Equal names are one outcome."""
        counts = Counter(names)
        unnamed = iter(range(len(self.names), self.count))
        numbered = {self._numbers[name] if name in self._numbers else next(unnamed): name for name in counts}
        return {number: (name, counts[name] / len(names)) for number, name in sorted(numbered.items())}

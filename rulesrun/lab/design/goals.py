"""What `tune` looks for, and what an experiment ranks its arms by."""

from __future__ import annotations

import re
from collections.abc import Sequence

from attrs import frozen

from rulesrun.lab.design.measures import Measure, chosen
from rulesrun_dsl.diagnostics import wrong_setting
from rulesrun_dsl.english import listed

FAIR = "fair"
_TARGET = re.compile(r"(.+?) *= *(-?\d{1,15}(?:\.\d+)?) *(%?)")
_FORMS = f"A goal is `{FAIR}`, or a measure and its value, as in `rounds=12` or `wins.p1=40%`."


@frozen
class Goal:
    """With no `measure`, every seat should win equally often."""

    measure: Measure | None = None
    value: float = 0.0

    def __str__(self) -> str:
        if not self.measure:
            return FAIR
        return f"{self.measure.name}=" + (f"{100 * self.value:g}%" if self.measure.is_share else f"{self.value:g}")


def goal_of(text: str, measures: Sequence[Measure]) -> Goal:
    if text.strip().lower() == FAIR:
        return Goal()
    if not (found := _TARGET.fullmatch(text.strip())):
        raise wrong_setting(f"`{text}` is not a goal", _FORMS)
    by_name = {measure.name: measure for measure in measures}
    name, *others = matches = chosen([found[1]], list(by_name))
    # The rules' own name for a measure means its value, and not the wins that go with it.
    if others and name != f"measure.{found[1]}":
        raise wrong_setting(f"`{found[1]}` could be {listed(matches)}", "A goal names one measure.")
    measure, value = by_name[name], float(found[2]) / (100 if found[3] else 1)
    if found[3] and not measure.is_share:
        raise wrong_setting(f"`{name}` is not a percentage", f"Write `{found[1]}={found[2]}`.")
    if measure.is_share and not 0 <= value <= 1:
        raise wrong_setting(f"`{name}` is a percentage, from 0% to 100%", f"Write it as in `{found[1]}=40%`.")
    return Goal(measure, value)

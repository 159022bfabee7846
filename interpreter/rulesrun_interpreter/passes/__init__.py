"""Passes over the intermediate form, one to a file."""

from rulesrun_dsl.expressions import Expr
from rulesrun_interpreter.ir import Unit
from rulesrun_interpreter.passes import metering


def prepare(unit: Unit, optimise: bool) -> None:
    metering.refuse_deep_loops(unit)
    metering.meter(unit)


def prepared(expr: Expr, optimise: bool) -> Expr:
    """The same, for a value that is worked out apart from play."""
    metering.refuse_deep_value(expr)
    return metering.metered(expr)

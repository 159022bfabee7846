"""The shape of the code, where import-linter and mypy cannot see it."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path
from typing import get_args

import pytest

from rulesrun_dsl.checker.statements.step_bodies import Returning
from rulesrun_dsl.model import expressions, statements
from rulesrun_dsl.model.meanings import MEANINGS
from rulesrun_dsl.model.operations import Op
from rulesrun_interpreter import game  # noqa: F401 (every class is then defined)
from rulesrun_interpreter.backend.python.dispatch import WRITERS
from rulesrun_interpreter.ir import statements as ir
from rulesrun_interpreter.ir import topics
from rulesrun_interpreter.lowering import placeholders

ROOT = Path(__file__).parents[1]
DSL, INTERPRETER = ROOT / "dsl/rulesrun_dsl", ROOT / "interpreter/rulesrun_interpreter"
MODULES = {
    ".".join(path.relative_to(package.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for package in (DSL, INTERPRETER, ROOT / "rulesrun")
    for path in package.rglob("*.py")
}


def imported_by(path):
    """Those under `if TYPE_CHECKING` and inside functions too."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names = [f"{node.module}.{alias.name}" for alias in node.names]
            yield from (name if name in MODULES else node.module for name in names)


def test_no_modules_import_each_other_in_a_ring():
    graph = {name: set(imported_by(path)) & set(MODULES) for name, path in MODULES.items()}
    assert set(TopologicalSorter(graph).static_order()) == set(MODULES)


@pytest.mark.parametrize("package", [DSL, INTERPRETER], ids=lambda path: path.name)
def test_few_modules_stand_outside_the_stages(package):
    assert len([path for path in package.glob("*.py") if path.stem != "__init__"]) <= 6


def test_only_a_back_end_and_the_meanings_know_how_a_bag_is_packed():
    folders = [DSL / "checker", DSL / "analysis", DSL / "model/builders"]
    folders += [INTERPRETER / name for name in ("ir", "lowering", "passes")]
    packing = re.compile(r"family(_of\(\w+\))?\.(width|guards|full|ones)\b")
    paths = [path for folder in folders for path in folder.rglob("*.py")]
    assert paths and [path.name for path in paths if packing.search(path.read_text(encoding="utf-8"))] == []


def subclasses(kind):
    # attrs leaves behind the class that it replaces with one that has slots.
    found = {each for each in kind.__subclasses__() if "__slots__" in vars(each)}
    return found.union(*map(subclasses, found))


def test_the_unions_that_are_matched_hold_every_class():
    assert set(get_args(expressions.AnyExpr)) == subclasses(expressions.Expr) - {expressions.Read, expressions.Binder}
    assert set(get_args(topics.AnyTopic)) == subclasses(topics.Topic)
    passing = {
        placeholders.Run,
        placeholders.RunTrigger,
        placeholders.Drain,
        statements.Bare,
        statements.Compound,
        statements.IfAble,
        Returning,
    }
    assert {*get_args(statements.AnyStatement), *get_args(ir.Lowered)} == subclasses(statements.Statement) - passing


def test_every_value_can_be_written_and_all_that_may_fail_has_a_meaning_to_say_why():
    assert set(WRITERS) == {op for op in Op if not op.traits.is_clause} - {Op.MESSAGE}
    assert {op for op in Op if op.traits.fails} - set(MEANINGS) == {Op.CAN, Op.INVOKE, Op.MEMOISED_OR_FAILED}

"""What programs may rely on. A name, argument, flag or key may be added to `public.json`, and never taken from it."""

import importlib
import inspect
import json
from pathlib import Path

import pytest
import typer.main

from rulesrun.cli import application, command_names

PUBLIC = json.loads(Path(__file__).with_name("public.json").read_text(encoding="utf-8"))
EXPERIMENT = "game: tictactoe\ngames: 2\n"


def found(path):
    module, _, names = path.partition(":")
    thing = importlib.import_module(module)
    for name in names.split("."):
        thing = getattr(thing, name)
    return thing


def parameters(function):
    """As `name`, `name=` if it has a default, or `*name=` if it is given by name alone."""
    return [
        "*" * (each.kind is each.KEYWORD_ONLY) + each.name + "=" * (each.default is not each.empty)
        for each in inspect.signature(function).parameters.values()
        if each.name != "self"
    ]


def flags():
    commands = typer.main.get_command(application(command_names())).commands
    return {
        name: sorted(opt for each in command.params for opt in each.opts if opt[0] == "-")
        for name, command in commands.items()
    }


def keys(data, path=""):
    if isinstance(data, list):
        return {key for each in data for key in keys(each, f"{path}[]")}
    if isinstance(data, dict):
        return {key for name, each in data.items() for key in (f"{path}.{name}", *keys(each, f"{path}.{name}"))}
    return set()


@pytest.mark.parametrize(
    "path", [pytest.param(path, marks=pytest.mark.slow if "adapters" in path else ()) for path in PUBLIC["functions"]]
)
def test_a_function_takes_what_it_took(path):
    promised, taken = PUBLIC["functions"][path], parameters(found(path))
    in_order = [each for each in promised if each[0] != "*"]
    assert taken[: len(in_order)] == in_order
    assert set(promised) <= set(taken)
    assert all(each.endswith("=") for each in taken if each not in promised)


def test_every_name_is_there():
    import rulesrun

    state = rulesrun.load("tictactoe").start(0)
    things = {
        "game": state.game,
        "state": state,
        "move": state.moves()[0],
        "outcome": state.playout(0),
        "playouts": state.game.playouts([0]),
        "event": state.events()[0],
        "verdict": state.verdict,
    }
    for kind, names in PUBLIC["attributes"].items():
        assert [name for name in names if not hasattr(things[kind], name)] == []
    for module, names in PUBLIC["modules"].items():
        assert sorted(importlib.import_module(module).__all__) == names


def test_every_command_and_flag_is_recorded():
    assert flags() == PUBLIC["flags"]


@pytest.mark.slow
@pytest.mark.parametrize("command", PUBLIC["json"])
def test_json_has_the_keys_that_it_had(cli, tmp_path, command):
    (tmp_path / "study.yaml").write_text(EXPERIMENT, encoding="utf-8")
    if "game.yaml" in command:
        cli("play", "tictactoe", "--seats", "human,random", "--seed", "1", "--save", "game.yaml", input="put b2\n")
    assert set(PUBLIC["json"][command]) <= keys(json.loads(cli(*command.split(), "--json").stdout))

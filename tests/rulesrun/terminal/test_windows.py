"""What differs on Windows, as far as it can be tried anywhere."""

import io

import pytest
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import DummyInput
from prompt_toolkit.output import DummyOutput
from prompt_toolkit.output.vt100 import Vt100_Output

from rulesrun.presentation.ink import ink
from rulesrun.terminal.live import LiveScreen
from rulesrun.terminal.scrolling import ScrollingScreen
from rulesrun.terminal.wiping import wipe
from tests.rulesrun.terminal.tables import run


class OldConsole(DummyOutput):
    """It shows whatever it is sent, escape codes too."""

    shown = ""

    def write(self, data):
        self.shown += data

    write_raw = write

    def erase_screen(self):
        self.shown = ""


class NoKeys(DummyInput):
    def typeahead_hash(self):
        return "no keys"


def test_the_live_table_sends_an_old_console_no_escape_code(monkeypatch, capsys):
    console = OldConsole()
    monkeypatch.setattr("rulesrun.terminal.live.create_output", lambda: console)
    monkeypatch.setattr("rulesrun.terminal.live.create_input", NoKeys)
    with LiveScreen() as screen:
        screen.answer([ink("ace", "bold red")])
        screen.wait("Thinking")
        assert console.shown.split() == ["ace", "Thinking"]
        screen.wipe()
        screen.keep([ink("Saved.", "bold")])
    assert console.shown.strip() == "Saved." and capsys.readouterr().out == ""


def test_the_plain_table_wipes_a_hand_from_an_old_console(monkeypatch):
    console, stream = OldConsole(), io.StringIO()
    monkeypatch.setattr("prompt_toolkit.output.create_output", lambda _: console)
    console.write("ace")
    screen = ScrollingScreen(stream)
    screen.is_interactive = True
    screen.wipe()
    assert console.shown == stream.getvalue() == ""


def test_a_newer_console_loses_its_scrollback_too():
    class NewConsole:
        def __init__(self, stream):
            self.vt100_output = Vt100_Output(stream, lambda: Size(24, 80))

        def __getattr__(self, name):
            return getattr(self.vt100_output, name)

    wipe(NewConsole(stream := io.StringIO()))
    assert "\x1b[2J" in stream.getvalue() and stream.getvalue().endswith("\x1b[3J")


@pytest.mark.parametrize(("pattern", "found"), [("*.rules", ["[b].rules", "a.rules"]), ("[b]*", ["[b].rules"])])
def test_a_pattern_that_the_shell_left_is_expanded(monkeypatch, tmp_path, pattern, found):
    monkeypatch.setattr("rulesrun.cli.IS_WINDOWS", True)
    monkeypatch.chdir(tmp_path)
    for name in ("a.rules", "[b].rules"):
        (tmp_path / name).write_text('library "L"\n')
    assert [line.partition(": ok")[0] for line in run("check", pattern).out.splitlines()] == found
    assert "`*.none`: there is no such file" in run("check", "*.none").err

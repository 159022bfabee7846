"""The learning pages are followed from top to bottom, as a reader would, in an empty folder.

A ```rules block with `file=` is saved, and a `continued` one is added to the file saved last. In a ```console block,
`$` starts a command and `>` a line that is typed to it. Any other line must be in the command's output, in that order,
whatever the spacing; `...` stands for words or lines that are left out. A command must succeed, unless it is shown
with an `error:`.
"""

import io
import re
import shlex
from pathlib import Path

import pytest

from rulesrun.cli import main

ROOT = Path(__file__).parents[2]
FENCE = re.compile(r"^```(rules|console)\b(.*)\n((?:.*\n)*?)```$", re.MULTILINE)


@pytest.fixture
def follow(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def follow_page(name):
        path, commands = None, 0
        for language, words, text in FENCE.findall((ROOT / "docs" / name).read_text(encoding="utf-8")):
            if language == "console":
                for session in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                    check_session(session, monkeypatch, capsys)
                    commands += 1
            elif saved := re.search(r"file=(\S+)", words):
                path = tmp_path / saved[1]
                path.write_text(text, encoding="utf-8")
            elif "continued" in words:
                path.write_text(path.read_text(encoding="utf-8") + text, encoding="utf-8")
        assert commands, f"{name} shows no command"
        return path

    return follow_page


def check_session(session, monkeypatch, capsys):
    command, *shown = session.splitlines()
    program, *words = shlex.split(command)
    assert program == "rulesrun"
    monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line[2:]}\n" for line in shown if line.startswith("> "))))
    # Results do not depend on the number of processes, and one is the cheapest.
    with pytest.raises(SystemExit) as end:
        main([*words, *(["--jobs", "1"] if words[0] in ("simulate", "compare") else [])])
    output = "".join(reversed(capsys.readouterr()))
    assert end.value.code == any(line.startswith("error:") for line in shown), f"{command}\n{output}"
    missing = first_missing(shown, output)
    assert missing is None, f"`{command}` does not go on with: {missing}\n\n{output}"


def first_missing(shown, output):
    remaining = " ".join(output.split())
    for line in shown:
        for part in line.split("..."):
            if words := " ".join(part.split()):
                _, found, remaining = remaining.partition(words)
                if not found:
                    return line
    return None


def test_the_tutorial_ends_with_the_game_in_examples(follow):
    finished = follow("writing/tutorial.md")
    assert finished.read_text(encoding="utf-8") == (ROOT / "examples" / finished.name).read_text(encoding="utf-8")


def test_a_first_house_rule(follow):
    follow("changing/house-rule.md")


def test_making_variants(follow):
    follow("changing/variants.md")


def test_every_recipe_has_an_example_and_is_in_the_contents():
    contents, *recipes = re.split(r"^### ", (ROOT / "docs/writing/cookbook.md").read_text(encoding="utf-8"), flags=re.M)
    assert recipes
    for recipe in recipes:
        title = recipe.partition("\n")[0]
        assert '\nexample "' in recipe, title
        assert f"(#{title.lower().replace(' ', '-')})" in contents, title


def test_output_that_differs_or_comes_in_another_order_is_noticed():
    output = "p1   60%  ahead\np2 40%"
    assert first_missing(["p1 ... ahead", "...", "p2  40%"], output) is None
    assert first_missing(["p1 61%"], output) == "p1 61%"
    assert first_missing(["p2 40%", "p1 60%"], output) == "p1 60%"

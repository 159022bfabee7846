"""Every ```rules block of README.md and the pages under docs/ is run. Words after `rules` on the fence say how:

    ```rules               A whole file, if it has a `game "..."` or `variant "..." of` line. If not, more text for the
                           page's latest whole file: it is checked with that file, and then dropped.
    ```rules continued     More text for the latest whole file, kept for the blocks after it. Sections may repeat.
    ```rules file=x.rules  A whole file, a `library` too, which later blocks of the page may name.
    ```rules from=finca    An excerpt: its lines stand in this order in a shipped game, or in a file whose path from
                           the top of the repository is given. Indentation is ignored, and `...` lines are skipped.
    ```csv file=x.csv      A table, which the page's blocks may name.

A block must load, its examples must pass, and a few random games must meet no mistake. A mistake that the page means
to show is written on its line, as in tests/language/cases.py (`# error: ...`). A block of bare statements belongs to no
section, and cannot be run: put them under `setup:`, or under an action. Warnings of what is never used are let pass,
since a page builds its game a part at a time.
"""

import re
import textwrap
from pathlib import Path

import pytest
from attrs import frozen

from rulesrun import RulesError, shipped_games
from rulesrun_dsl.parsing import parse_file
from rulesrun_dsl.source import Source
from tests.language.cases import LONGEST_GAME, Case, faults, faults_of

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(r"^( *)```rules\b(.*)\n((?:.*\n)*?)\1```$", re.MULTILINE)
TABLE = re.compile(r"^```csv file=(.+)\n((?:.*\n)*?)```$", re.MULTILINE)
HEADER = re.compile(r'^(game|variant|library) "', re.MULTILINE)


@frozen
class Block:
    name: str
    text: str
    words: dict[str, str]
    files: dict[str, str]


def blocks_of(page):
    source, base = page.read_text(encoding="utf-8"), ""
    files = dict(TABLE.findall(source))
    for match in FENCE.finditer(source):
        words = dict(word.partition("=")[::2] for word in match[2].split())
        text, line = textwrap.dedent(match[3]), source.count("\n", 0, match.start()) + 1
        if "from" not in words:
            header = HEADER.search(text)
            text = text if header else f"{base}\n{text}"
            if "continued" in words or (header and header[1] != "library"):
                base = text
        if "file" in words:
            files = {**files, words["file"]: text}
        yield Block(f"{page.relative_to(ROOT).as_posix()}:{line}", text, words, files)


@pytest.mark.parametrize("block", [each for page in PAGES for each in blocks_of(page)], ids=lambda block: block.name)
def test_block(block, tmp_path):
    assert set(block.words) <= {"continued", "file", "from"}
    if "from" in block.words:
        check_excerpt(block.text, shipped_games().get(block.words["from"]) or ROOT / block.words["from"])
        return
    for name, text in block.files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    name, text = block.words.get("file", "page.rules"), block.text
    if (header := HEADER.search(text)) and header[1] == "library":
        assert "file" in block.words, "a library needs a name: ```rules file=NAME.rules"
        check_library(tmp_path / name)
        return
    if not re.search("# warning: .*never used", text):
        text += "\n# tolerate: is never used\n"
    case = Case(block.name, tmp_path / name, text)
    try:
        game = case.load()
    except RulesError:
        game = None
    if differences := faults_of(case, game) if game else faults(case):
        pytest.fail("\n\n".join(differences), pytrace=False)
    if game and not case.expects("error in play"):
        for seed in range(3):
            game.playout(seed, LONGEST_GAME)


def check_excerpt(text, path):
    remaining = iter(line.strip() for line in path.read_text(encoding="utf-8").splitlines())
    for line in map(str.strip, text.splitlines()):
        assert line in ("", "...") or line in remaining, f"{path.name} does not go on with: {line}"


def check_library(path):
    """A library may speak of what only its games declare, so alone it can only be read."""
    assert parse_file(Source(path.name, path.read_text(encoding="utf-8")))[1] == []

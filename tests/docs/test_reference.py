"""The reference and the language's cases leave nothing out, and the reference says what the code does."""

import os
import re
from functools import cache

import pytest

from rulesrun import RulesError
from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.builtins import BUILTINS
from rulesrun_dsl.parsing import parse_file
from rulesrun_dsl.parsing.lexer import RESERVED, grammar, tokens_of
from rulesrun_dsl.source import Source
from tests.docs.test_pages import FENCE, PAGES, ROOT
from tests.language.cases import FOLDER

LANGUAGE = ROOT / "docs" / "writing" / "language"
FRONT = LANGUAGE.with_suffix(".md")
REFERENCE = [FRONT, *sorted(LANGUAGE.glob("*.md"))]
OTHER_PAGES = [ROOT / "CONTRIBUTING.md", *sorted((ROOT / "examples").rglob("*.md"))]


@cache
def texts(where):
    if where == "cases":
        return [path.read_text(encoding="utf-8") for path in FOLDER.rglob("*.rules")]
    return [match[3] for page in REFERENCE for match in FENCE.finditer(page.read_text(encoding="utf-8"))]


@cache
def nodes(where):
    files = [parse_file(Source("", text))[0] for text in texts(where)]
    return [node for file in files for top in file.body for node in s.descendants(top)]


def kinds_of(kind):
    return {each for child in kind.__subclasses__() for each in (child, *kinds_of(child))}


def test_the_table_of_builtins_is_what_the_code_says():
    page = (LANGUAGE / "builtins.md").read_text(encoding="utf-8")
    rows = [f"| {', '.join(f'`{form}`' for form in each.forms)} | {each.doc} |" for each in BUILTINS.values()]
    assert sorted(line for line in page.splitlines() if line.startswith("| `")) == sorted(rows)


def test_the_reserved_words_are_listed():
    listed = re.search(r"cannot be names: (.*?)\.", FRONT.read_text(encoding="utf-8"), re.DOTALL)[1]
    assert set(re.findall(r"\w+", listed)) == RESERVED


@pytest.mark.parametrize("where", ["reference", "cases"])
def test_every_builtin_is_shown(where):
    assert set(BUILTINS) - {node.name.text for node in nodes(where) if isinstance(node, s.Call)} == set()


@pytest.mark.parametrize("where", ["reference", "cases"])
def test_every_construct_is_shown(where):
    # The first five never stand in the tree of a file, and `display` has a page and tests of its own.
    elsewhere = {"Declaration", "Else", "Broken", "TableRow", "Held", "Display", "Property"}
    known = {kind.__name__ for kind in kinds_of(s.Node)}
    assert known - elsewhere - {type(node).__name__ for node in nodes(where)} == set()


@pytest.mark.parametrize("where", ["reference", "cases"])
def test_every_word_of_the_language_is_shown(where):
    words = {terminal.pattern.value for terminal in grammar().terminals if terminal.pattern.type == "str"}
    assert words - {"display"} - {str(token) for text in texts(where) for token in tokens_of(text)} == set()


@pytest.mark.parametrize("page", [*PAGES, *OTHER_PAGES], ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for path, heading in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles], path


def test_the_message_on_the_errors_page_is_what_is_given(rules, tmp_path):
    page = (LANGUAGE / "errors.md").read_text(encoding="utf-8")
    with pytest.raises(RulesError) as raised:
        rules(re.sub(" *# error: .*", "", FENCE.search(page)[3]), name="orchard.rules")
    assert f"```text\n{raised.value}\n```".replace(f"{tmp_path}{os.sep}", "") in page

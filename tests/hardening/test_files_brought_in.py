"""`use` and `of` read nothing but regular `.rules` files, and a refusal shows nothing of any other file."""

import os

import pytest

import rulesrun
from tests.hardening.large_rules import game

PRIVATE = 'library "private words"\nprivate words\n'
WAYS = {
    "use by path": game() + 'use "{path}"\n',
    "use in a variant block": game() + 'variant other:\n    use "{path}"\n',
    "of by path": 'variant "V" of "{path}"\n',
    "use by name": game() + "use target\n",
    "of by name": 'variant "V" of target\n',
}


def link_to(make):
    def link(path):
        make(path.with_name("behind.rules"))
        path.symlink_to("behind.rules")

    return link


def link_to_notes(path):
    path.with_name("notes.txt").write_text(PRIVATE)
    path.symlink_to("notes.txt")


NOT_RULES = {
    "nothing": lambda path: None,
    "a folder": os.mkdir,
    "a link to a folder": link_to(os.mkdir),
    "a link to nothing": link_to(lambda path: None),
    "a link to itself": lambda path: path.symlink_to(path.name),
    "a link to another sort of file": link_to_notes,
    "a link to a link to another sort of file": link_to(link_to_notes),
}
if hasattr(os, "mkfifo"):
    NOT_RULES |= {"a pipe": os.mkfifo, "a link to a pipe": link_to(os.mkfifo)}


def refusal(folder, way, path):
    (folder / "game.rules").write_text(WAYS[way].format(path=path), encoding="utf-8")
    with pytest.raises(rulesrun.RulesError) as raised:
        rulesrun.load(folder / "game.rules", variants=["other"] if "variant block" in way else [])
    assert raised.value.diagnostics[0].span.source.name == str(folder / "game.rules")
    assert "private" not in str(raised.value)
    return raised.value.diagnostics[0].title


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("what", NOT_RULES)
def test_what_is_not_a_regular_rules_file_is_not_read(tmp_path, way, what):
    NOT_RULES[what](tmp_path / "target.rules")
    assert "target" in refusal(tmp_path, way, "target.rules")


@pytest.mark.parametrize("way", list(WAYS)[:3])
@pytest.mark.parametrize(
    "path",
    ["notes.txt", "../notes.txt", "{}/notes.txt", "notes", ".rules", "notes.txt/.rules", "x.rules/../notes.txt", ""],
)
def test_a_path_to_another_sort_of_file_is_not_read(tmp_path, way, path):
    (folder := tmp_path / "games").mkdir()
    (folder / "x.rules").mkdir()
    for each in (folder / "notes.txt", tmp_path / "notes.txt", folder / "notes", folder / ".rules"):
        each.write_text(PRIVATE)
    assert refusal(folder, way, path.format(tmp_path.as_posix()))


@pytest.mark.parametrize("way", list(WAYS)[:3])
@pytest.mark.parametrize(
    "path", ["x" * 5000, "x" * 5000 + ".rules", "x/" * 5000 + "x.rules"], ids=["name", "file", "path"]
)
def test_a_name_too_long_for_the_disk_is_refused(tmp_path, way, path):
    assert refusal(tmp_path, way, path)


def test_a_link_to_a_rules_file_is_followed(tmp_path):
    link_to(lambda path: path.write_text('library "L"\noptions:\n    found = 7\n'))(tmp_path / "target.rules")
    (tmp_path / "game.rules").write_text(WAYS["use by name"])
    assert rulesrun.load(tmp_path / "game.rules").options == {"found": 7}


@pytest.mark.parametrize("line", ['library "L"\nuse "target.rules"', 'library "L"\nuse "./sub/../target.rules"'])
def test_a_file_that_brings_itself_in_is_refused(tmp_path, line):
    (tmp_path / "sub").mkdir()
    (tmp_path / "target.rules").write_text(line)
    (tmp_path / "game.rules").write_text(WAYS["use by name"])
    with pytest.raises(rulesrun.RulesError, match="built on itself"):
        rulesrun.load(tmp_path / "game.rules")

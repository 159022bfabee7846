import random
import re
import unicodedata
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulesrun.loading import shipped_games
from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.formatting import formatted
from rulesrun_dsl.parsing import parse_file
from rulesrun_dsl.parsing.lexer import tokens_of
from rulesrun_dsl.source import Source


def fmt(text):
    return formatted(Source("game.rules", text))


def tree(text):
    file, problems = parse_file(Source("game.rules", text))
    assert not problems
    return file.body


@pytest.mark.parametrize(
    ("section", "before", "after"),
    [
        ("terms", "a ( x,y )=x+y*- 2- -x", "a(x, y) = x + y * -2 - -x"),
        ("terms", "a=me . hand [ 1 ] [2]", "a = me.hand[1][2]"),
        ("terms", "a=not(b)and x in[1 .. 3 ,]", "a = not (b) and x in [1..3]"),
        ("terms", "a= -(1+2)", "a = -(1 + 2)"),
        ("terms", "a=count (x in L where(x>1))", "a = count(x in L where (x > 1))"),
        ("terms", "a=top [1]+turn (2)", "a = top[1] + turn(2)"),
        ("options", "size=11(2 to 19)", "size = 11 (2 to 19)"),
        ("options", "size=-other   (-2 to 19)", "size = -other (-2 to 19)"),
        ("setup", "say   “a  {b+1} # c”", 'say "a  {b+1} # c"'),
        ("setup", "move  [a,b]from box to(deck)", "move [a, b] from box to (deck)"),
        ("setup", "show(x)", "show(x)"),
        ("setup", "show  (x)", "show (x)"),
        ("setup", "if a :pot+=1#why", "if a: pot += 1  # why"),
        ("translations", '"a, b" :  "c,d"', '"a, b": "c,d"'),
        ("display", "board Cell:show[a,b],width 3", "board Cell: show [a, b], width 3"),
        ('example "x"', "p1 :put   disc(p1,up)  -1", "p1: put disc(p1,up) -1"),
        ('example "x"', "chance die(6),die(1)", "chance die(6), die(1)"),
    ],
)
def test_spaces_within_a_line(section, before, after):
    assert fmt(f"{section} :\n\t{before}") == f"{section}:\n    {after}\n"


def test_indentation_blank_lines_and_comments():
    before = (
        '\n\n##Title\ngame "x"   \nplayers 2\n## Loose.\n\n\n\nterms:\n\n  a = [  # opens\n\n          1,\n'
        "   # inside\n      f(2,\n      3),\n        ]\n      ## Of b.\n  b = 2\n  # last of the terms\n"
        "# before the flow\nflow:\n  if a:\n    x\n    # still inside\n  y\n\n\n# the end"
    )
    assert fmt(before) == (
        '## Title\ngame "x"\nplayers 2\n## Loose.\n\nterms:\n    a = [  # opens\n        1,\n'
        "        # inside\n        f(2,\n            3),\n    ]\n    ## Of b.\n    b = 2\n    # last of the terms\n\n"
        "# before the flow\nflow:\n    if a:\n        x\n        # still inside\n    y\n\n# the end\n"
    )


@pytest.mark.parametrize("text", ["", "\n\n", "# only this\n"])
def test_a_file_with_no_rules(text):
    assert fmt(text) == text.lstrip("\n")


def test_a_line_that_cannot_be_read_is_reported():
    with pytest.raises(RulesError, match=r"game\.rules:2:"):
        fmt("flow:\n    if a\n        b\n")


def test_a_layout_that_would_change_the_meaning_is_refused(monkeypatch):
    monkeypatch.setattr("rulesrun_dsl.formatting.laid_out", lambda source, spacing: "flow:\n    a\n")
    for text in ("flow:\n    b\n", "flow:\n    a  # kept\n"):
        with pytest.raises(RulesError, match="left as it is"):
            fmt(text)


@cache
def sections():
    """Every block at the margin of every shipped game, in the standard layout."""
    texts = [fmt(path.read_text(encoding="utf-8")) for path in shipped_games().values()]
    return [block + "\n" for text in texts for block in re.split(r"\n\n(?=\S)", text.rstrip("\n"))]


def respaced(text, chance):
    """The same lines with other indentation, wider gaps, other quotes and other line ends."""
    step, result, at_start = chance.choice(["\t", "  ", "   ", " " * 8]), "", True
    for token in tokens_of(text):
        if token.type == "SPACE":
            result += step * (len(token) // 4) if at_start else chance.choice([" ", "   ", "\t", "\u00a0", "\u3000"])
        elif token.type == "NEWLINE":
            result += chance.choice(["", " ", "\t "]) + "\n"
        else:
            result += f"“{token[1:-1]}”" if token.type == "STRING" and "”" not in token else token
        at_start = token.type == "NEWLINE"
    result = result.replace("\n\n", "\n\n\n").replace("\n", chance.choice(["\n", "\r\n", "\r"]))
    return chance.choice(["", "\ufeff"]) + unicodedata.normalize("NFD", result)


def scribbled_on(text, chance):
    """The same rules with comments, blank lines and line breaks put in wherever they may stand."""
    result, depth = "", 0
    for number, token in enumerate(tokens_of(text)):
        depth += (token in ("(", "[")) - (token in (")", "]"))
        comment = chance.choice(["#", "# ", "## ", "##"]) + f"note{number} 메모"
        if token.type == "NEWLINE" and chance.random() < 0.4:
            own_line = "\n" + " " * chance.randrange(14) + comment
            result += chance.choice(["\n", " " + comment, own_line, own_line + "\n", own_line + own_line])
        result += token
        if token in ("(", "[", ",") and depth and chance.random() < 0.2:
            result += chance.choice(["", comment]) + "\n" + " " * 60
    return result


def notes(text):
    return re.findall(r"note\d+ 메모", text)


@settings(max_examples=100)
@given(st.data(), st.integers())
def test_however_a_file_is_spaced_it_gets_one_layout(data, seed):
    text = data.draw(st.sampled_from(sections()))
    assert fmt(respaced(text, random.Random(seed))) == text


@settings(max_examples=100)
@given(st.data(), st.integers())
def test_formatting_keeps_meaning_and_comments_and_is_idempotent(data, seed):
    blocks = data.draw(st.lists(st.sampled_from(sections()), min_size=1, max_size=2))
    before = scribbled_on("".join(blocks), random.Random(seed))
    after = fmt(before)
    assert tree(after) == tree(before)
    assert notes(after) == notes(before)
    assert fmt(after) == after


def _compound(inner):
    gap = st.sampled_from(["", " ", "  "])
    forms = ["{0}{2}+{2}{1}", "{0}{2}-{2}{1}", "-{2}{0}", "({2}{0}{2})", "[{0},{2}{1}]", "top{2}({0})", "x{2}[{0}]"]
    forms += ["({0}{2}..{2}{1})", "(not{2}({0}))", "(({0}){2}of{2}({1}))", "({0}){2}.{2}to", "[a in{2}[{0}] by most 1]"]
    return st.builds(str.format, st.sampled_from(forms), inner, inner, gap)


@settings(max_examples=150)
@given(
    st.sampled_from(["let a = {}", "show {}", "roll {} in a", "move {} from a to b", "if {}: go({})", "skip {}"]),
    st.recursive(st.sampled_from(["1", "a", "turn", "with", "none", "값"]), _compound, max_leaves=6),
)
def test_any_value_keeps_its_meaning(statement, value):
    before = f"flow:\n  {statement.format(value, value)}\n"
    if parse_file(Source("", before))[1]:
        with pytest.raises(RulesError):
            fmt(before)
    else:
        after = fmt(before)
        assert tree(after) == tree(before)
        assert fmt(after) == after

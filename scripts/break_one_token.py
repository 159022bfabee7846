"""Break the shipped games one token at a time, and see how well each break is reported.

    python scripts/break_one_token.py --breaks 5000 --seed 1 [--show]

A break deletes, doubles, misspells or replaces one token, swaps it with the next, or puts a stray sign before it.
One that still loads is played a little, to see that nothing crashes. One that does not is on the right line if an
error points at the line that was broken, with its main label or another. Lines joined by brackets count as one.
"""

from __future__ import annotations

import argparse
import re
import sys
import traceback
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

from attrs import evolve, frozen

from rulesrun import Game, RulesError, shipped_games
from rulesrun.loading import disk
from rulesrun_dsl.compiler import compile_rules
from rulesrun_dsl.diagnostics import Diagnostic
from rulesrun_dsl.parsing.lexer import end_of, grammar, start_of
from rulesrun_dsl.parsing.outline import Line, outline
from rulesrun_dsl.source import Source

TARGET = 0.95
WAYS = ("delete", "double", "misspell", "replace", "swap", "stray")
PYTHON_WORDS = r"\$END|__ANON|\b_[A-Z]|Token\(|Tree\(|Expr\(|Span\(|<[a-z_.]+ |object at|\bNone\b|\bTrue\b|\bFalse\b"


@frozen
class Break:
    path: Path
    way: str
    text: str
    lines: range
    variant: str | None


@frozen
class Result:
    """`verdict` is harmless, right line, other label, wrong line, internal name or crash."""

    broken: Break
    verdict: str
    report: str = ""


def every_line(lines: list[Line]) -> Iterator[Line]:
    for line in lines:
        yield line
        yield from every_line(line.children)


def breaks(count: int, seed: int) -> Iterator[Break]:
    """The games take turns. Examples are left whole: a changed one is another example, and is not judged at load."""
    random, games = Random(seed), []
    for path in shipped_games().values():
        source = Source(str(path), path.read_text(encoding="utf-8"))
        tops = [top for top in outline(source, []) if top.tokens[0] != "example"]
        places = [(top, line, at) for top in tops for line in every_line([top]) for at in range(len(line.tokens))]
        games.append((path, source, places))
    for number in range(count):
        path, source, places = games[number % len(games)]
        text = source.text
        while text == source.text:
            top, line, at = random.choice(places)
            _, other_line, other_at = random.choice(places)
            way = random.choice(WAYS)
            text = changed(source.text, line, at, way, other_line.tokens[other_at], random)
        variant = str(top.tokens[1]) if top.tokens[0] == "variant" and line is not top else None
        yield Break(path, way, text, range(line.tokens[0].line or 0, (line.tokens[-1].line or 0) + 1), variant)


def changed(text: str, line: Line, at: int, way: str, other: str, random: Random) -> str:
    token = line.tokens[at]
    start, end = start_of(token), end_of(token)
    if way == "delete":
        # The line keeps its indentation.
        return text[:start] + (text[end:].lstrip(" ") if at == 0 else " " + text[end:])
    if way == "swap" and at + 1 < len(line.tokens):
        following = line.tokens[at + 1]
        return f"{text[:start]}{following} {text[end : start_of(following)]}{token} {text[end_of(following) :]}"
    if way == "misspell" and token.isidentifier() and len(token) > 2:
        cut = random.randrange(1, len(token))
        return text[: start + cut] + text[start + cut + 1 :]
    new = {"double": f"{token} {token}", "replace": other, "stray": random.choice("()[]:,.=+\";{'&") + token}
    return f"{text[:start]}{' ' * (at > 0)}{new[way]} {text[end:]}" if way in new else text


def judged(broken: Break) -> Result:
    finder = evolve(disk(), unsaved={broken.path.resolve(): broken.text})
    loaded = False
    try:
        game = Game(compile_rules(finder, str(broken.path), variants=[broken.variant] if broken.variant else []))
        loaded = True
        game.playout(0, limit=30)
    except RulesError as error:
        if any(has_internal_name(each) for each in error.diagnostics):
            return Result(broken, "internal name", str(error))
        return Result(broken, "harmless" if loaded else placing(broken, error.diagnostics), str(error))
    except Exception:
        return Result(broken, "crash", traceback.format_exc())
    return Result(broken, "harmless")


def placing(broken: Break, diagnostics: tuple[Diagnostic, ...]) -> str:
    for verdict, spans in (
        ("right line", [each.span for each in diagnostics]),
        ("other label", [label.span for each in diagnostics for label in each.others]),
    ):
        if any(Path(span.source.name) == broken.path and span.line in broken.lines for span in spans):
            return verdict
    return "wrong line"


def has_internal_name(diagnostic: Diagnostic) -> bool:
    words = " ".join([diagnostic.title, diagnostic.hint, *(each.text for each in diagnostic.others), *diagnostic.notes])
    # Advice writes in capitals what is to be filled in, always between backticks.
    bare = set(re.findall(r"\w+", re.sub("`[^`]*`", "", words)))
    return bool(re.search(PYTHON_WORDS, words) or bare & {terminal.name for terminal in grammar().terminals})


def share_on_the_right_line(results: list[Result]) -> float:
    reported = [result for result in results if result.verdict != "harmless"]
    return sum(result.verdict in ("right line", "other label") for result in reported) / len(reported)


def described(result: Result) -> str:
    broken = result.broken
    line = broken.text.split("\n")[broken.lines[0] - 1].strip()
    return f"{result.verdict}: {broken.path.name}:{broken.lines[0]} ({broken.way}) {line}\n{result.report}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--breaks", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", action="store_true", help="also print each break reported on a wrong line")
    arguments = parser.parse_args()
    results = []
    for broken in breaks(arguments.breaks, arguments.seed):
        results.append(result := judged(broken))
        if result.verdict in ("crash", "internal name") or (arguments.show and result.verdict == "wrong line"):
            print(described(result), end="\n\n", flush=True)
    counts, share = Counter(result.verdict for result in results), share_on_the_right_line(results)
    print(", ".join(f"{verdict}: {count:,}" for verdict, count in counts.most_common()))
    print(f"{share:.1%} of the breaks that do not load are reported on the right line")
    return int(share < TARGET or bool(counts["crash"] or counts["internal name"]))


if __name__ == "__main__":
    sys.exit(main())

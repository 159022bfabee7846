"""The language's own tests are `.rules` files, in a folder for each feature. This reads and checks them.

A case passes if it loads, its `example`s pass, and the mistakes reported are exactly those written on their lines:

    move hand to suply     # error: there is no zone called `suply` ... did you mean `supply`?
    spare = 0              # warning: is never used
    deal 9 from a to b     # error in play: has only 2

The text is looked for in the message, its labels and its notes, and `...` skips over words. A line may expect several
things, each after its own `#`. An error in play is one met by an example or, where there is none, by a random game.

`# --- a title` on a line of its own starts a new case. What stands above the first of these is shared by every case
that has no `game` line of its own. These lines may stand in the shared part or in a case:

    # players: 3                     load it for this many
    # variants: short, long.rules    load it with these
    # tolerate: is never used        warnings with this text need not be expected
    # slow: the reason               play it in one build only

A file that starts with `library`, or is in a folder called `support`, is there for other files to name.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from random import Random

from attrs import evolve, frozen

from rulesrun import Game, RulesError
from rulesrun.loading import disk
from rulesrun_dsl.compiler import compile_rules
from rulesrun_dsl.diagnostics import Diagnostic, render
from rulesrun_interpreter.examples.runner import ExampleResult, run_examples

FOLDER = Path(__file__).parent
LONGEST_GAME = 60

_SEPARATOR = re.compile(r"# --- *(.*)")
_KINDS = "error in play|error|warning"
_EXPECTATION = re.compile(rf"# ({_KINDS}): (.+?)\s*(?=# (?:{_KINDS}): |$)")
_HEADER = re.compile(r'^(game|variant|library) "', re.MULTILINE)


@frozen
class Case:
    """`text` has blank lines for the other cases of its file, so that every line keeps its number."""

    name: str
    path: Path
    text: str

    def __str__(self) -> str:
        return self.name

    def setting(self, name: str) -> list[str]:
        return re.findall(rf"^# {name}: (.+?) *$", self.text, re.MULTILINE)

    @property
    def expected(self) -> list[tuple[int, str, str]]:
        lines = enumerate(self.text.split("\n"), 1)
        return [(number, *found) for number, line in lines for found in _EXPECTATION.findall(line)]

    def expects(self, kind: str) -> bool:
        return any(each == kind for _, each, _ in self.expected)

    def load(self, optimise: bool = True) -> Game:
        finder = evolve(disk(), unsaved={self.path.resolve(): self.text})
        players = [int(each) for each in self.setting("players")]
        variants = [each.strip() for line in self.setting("variants") for each in line.split(",")]
        variants = [str(self.path.parent / each) if each.endswith(".rules") else each for each in variants]
        checked = compile_rules(finder, str(self.path), players[-1] if players else None, None, variants)
        return Game(checked, optimise=optimise)


def cases_in(path: Path) -> Iterator[Case]:
    text, name = path.read_text(encoding="utf-8"), path.relative_to(FOLDER).with_suffix("").as_posix()
    lines = text.split("\n")
    starts = [at for at, line in enumerate(lines) if _SEPARATOR.match(line)]
    if not starts:
        yield Case(name, path, text)
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        own = lines[start:end]
        stands_alone = _HEADER.search("\n".join(own))
        shared = [line for line in lines[: starts[0]] if not stands_alone or line.startswith("# tolerate: ")]
        title = _SEPARATOR.sub(r"\1", own[0]) or f"line {start + 1}"
        yield Case(f"{name}: {title}", path, "\n".join([*shared, *[""] * (start - len(shared)), *own]))


@cache
def all_cases() -> list[Case]:
    paths = [path for path in sorted(FOLDER.rglob("*.rules")) if path.parent.name != "support"]
    return [case for path in paths if not _is_library(path) for case in cases_in(path)]


def playable_cases() -> list[Case]:
    """The games that load, are not slow and meet no mistake in their examples: `case.load()` gives each."""
    return [
        case
        for case in all_cases()
        if not (case.expects("error") or case.expects("error in play") or case.setting("slow"))
    ]


def _is_library(path: Path) -> bool:
    header = _HEADER.search(path.read_text(encoding="utf-8"))
    return header is not None and header[1] == "library"


def faults(case: Case) -> list[str]:
    """Each way in which the case does not do what it says."""
    try:
        game = case.load()
    except RulesError as error:
        return _differences(case, [("error", each) for each in error.diagnostics])
    return faults_of(case, game)


def faults_of(case: Case, game: Game) -> list[str]:
    tolerated = case.setting("tolerate")
    found = [("warning", each) for each in game.warnings if not any(text in each.title for text in tolerated)]
    results = list(run_examples(game))
    found += [("warning", each) for result in results for each in result.warnings]
    return _differences(case, found + [("error in play", each) for each in _errors_in_play(case, game, results)])


def _errors_in_play(case: Case, game: Game, results: list[ExampleResult]) -> list[Diagnostic]:
    if results or not case.expects("error in play"):
        return [failure for result in results for failure in result.failures]
    try:
        state, random = game.start(seed=0), Random(0)
        while not state.over and state.decisions < LONGEST_GAME:
            state.apply(random.choice(state.moves()))
        _ = state.scores, state.winners
    except RulesError as error:
        return list(error.diagnostics)
    return []


def _differences(case: Case, found: Iterable[tuple[str, Diagnostic]]) -> list[str]:
    waiting, differences = case.expected, []
    for kind, diagnostic in found:
        place = (diagnostic.span.line, kind) if Path(diagnostic.span.source.name) == case.path else None
        match = next((each for each in waiting if each[:2] == place and _says(diagnostic, each[2])), None)
        if match:
            waiting.remove(match)
        else:
            differences.append(f"surplus {kind}:\n{render(diagnostic)}")
    return differences + [f"missing {kind} at {case.path}:{line}: {text}" for line, kind, text in waiting]


def _says(diagnostic: Diagnostic, text: str) -> bool:
    parts = [diagnostic.title, diagnostic.hint, *(label.text for label in diagnostic.others), *diagnostic.notes]
    pattern = ".*".join(re.escape(" ".join(each.split())) for each in text.split("..."))
    return re.search(pattern, " ".join(" ".join(parts).split())) is not None

"""A finding is one thing that a designer should know."""

from __future__ import annotations

from collections.abc import Iterable
from enum import StrEnum, auto

from attrs import evolve, frozen

from rulesrun.lab.analysis.evidence import Result

# Unfinished games are left out of most figures, and so many of them could move one.
_CONFOUNDING = 0.01


class Kind(StrEnum):
    """The most important first. Up to `USED`, each is a flaw, or a reason to doubt the rest."""

    CRASHES = auto()
    NEVER_ENDS = auto()
    NEVER_USED = auto()
    ALL_LUCK = auto()
    TOO_STRONG = auto()
    SEAT_EDGE = auto()
    RUNAWAY_LEADER = auto()
    TOO_WEAK = auto()
    USED = auto()
    SKILL = auto()
    WINS = auto()
    LENGTH = auto()
    CLOSENESS = auto()
    SCORES = auto()


FLAWS = tuple(Kind)[: tuple(Kind).index(Kind.USED)]


@frozen
class Claim:
    """The figure that a finding rests on, and what it would be if there were nothing to find.

    In a comparison it is a difference, unless it `is_of_the_change`d game alone.
    """

    measure: str
    value: float
    nothing: float
    is_of_the_change: bool = False


@frozen
class Check:
    """What a stronger bot made of a finding. `agrees` is None if its games were too few to tell."""

    bot: str
    games: int
    agrees: bool | None
    text: str


@frozen
class Finding:
    kind: Kind
    subject: str | None
    text: str
    claim: Claim | None = None
    is_confounded: bool = False
    check: Check | None = None

    @property
    def is_news(self) -> bool:
        """Whether it says that something is so, and not only that nothing shows."""
        return bool(self.claim and self.claim.value != self.claim.nothing)


def in_order(findings: Iterable[Finding], kinds: Iterable[Kind] = Kind) -> list[Finding]:
    order = list(dict.fromkeys([*kinds, *Kind]))
    return sorted(findings, key=lambda each: order.index(each.kind))


def doubted(findings: Iterable[Finding], *results: Result) -> list[Finding]:
    """Findings from the finished games alone, marked if the others are many enough to be their cause."""
    if all(result.unfinished < _CONFOUNDING * result.games for result in results):
        return list(findings)
    doubt = "The unfinished games are left out, which may be the cause."
    return [
        evolve(each, text=f"{each.text} {doubt}" if each.is_news else each.text, is_confounded=True)
        for each in findings
    ]


def percent(share: float) -> str:
    """Whole, but never rounded to none or all."""
    return f"{share:.1%}" if 0 < share < 0.02 or 0.98 < share < 1 else f"{share:.0%}"


def rounded(value: float) -> str:
    return f"{value:,.{0 if abs(value) >= 100 or value == round(value) else 1}f}".replace("-", "−")


def so_many(value: float, noun: str) -> str:
    return f"{rounded(value)} {noun}{'s' * (rounded(value) != '1')}"

"""The verdict on a change: whether the bots met it, and what it did to who wins, how long and how close."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from attrs import evolve

from rulesrun.lab.analysis.evidence import Change, Result
from rulesrun.lab.analysis.matches import Match
from rulesrun.lab.analysis.stats import unseen_share
from rulesrun.lab.analysis.worth import RARE
from rulesrun.lab.design.changes import touched
from rulesrun.lab.figures import amount, change_places
from rulesrun.lab.verdict import flaws
from rulesrun.lab.verdict.findings import Claim, Finding, Kind, doubted, in_order, percent, rounded, so_many
from rulesrun.lab.verdict.games import length
from rulesrun_dsl.english import counted, listed

_MOST_NAMED, _FEW_GAMES = 2, 30
# A move that nobody would choose has still been met, if it is forced so many times a game.
_OFTEN_FORCED = 0.1
_IN_USE = 5 * RARE
# Of a player's whole score.
_FELT_POINTS = 0.02


def on_change(base: Result, changed: Result, bans: Mapping[str, Match]) -> list[Finding]:
    """`bans` has what became of a seat that was forbidden each new thing."""
    found = list(flaws.unfinished(changed, f" with {changed.arm.name}", base))
    found += [each for each in flaws.unfinished(base, f" {base.arm.name}") if each.kind not in {f.kind for f in found}]
    found += (unused := _unused(base, changed))
    found += [_used(changed, name, bans.get(name)) for name in new_in_use(base, changed)]
    if any(change.differs for change in changed.changes.values()):
        effects = [*_who_wins(base, changed), *_how_long(changed), *_how_close(changed), *_scores(changed)]
        found += doubted(effects, base, changed)
    elif not unused:
        text = f"{changed.arm.name} changed nothing in {counted(changed.games, 'pair')} of games, so the bots"
        text += f" never met it. This could miss a change to {100 * unseen_share(changed.games):.2g}% of games."
        found.append(Finding(Kind.NEVER_USED, None, text))
    # In a comparison, a seat's edge is the answer to who wins.
    return in_order(found, [Kind.CRASHES, Kind.NEVER_ENDS, Kind.NEVER_USED, Kind.ALL_LUCK, Kind.USED])


def new_in_use(base: Result, changed: Result) -> list[str]:
    """The most used of the actions and faces that the change adds."""
    unused = {each.subject for each in _unused(base, changed)}
    new = touched(base.arm.game, changed.arm.game).new
    times = {name: changed.sums[f"taken.{name}"].total for name in changed.arm.game.uses.names if name in new}
    return sorted((name for name in times if times[name] and name not in unused), key=lambda name: -times[name])[
        :_MOST_NAMED
    ]


def _unused(base: Result, changed: Result) -> list[Finding]:
    def is_forced(name: str) -> bool:
        taken, chosen = (changed.sums.get(f"{kind}.{name}") for kind in ("taken", "chosen"))
        return bool(taken and chosen and taken.total - chosen.total >= _OFTEN_FORCED * changed.games)

    rules = touched(base.arm.game, changed.arm.game)
    was_used = [each.subject for each in base.measures("chosen") if base.estimates[each.name].value >= _IN_USE]
    found = []
    for each in flaws.never_used(changed, [*rules.actions, *rules.faces, *rules.triggers, *was_used]):
        if (name := each.subject or "") in was_used:
            before = percent(base.estimates[f"chosen.{name}"].value)
            found.append(evolve(each, text=f"{each.text} Before the change, they chose it {before} of the time."))
        elif not is_forced(name):
            found.append(evolve(each, text=f"{each.text} So this run says nothing of that part of the change."))
    return found


def _used(changed: Result, name: str, ban: Match | None) -> Finding:
    text = f"`{name}` {flaws.usage(changed, name)}."
    if ban:
        low, high = map(percent, ban.wins_interval)
        who, usual = ("team", "with it") if ban.is_team else ("seat", "is even")
        text += f" A {who} that may not use it wins {percent(ban.wins)} ({low} to {high}),"
        text += f" where {percent(ban.even)} {usual}."
    return Finding(Kind.USED, name, text)


def _claim(change: Change) -> Claim:
    return Claim(change.measure.name, change.difference.value * change.is_real, 0.0)


def _shift(change: Change) -> str:
    way = "up" if change.difference.value > 0 else "down"
    if change.measure.is_share:
        return f"{percent(change.changed.value)}, {way} from {percent(change.base.value)}"
    after, before = (amount(end, change.measure, change_places(change)) for end in (change.changed, change.base))
    return f"{after}, {way} from {before}"


def _who_wins(base: Result, changed: Result) -> Iterator[Finding]:
    seats = changed.seats[:1] if changed.is_cooperative else changed.seats
    if not (wins := [changed.changes[name] for seat in seats if (name := f"wins.{seat}") in changed.changes]):
        return
    wins.sort(key=lambda each: (each.is_real, round(abs(each.difference.value), 9)), reverse=True)
    main = wins[0]
    reach = max(abs(end) for each in wins for end in each.difference.interval or (1,))
    doubt = f"a shift of {min(100, 100 * reach):.0f} points could be missed"
    if changed.games < _FEW_GAMES:
        doubt = "so few games can show only a very large change"
    if changed.is_cooperative:
        same = f"{percent(main.changed.value)}, with no clear change ({doubt})"
        yield Finding(Kind.WINS, None, f"The team wins {_shift(main) if main.is_real else same}.", _claim(main))
        return
    if main.is_real:
        text = f"Who wins changes: {main.measure.subject} wins {_shift(main)}."
    else:
        text = f"Who wins does not clearly change ({doubt})."
    before, after = flaws.favoured_seat(base), flaws.favoured_seat(changed)
    if after:
        text += f" {after} is {'still ' * (after == before)}ahead, with {percent(flaws.wins_of(changed, after))}."
    elif before and main.is_real and changed.fairness and not any(changed.fairness.edges):
        text += " No seat is clearly ahead any more."
    yield Finding(Kind.SEAT_EDGE if after else Kind.WINS, after, text, _claim(main))


def _how_long(changed: Result) -> Iterator[Finding]:
    change = changed.changes.get("turns") or changed.changes.get("decisions")
    if not change or changed.unfinished == changed.games:
        return
    now = length(changed) if change.measure.name == "turns" else so_many(change.changed.value, "decision")
    if change.is_real:
        gap = change.difference.value
        size = f"{percent(abs(gap) / change.base.value)} " if change.base.value else ""
        text = f"Games are {size}{change.verdict}: {now}, against {rounded(change.base.value)}"
        text += f" in {rounded(rounds.base.value)}" if (rounds := changed.changes.get("rounds")) else ""
    else:
        text = f"The length does not clearly change: {now}"
    yield Finding(Kind.LENGTH, None, f"{text}.", _claim(change))


def _how_close(changed: Result) -> Iterator[Finding]:
    margin, ties = changed.changes.get("margin"), changed.changes.get("ties")
    if changed.is_cooperative or not ties:
        return
    if margin and margin.is_real:
        text = f"Finishes are {margin.verdict}: the winner's margin is {_shift(margin)}."
        yield Finding(Kind.CLOSENESS, None, text, _claim(margin))
    elif ties.is_real:
        yield Finding(Kind.CLOSENESS, None, f"Ties are {_shift(ties)}.", _claim(ties))
    elif margin:
        text = f"Finishes are not clearly closer or wider: the winner's margin is {rounded(margin.changed.value)}."
        yield Finding(Kind.CLOSENESS, None, text, _claim(margin))


def _scores(changed: Result) -> Iterator[Finding]:
    """The rules' own measures come before their scoring lines."""
    real = [each for each in changed.changes.values() if each.is_real]
    own = [each for each in real if each.measure.kind in ("measure", "ratio")]
    score = changed.estimates.get("score")
    felt = _FELT_POINTS * abs(score.value) if score else 0
    lines = [each for each in real if each.measure.kind == "line" and abs(each.difference.value) >= felt]
    lines.sort(key=lambda each: -abs(each.difference.value))
    if told := [*own, *lines][:_MOST_NAMED]:
        text = listed([f"{each.measure.label} is {_shift(each)}" for each in told], "and")
        yield Finding(Kind.SCORES, None, f"The average player's {text}.", _claim(told[0]))

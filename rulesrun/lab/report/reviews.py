"""A review as a report, and as the plain data that `--json` prints."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from rulesrun.lab.analysis.evidence import Result
from rulesrun.lab.analysis.matches import Match
from rulesrun.lab.analysis.review import Review
from rulesrun.lab.analysis.worth import ACTION, Thing
from rulesrun.lab.figures import NOTHING, amount, compact
from rulesrun.lab.report import review_plots as plots
from rulesrun.lab.report.data import Data, arm_data, findings_data
from rulesrun.lab.report.sections import Report, Section
from rulesrun.lab.report.sentences import headline
from rulesrun.lab.verdict.findings import FLAWS, Finding, percent
from rulesrun_dsl.english import counted

_VERDICT_LINES, _MOST_UNTRIED, _MOST_EFFECTS, _SEATS_ACROSS = 8, 8, 12, 4


def review_report(review: Review, findings: Sequence[Finding], games: int, is_whole: bool, everything: bool) -> Report:
    verdict = headline(findings, _VERDICT_LINES)
    if is_whole and not any(each.kind in FLAWS for each in findings):
        verdict.insert(0, "No flaw was found.")
    sections = [*_skill(review), *_seats(review), *_lead(review.main), *_things(review, everything)]
    footing = f"{counted(games, 'game')} in all; seed {review.main.arm.method.seed}."
    footing += f" All but the seats is for {review.main.arm.name} and {review.bot} bots. Brackets are 95% intervals."
    footing += "" if is_whole else " The review was stopped early, and some questions are left unasked."
    return Report(f"{review.title} · review", verdict, [*sections, *_effects(review.main, everything)], footing)


def review_data(review: Review, findings: Sequence[Finding], games: int, is_whole: bool) -> Data:
    return findings_data(findings) | {
        "game": review.main.arm.game.title,
        "players": len(review.main.seats),
        "bot": review.bot,
        "games": games,
        "unfinished": sum(each.unfinished for each in review.surveys),
        "interrupted": not is_whole,
        "seed": review.main.arm.method.seed,
        "ladder": [_match_data(each) for each in _ladder(review)],
        "surveys": [arm_data(each) for each in _by_count(review)],
        "things": [
            {"name": each.name, "family": each.family, "chosen": each.chosen, "used": each.used}
            | {"without": _match_data(each.without), "preferring": _match_data(each.preferring)}
            for each in review.things
        ],
    }


def _match_data(match: Match | None) -> Data | None:
    if not match:
        return None
    return {
        "bot": match.tested,
        "against": match.others,
        "games": match.games,
        "win_rate": match.wins,
        "win_rate_ci": list(match.wins_interval),
        "even": match.even,
        "mean_score": match.score,
    }


def _ladder(review: Review) -> list[Match]:
    return [*filter(None, [review.skill]), *review.ladder]


def _by_count(review: Review) -> list[Result]:
    return sorted(review.surveys, key=lambda each: len(each.seats))


def _wins(match: Match | None) -> str:
    if not match:
        return NOTHING
    low, high = match.wins_interval
    return f"{match.wins:.0%} {f'({100 * low:.0f}–{100 * high:.0f})':<8}"


def _cell(result: Result, name: str) -> str:
    return compact(result.estimates[name], result.measure(name)) if name in result.estimates else NOTHING


def _skill(review: Review) -> Iterator[Section]:
    if not (ladder := _ladder(review)):
        return
    rows = [["bot", "against", "wins", "even", "score", "games"]]
    rows += [[m.tested, m.others, _wins(m), percent(m.even), f"{m.score:,.1f}", f"{m.games:,}"] for m in ladder]
    note = "mcts:N tries N futures before each move. It takes each seat in turn, with the other bot in the rest."
    if review.main.is_cooperative:
        note = 'mcts:N tries N futures before each move. It fills every seat, and "even" is what the other bot wins.'
    if not review.main.arm.game.program.scoring.lines:
        rows = [[*row[:4], row[5]] for row in rows]
    yield Section("Is it luck or skill?", rows, "<<>>>>"[: len(rows[0])], note, partial(plots.ladder, ladder))


def _seats(review: Review) -> Iterator[Section]:
    surveys = [each for each in _by_count(review) if each.unfinished < each.games]
    if not surveys:
        return
    is_team = all(each.is_cooperative for each in surveys)
    across = 1 if is_team else min(_SEATS_ACROSS, len(surveys[-1].seats))
    rows = [["players", "games", "wins" if is_team else "wins by seat", *[""] * (across - 1)]]
    for survey in surveys:
        cells = [f"{seat} " * (not is_team) + f"{_cell(survey, f'wins.{seat}'):>13}" for seat in survey.seats]
        for start in range(0, 1 if is_team else len(cells), across):
            heading = ["", ""] if start else [str(len(survey.seats)), f"{survey.games:,}"]
            rows.append([*heading, *cells[start : start + across]])
    note = "; ".join(f"{each.arm.name}: {each.arm.bots[0]}" for each in surveys)
    note = f"The bots, for {note}." * (len({each.arm.bots[0] for each in surveys}) > 1)
    title = "How often is it won?" if is_team else "Is a seat ahead?"
    yield Section(title, rows, ">>" + "<" * across, note, partial(plots.seats, surveys))


def _lead(main: Result) -> Iterator[Section]:
    if not (measures := main.over_the_game("leader_wins")) or main.is_cooperative:
        return
    rows = [["game gone", "the leader wins", "the winner leads by"]]
    every_other_from_the_last = measures[::-2]
    for at in (each.subject for each in reversed(every_other_from_the_last)):
        lead = main.estimates.get(name := f"winner_lead.{at}")
        points = amount(lead, main.measure(name), 1) if lead else NOTHING
        rows.append([f"{at}%", _cell(main, f"leader_wins.{at}"), points])
    yield Section("Does the early leader win?", rows, ">>>", draw=partial(plots.lead, main))


def _things(review: Review, everything: bool) -> Iterator[Section]:
    if not review.things:
        return
    tried = [each for each in review.things if each.without or each.preferring]
    untried = sorted((each for each in review.things if each not in tried), key=lambda each: -abs(each.company))
    shown = sorted([*tried, *untried[: None if everything else _MOST_UNTRIED]], key=_by_worth)
    rows = [["", "chosen", "who then win", "wins without", "preferring"]]
    for each in shown:
        company = _cell(review.main, f"action_wins.{each.name}")
        rows.append([each.name, percent(each.chosen), company, _wins(each.without), _wins(each.preferring)])
    note = '"Chosen" is of the times that a bot could use it or leave it. "Who then win" may be only company.'
    note += ' "Without" shows a cause: it is the wins of one seat that may not use it.'
    if any(each.preferring for each in shown):
        note += ' "Preferring" is for a seat that uses it whenever it can.'
    else:
        rows = [row[:-1] for row in rows]
    note += f" --all shows all {len(review.things)}." * (len(shown) < len(review.things))
    draw = partial(plots.worth, sorted(tried, key=_by_worth), review.charges) if tried else None
    yield Section(
        "What is too strong, or too weak?", rows, "<>>>>"[: len(rows[0])], note, draw, 1.2 + 0.26 * len(tried)
    )


def _by_worth(thing: Thing) -> tuple[bool, str, float, float]:
    return thing.family != ACTION, thing.family, thing.without.wins if thing.without else 2.0, -thing.chosen


def _effects(main: Result, everything: bool) -> Iterator[Section]:
    def wins(face: str) -> float:
        return found.value if (found := main.estimates.get(f"effect_wins.{face}")) else -1.0

    if not (faces := sorted((each.subject for each in main.measures("effect")), key=wins, reverse=True)):
        return
    half = _MOST_EFFECTS // 2
    shown = faces if everything else list(dict.fromkeys(faces[:half] + faces[-half:]))
    rows = [["", "runs a game", "who then win"]]
    rows += [[face, _cell(main, f"effect.{face}"), _cell(main, f"effect_wins.{face}")] for face in shown]
    yield Section("Which effects run?", rows, "<>>", f"--all shows all {len(faces)}." * (len(shown) < len(faces)))

"""Evidence as tables for a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rulesrun.lab.analysis.distances import ranked
from rulesrun.lab.analysis.evidence import Evidence, Result
from rulesrun.lab.design.goals import Goal
from rulesrun.lab.design.measures import Measure
from rulesrun.lab.figures import (
    NOTHING,
    amount,
    change_places,
    columns,
    compact,
    difference_cells,
    interval,
    places,
    sparks,
)
from rulesrun.lab.report import sentences
from rulesrun.lab.report.sentences import paragraph
from rulesrun.lab.verdict import games, goals
from rulesrun.lab.verdict.changes import on_change
from rulesrun.lab.verdict.findings import FLAWS, Finding
from rulesrun_dsl.english import counted

Section = list[str]
_VERDICT_LINES = 4
_MORE_CHANGES, _FACES_AT_EACH_END, _FEWEST_HOLDERS = 12, 4, 20
_USUAL = ("decisions", "turns", "margin", "wins", "bot_wins", "measure", "ratio")
_ACTION_COLUMNS = {"offered": "offered", "taken": "taken", "used": "used by", "action_wins": "who then win"}
_TRIGGER_COLUMNS = {"ran": "runs", "fired": "does something"}
_ARGUMENT_COLUMNS = {"taken": "taken", "used": "used by", "action_wins": "who then win"}
_EFFECT_COLUMNS = {"effect": "runs", "effect_wins": "who then win"}
_FACE_COLUMNS = {"gained": "gained by", "face_wins": "who then win"}


def simulation_report(evidence: Evidence, findings: Sequence[Finding], everything: bool = False) -> str:
    [result] = evidence.results
    arm, chosen = result.arm, evidence.study.chosen
    standings = ("wins", "bot_wins", "unfinished")
    figures = [
        each
        for each in result.measures()
        if each.name in chosen
        or (not chosen and (each.is_main or each.name == "tie_breaks") and each.kind not in standings)
    ]
    details = [] if chosen else list(_details(result, everything))
    return _joined(
        [_heading(evidence.study.title, result)],
        _verdict(findings),
        _standings(result, "", "seat"),
        _standings(result, "bot_", "bot") if len(set(arm.bots)) > 1 and not result.is_cooperative else [],
        paragraph(sentences.on_fairness(result)),
        _figures(result, figures),
        *details,
        paragraph("Brackets and ± are 95% intervals: the true figure is very likely within them."),
        paragraph(sentences.on_run(evidence, counted(result.games, "game"), sentences.seating(arm))),
    )


def comparison_report(evidence: Evidence, findings: Sequence[Finding], everything: bool = False) -> str:
    base, changed = evidence.results
    changes = changed.changes
    # All of a team's seats fare alike.
    repeated = ("wins", "bot_wins", "scores", "bot_scores") if changed.is_cooperative else ()
    lesser = [each for each in changes.values() if not evidence.is_main(each.measure)]
    others = sentences.by_strength([each for each in lesser if each.measure.kind not in repeated])
    also = {change.measure.name for change in others[:_MORE_CHANGES] if change.measure.kind not in sentences.ECHOES}
    shown = [
        change
        for name, change in changes.items()
        if everything or name in also or (evidence.is_main(change.measure) and _is_of_note(evidence, name))
    ]
    rows = [["", base.arm.name, changed.arm.name, "", "difference (95%)"]]
    for change in shown:
        measure, decimals = change.measure, change_places(change)
        ends = [amount(end, measure, decimals) for end in (change.base, change.changed)]
        rows.append([measure.label, *ends, *difference_cells(change, decimals)])
    for result, other in ((base, changed), (changed, base)):
        for measure in result.measures():
            is_shown = everything or evidence.is_main(measure) or measure.kind in ("taken", "fired")
            if measure.name not in other.estimates and is_shown:
                ends = [amount(result.estimates[measure.name], measure), NOTHING]
                rows.append([measure.label, *(ends if result is base else ends[::-1]), "", "", "only in one"])
    left, real_left = len(changes) - len(shown), len(others) - len(also)
    rest = f"{left} more measures, {real_left or 'none'} of them with a real change: --all shows them."
    pairs = f"{counted(base.games, 'pair')} of games on the same seeds"
    return _joined(
        [_heading(evidence.study.title, base)],
        _verdict(findings),
        columns(rows, "<>>>+<") + (paragraph(rest) if left else []),
        _spreads(evidence.results),
        paragraph(sentences.on_reading(evidence, shown)),
        paragraph(sentences.on_run(evidence, pairs, sentences.seating(base.arm))),
    )


def experiment_report(evidence: Evidence, everything: bool = False) -> str:
    sections, goal = [[evidence.study.title]], evidence.study.goal or Goal()
    for group in evidence.groups:
        shown = _in(group) if everything else featured(evidence, group)
        each = counted(group[0].games, "game") + " an arm" * (len(group) > 1)
        sections += [[f"{_heading(group[0].arm.game.title, group[0])} · {sentences.seating(group[0].arm)} · {each}"]]
        sections += [sentences.bullets(_on_group(group, goal)), _ranking(group, goal)]
        sections += [_by_arm(group, shown) if len(group) > 1 else _figures(group[0], shown)]
        sections += [_spreads(group)] * (len(group) > 1)
    if evidence.changes:
        sections.append(paragraph(sentences.on_reading(evidence, evidence.changes)))
    played = f"{counted(evidence.games, 'game')} in all, the arms on the same seeds"
    return _joined(*sections, paragraph(sentences.on_run(evidence, played)))


def _on_group(group: Sequence[Result], goal: Goal) -> Iterator[str]:
    """The ranking, and then for each arm its flaws and real changes."""
    base, *others = group
    if not others:
        yield from sentences.headline(games.on_game(base), _VERDICT_LINES)
        return
    yield from filter(None, [goals.on_ranking(group, goal)])
    for result in group:
        findings = games.on_game(base) if result is base else on_change(base, result, {})
        news = [each for each in findings if each.kind in FLAWS or each.is_news]
        no_news = ["No clear change in wins, turns or the winner's margin."] * (result is not base)
        if lines := sentences.headline(news, _VERDICT_LINES) or no_news:
            yield f"{result.arm.name}: {' '.join(lines)}"


def _ranking(group: Sequence[Result], goal: Goal) -> Section:
    if len(group) < 3 or not (order := ranked(group, goal)):
        return []
    rows = [[str(rank), result.arm.name, goals.off_by(off, goal)] for rank, (result, off) in enumerate(order, 1)]
    return columns([["rank", "arm", f"from {goals.aim(goal)}"], *rows], "><>")


def _verdict(findings: Sequence[Finding]) -> Section:
    return sentences.bullets(sentences.headline(findings, _VERDICT_LINES))


def featured(evidence: Evidence, results: Sequence[Result]) -> list[Measure]:
    """What an experiment shows, and a plot draws: the measures that were asked for, or else the usual few."""
    measures = {measure.name: measure for measure in _in(results)}
    if chosen := evidence.study.chosen:
        return [measures[name] for name in chosen if name in measures]
    return [
        each
        for each in measures.values()
        if each.is_main and (each.kind in _USUAL or (each.name == "unfinished" and _is_of_note(evidence, each.name)))
    ]


def _in(results: Sequence[Result]) -> list[Measure]:
    return list({measure.name: measure for result in results for measure in result.measures()}.values())


def _is_of_note(evidence: Evidence, name: str) -> bool:
    return name != "unfinished" or name in evidence.study.chosen or any(each.unfinished for each in evidence.results)


def _joined(*sections: Section) -> str:
    return "\n\n".join("\n".join(section) for section in sections if section)


def _heading(title: str, result: Result) -> str:
    return f"{title} · {counted(len(result.seats), 'player')}"


def _with_interval(result: Result, measure: Measure, decimals: int | None = None) -> list[str]:
    found = result.estimates.get(measure.name)
    return [amount(found, measure, decimals), interval(found, measure, decimals)] if found else [NOTHING, ""]


def _standings(result: Result, prefix: str, heading: str) -> Section:
    kinds = ["wins", "scores"] if result.arm.game.program.scoring.lines else ["wins"]
    parts = [result.measures(prefix + kind) for kind in kinds]
    rows = [
        [measures[0].subject, *(cell for measure in measures for cell in _with_interval(result, measure))]
        for measures in zip(*parts, strict=True)
    ]
    if result.is_cooperative and len(rows) > 1:
        heading, rows = (
            "",
            [["team", *rows[0][1:3], *(_with_interval(result, result.measure("score")) if kinds[1:] else ())]],
        )
    return columns([[heading, *["wins", "(95%)", "score", "(95%)"][: 2 * len(kinds)]], *rows], "<>+>+") if rows else []


def _figures(result: Result, measures: Sequence[Measure]) -> Section:
    rows = [["", "mean", "(95%)", "", "spread"]]
    for measure in measures:
        histogram = None if measure.is_share else result.histograms.get(measure.name)
        rows.append([measure.label, *_with_interval(result, measure), *(sparks([histogram])[0] if histogram else [])])
    return columns(rows, "<>+>+") if measures else []


def _details(result: Result, everything: bool) -> Iterator[Section]:
    program = result.arm.game.program
    yield _several(result, "action", _ACTION_COLUMNS, list(program.actions))
    yield _several(result, "trigger", _TRIGGER_COLUMNS, list(program.trigger_docs))
    for heading, kinds in (("argument", _ARGUMENT_COLUMNS), ("effect", _EFFECT_COLUMNS), ("face", _FACE_COLUMNS)):
        first, *_, wins = kinds
        faces = [
            each.subject for each in result.measures(first) if first != "taken" or each.subject not in program.actions
        ]
        shown = faces if everything else _telling_faces(result, faces, wins)
        rest = f"Faces that go with the most and the fewest wins; --all shows all {len(faces)}."
        yield _several(result, heading, kinds, shown) + (paragraph(rest) if 0 < len(shown) < len(faces) else [])
    yield _several(result, "measure above 0", {"measure_wins": "who then win"}, list(program.scoring.measures))
    yield paragraph(
        'Counts are for a whole game, and "by" is the share of players. What goes with winning may not cause it:'
        " whoever is ahead may simply get more chances."
    )


def _telling_faces(result: Result, faces: Sequence[str], wins: str) -> list[str]:
    """Leaves out those that all players have, and those that too few do."""
    rates = {}
    for face in faces:
        found, gained = result.estimates.get(f"{wins}.{face}"), result.estimates.get(f"gained.{face}")
        if found and found.games >= _FEWEST_HOLDERS and not (wins == "face_wins" and gained and gained.value >= 0.99):
            rates[face] = found.value
    order = sorted(rates, key=rates.__getitem__, reverse=True) if len(set(rates.values())) > 1 else []
    return list(dict.fromkeys(order[:_FACES_AT_EACH_END] + order[-_FACES_AT_EACH_END:]))


def _several(result: Result, heading: str, kinds: dict[str, str], subjects: Sequence[str]) -> Section:
    measures = {measure.name: measure for measure in result.known}
    rows = [
        [subject, *(compact(result.estimates.get(name := f"{kind}.{subject}"), measures[name]) for kind in kinds)]
        for subject in subjects
    ]
    return columns([[heading, *kinds.values()], *rows], "<" + ">" * len(kinds)) if rows else []


def _spreads(results: Sequence[Result]) -> Section:
    rows = []
    for measure in results[0].measures("decisions", "margin"):
        having = [result for result in results if measure.name in result.histograms]
        for result, cells in zip(having, sparks([each.histograms[measure.name] for each in having]), strict=True):
            rows.append([measure.label * (result is having[0]), result.arm.name, *cells])
    return columns(rows, "<<>+")


def _by_arm(group: Sequence[Result], measures: Sequence[Measure]) -> Section:
    rows = [["", "mean", "(95%)", "", "difference (95%)"]]
    for measure in measures:
        name = measure.name
        decimals = places(measure, *(result.estimates[name] for result in group if name in result.estimates))
        for result in group:
            change = result.changes.get(name)
            difference = difference_cells(change, decimals) if change else []
            rows.append([f"  {result.arm.name}", *_with_interval(result, measure, decimals), *difference])
    header, *lines = columns(rows, "<>+>+<")
    section = [header]
    for at, measure in enumerate(measures):
        section += [f" {measure.label}", *lines[at * len(group) : (at + 1) * len(group)]]
    return section

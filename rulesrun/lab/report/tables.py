"""Findings as tables for a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rulesrun.lab.analysis.findings import Findings, Result
from rulesrun.lab.design.measures import Measure
from rulesrun.lab.report import sentences
from rulesrun.lab.report.figures import (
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
from rulesrun.lab.report.sentences import paragraph
from rulesrun_dsl.english import counted

Section = list[str]
_MORE_CHANGES, _FACES_AT_EACH_END, _FEWEST_HOLDERS = 12, 4, 20
_USUAL = ("decisions", "margin", "wins", "bot_wins", "measure", "ratio")
_ACTION_COLUMNS = {"offered": "offered", "taken": "taken", "used": "used by", "action_wins": "who then win"}
_TRIGGER_COLUMNS = {"ran": "runs", "fired": "does something"}
_FACE_COLUMNS = {"gained": "gained by", "face_wins": "who then win"}


def simulation_report(findings: Findings, everything: bool = False) -> str:
    [result] = findings.results
    arm, chosen = result.arm, findings.study.chosen
    standings = ("wins", "bot_wins", "unfinished")
    figures = [
        each
        for each in result.measures()
        if each.name in chosen
        or (not chosen and (each.is_main or each.name == "tie_breaks") and each.kind not in standings)
    ]
    details = [] if chosen else list(_details(result, everything))
    return _joined(
        [_heading(findings.study.title, result)],
        _standings(result, "", "seat"),
        _standings(result, "bot_", "bot") if len(set(arm.bots)) > 1 else [],
        paragraph(sentences.on_fairness(result)),
        _figures(result, figures),
        *details,
        paragraph("Brackets and ± are 95% intervals: the true figure is very likely within them."),
        paragraph(sentences.on_run(findings, counted(result.games, "game"), sentences.seating(arm))),
    )


def comparison_report(findings: Findings, everything: bool = False) -> str:
    base, changed = findings.results
    changes = changed.changes
    others = sentences.by_strength([change for change in changes.values() if not findings.is_main(change.measure)])
    also = {change.measure.name for change in others[:_MORE_CHANGES] if change.measure.kind not in sentences.ECHOES}
    shown = [
        change
        for name, change in changes.items()
        if everything or name in also or (findings.is_main(change.measure) and _is_of_note(findings, name))
    ]
    rows = [["", base.arm.name, changed.arm.name, "", "difference (95%)"]]
    for change in shown:
        measure, decimals = change.measure, change_places(change)
        ends = [amount(end, measure, decimals) for end in (change.base, change.changed)]
        rows.append([measure.label, *ends, *difference_cells(change, decimals)])
    for result, other in ((base, changed), (changed, base)):
        for measure in result.measures():
            is_shown = everything or findings.is_main(measure) or measure.kind in ("taken", "fired")
            if measure.name not in other.estimates and is_shown:
                ends = [amount(result.estimates[measure.name], measure), NOTHING]
                rows.append([measure.label, *(ends if result is base else ends[::-1]), "", "", "only in one"])
    left, real_left = len(changes) - len(shown), len(others) - len(also)
    rest = f"{left} more measures, {real_left or 'none'} of them with a real change: --all shows them."
    pairs = f"{counted(base.games, 'pair')} of games on the same seeds"
    return _joined(
        [_heading(findings.study.title, base)],
        columns(rows, "<>>>+<") + (paragraph(rest) if left else []),
        _spreads(findings.results),
        paragraph(sentences.on_changes(changed)),
        paragraph(sentences.on_reading(findings, shown)),
        paragraph(sentences.on_run(findings, pairs, sentences.seating(base.arm))),
    )


def experiment_report(findings: Findings, everything: bool = False) -> str:
    sections = [[findings.study.title]]
    for group in findings.groups:
        shown = _in(group) if everything else featured(findings, group)
        games = counted(group[0].games, "game") + " an arm" * (len(group) > 1)
        sections += [[f"{_heading(group[0].arm.game.title, group[0])} · {sentences.seating(group[0].arm)} · {games}"]]
        sections += [_by_arm(group, shown) if len(group) > 1 else _figures(group[0], shown)]
        sections += [_spreads(group)] * (len(group) > 1)
        for result in group:
            if result is group[0] or (result.fairness and any(result.fairness.edges)):
                fairness = sentences.on_fairness(result)
                sections.append(paragraph(f"{result.arm.name}: {fairness}" if fairness and group[1:] else fairness))
            if result is not group[0]:
                sections.append(paragraph(sentences.on_changes(result)))
    if findings.changes:
        sections.append(paragraph(sentences.on_reading(findings, findings.changes)))
    games = f"{counted(findings.games, 'game')} in all, the arms on the same seeds"
    return _joined(*sections, paragraph(sentences.on_run(findings, games)))


def featured(findings: Findings, results: Sequence[Result]) -> list[Measure]:
    """What an experiment shows, and a plot draws: the measures that were asked for, or else the usual few."""
    measures = {measure.name: measure for measure in _in(results)}
    if chosen := findings.study.chosen:
        return [measures[name] for name in chosen if name in measures]
    return [
        each
        for each in measures.values()
        if each.is_main and (each.kind in _USUAL or (each.name == "unfinished" and _is_of_note(findings, each.name)))
    ]


def _in(results: Sequence[Result]) -> list[Measure]:
    return list({measure.name: measure for result in results for measure in result.measures()}.values())


def _is_of_note(findings: Findings, name: str) -> bool:
    return name != "unfinished" or name in findings.study.chosen or any(each.unfinished for each in findings.results)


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
    return columns([[heading, *["wins", "(95%)", "score", "(95%)"][: 2 * len(kinds)]], *rows], "<>+>+") if rows else []


def _figures(result: Result, measures: Sequence[Measure]) -> Section:
    rows = [["", "mean", "(95%)", "", "spread"]]
    for measure in measures:
        histogram = result.histograms.get(measure.name)
        rows.append([measure.label, *_with_interval(result, measure), *(sparks([histogram])[0] if histogram else [])])
    return columns(rows, "<>+>+") if measures else []


def _details(result: Result, everything: bool) -> Iterator[Section]:
    program = result.arm.game.program
    yield _several(result, "action", _ACTION_COLUMNS, list(program.actions))
    yield _several(result, "trigger", _TRIGGER_COLUMNS, list(program.trigger_docs))
    faces = [measure.subject for measure in result.measures("gained")]
    shown = faces if everything else _telling_faces(result)
    rest = f"Faces that go with the most and the fewest wins; --all shows all {len(faces)}."
    yield _several(result, "face", _FACE_COLUMNS, shown) + (paragraph(rest) if 0 < len(shown) < len(faces) else [])
    yield _several(result, "measure above 0", {"measure_wins": "who then win"}, list(program.scoring.measures))
    yield paragraph(
        'Counts are for a whole game, and "by" is the share of players. What goes with winning may not cause it:'
        " whoever is ahead may simply get more chances."
    )


def _telling_faces(result: Result) -> list[str]:
    found = result.estimates
    rates = {
        measure.subject: found[measure.name].value
        for measure in result.measures("face_wins")
        if found[f"gained.{measure.subject}"].value < 0.99 and found[measure.name].games >= _FEWEST_HOLDERS
    }
    ranked = sorted(rates, key=rates.__getitem__, reverse=True) if len(set(rates.values())) > 1 else []
    return list(dict.fromkeys(ranked[:_FACES_AT_EACH_END] + ranked[-_FACES_AT_EACH_END:]))


def _several(result: Result, heading: str, kinds: dict[str, str], subjects: Sequence[str]) -> Section:
    measures = {measure.name: measure for measure in result.arm.measures}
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

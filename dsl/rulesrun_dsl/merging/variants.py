"""Merge libraries, the game and its variants into one set of declarations."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from attrs import Factory, define, evolve, frozen

from rulesrun_dsl import syntax as s
from rulesrun_dsl.diagnostics import Diagnostic, Label, RulesError, did_you_mean, mistake
from rulesrun_dsl.merging.lasting import lasting_rules
from rulesrun_dsl.merging.layers import Layer
from rulesrun_dsl.merging.tables import TableReader
from rulesrun_dsl.merging.translations import TRANSLATIONS
from rulesrun_dsl.source import Source, Span
from rulesrun_dsl.syntax.declarations import CARRY_ON, CARRY_ON_DOC

RESULT, TEAMS, ZERO_SUM, ESTIMATE, EFFECT_DEPTH = "who wins", "teams by", "zero sum", "estimate", "effects nest"
EVERY_FACE = "of each"
_UNNAMED: dict[type, str] = {
    s.Ranking: RESULT,
    s.WonBy: RESULT,
    s.Teams: TEAMS,
    s.ZeroSum: ZERO_SUM,
    s.Estimate: ESTIMATE,
    s.EffectDepth: EFFECT_DEPTH,
    s.EveryFace: EVERY_FACE,
}


@frozen
class Change:
    """What a variant did to one name: `verb` is add, replace or remove."""

    layer: Layer
    verb: str
    section: str
    name: str
    span: Span


@define
class Rules:
    """Every declaration by name, in order. `rows` holds the faces of each piece and the places of each board."""

    players: s.Players | None = None
    options: dict[str, s.Option] = Factory(dict)
    components: dict[str, s.Node] = Factory(dict)
    rows: dict[str, dict[str, s.Node]] = Factory(dict)
    terms: dict[str, s.Term | s.Step] = Factory(dict)
    actions: dict[str, s.Action] = Factory(dict)
    triggers: dict[str, s.Trigger] = Factory(dict)
    scoring: dict[str, s.Node] = Factory(dict)
    setup: s.Body = ()
    flow: s.Body = ()
    display: s.Body = ()
    groups: set[str] = Factory(set)
    # The groups that are open at any time.
    windows: dict[str, s.Window] = Factory(dict)
    # From the faces' lasting rules, whose triggers and actions are among the others.
    term_changes: list[s.TermChange] = Factory(list)
    changes: list[Change] = Factory(list)
    libraries: set[str] = Factory(set)
    # Of what is left out of tables.
    warnings: list[Diagnostic] = Factory(list)

    def lines(self) -> list[s.Node]:
        """The outermost lines of every section but `display`."""
        tables = (self.options, self.components, self.terms, self.actions, self.triggers, self.scoring)
        return [*self.setup, *self.flow, *(node for table in tables for node in table.values()), *self.term_changes]

    def removal_of(self, name: str) -> Change | None:
        return next((change for change in self.changes if change.verb == "remove" and change.name == name), None)

    def meant(self, line: s.Node) -> s.Node:
        """`return` runs the file's own step of that name, if it has one; and otherwise it is the language's."""
        is_own = "return" in self.terms
        if is_own and isinstance(line, s.Return):
            return s.RunStep(line.word, (line.value,) if line.value else None, span=line.span, doc=line.doc)
        if not is_own and isinstance(line, s.RunStep) and line.name.text == "return" and len(line.arguments or ()) == 1:
            return s.Return(line.name, (line.arguments or ())[0], span=line.span, doc=line.doc)
        return line

    @cached_property
    def asked(self) -> dict[str, s.Action]:
        """The options of every `ask`, each where it is first written. It is for rules that are merged already."""
        tables: list[Mapping[str, s.Node]] = [self.terms, self.actions, self.triggers, *self.rows.values()]
        lines = [*self.flow, *(node for table in tables for node in table.values())]
        asks = [node for line in lines for node in s.descendants(line) if isinstance(node, s.Ask | s.AskForPieces)]
        found: dict[str, s.Action] = {}
        for option in (option for ask in asks for option in s.options_of(ask)):
            found.setdefault(option.name.text, option)
        return found


def merge(layers: list[Layer], tables: Mapping[Span, Source], problems: list[Diagnostic]) -> Rules:
    rules = Rules(libraries={layer.span.source.name for layer in layers if layer.kind == "library"})
    for layer in layers:
        _Merger(rules, layer, tables, problems).apply()
    for rows in rules.rows.values():
        for name, face in rows.items():
            if isinstance(face, s.Face) and any(isinstance(line, s.Lasting) for line in face.body):
                rows[name] = _without_lasting_rules(rules, face, problems)
    if rules.windows and CARRY_ON not in rules.actions:
        span = next(iter(rules.windows.values())).span
        rules.actions[CARRY_ON] = s.Action(s.Name(CARRY_ON, span=span), None, None, span=span, doc=CARRY_ON_DOC)
    return rules


def _without_lasting_rules(rules: Rules, face: s.Face, problems: list[Diagnostic]) -> s.Face:
    """They join the game's other rules, after those and in the order of the faces."""
    for rule in lasting_rules(face, rules.triggers):
        if isinstance(rule, s.TermChange):
            rules.term_changes.append(rule)
        elif isinstance(rule, s.Trigger):
            rules.triggers[rule.name.text] = rule
        elif not isinstance(rule, s.Action):
            problems.append(Diagnostic("a face's rules are replaced or removed with the face", rule.span))
        elif first := rules.actions.get(rule.name.text):
            others = (Label(first.span, "also declared here"),)
            problems.append(Diagnostic(f"`{rule.name.text}` is declared twice", rule.name.span, others=others))
        else:
            rules.actions[rule.name.text] = rule
            rules.groups.update([rule.group] if rule.group else [])
    return evolve(face, body=tuple(line for line in face.body if not isinstance(line, s.Lasting)))


@define
class _Merger:
    rules: Rules
    layer: Layer
    tables: Mapping[Span, Source]
    problems: list[Diagnostic]

    def apply(self) -> None:
        for node in self.layer.body:
            whole = node.declaration if isinstance(node, s.Replace) else node
            try:
                if isinstance(whole, s.Section):
                    self._section(whole, replaces=whole is not node)
                elif isinstance(node, s.Players):
                    if self.rules.players and self.layer.kind != "variant":
                        raise mistake("the number of players is given twice", node.span)
                    self._record("replace", "players", "players", node.span)
                    self.rules.players = node
                elif not isinstance(node, s.Use | s.Broken):
                    raise mistake(
                        "this line cannot stand here",
                        node.span,
                        "a file has one first line, and variants and examples start at the margin",
                    )
            except RulesError as error:
                self.problems += error.diagnostics

    def _section(self, section: s.Section, replaces: bool) -> None:
        kind = section.kind
        if section.group:
            if kind != "actions":
                raise mistake(f"`{kind}` takes no name: only actions come in groups", section.group.span)
            self.rules.groups.add(section.group.text)
        if section.window:
            if not section.group:
                hint = "write `actions NAME at any time:`"
                raise mistake("only a group of actions is open at any time", section.window.span, hint)
            self.rules.windows[section.group.text] = section.window
        if replaces:
            if kind not in ("setup", "flow", "display"):
                raise mistake(f"`{kind}` is not replaced as a whole", section.span, "put `replace` before a line in it")
            self._record("replace", kind, kind, section.span)
            setattr(self.rules, kind, ())
        if kind == TRANSLATIONS:
            return
        added: list[s.Node] = []
        for node in _single_declarations(section.body, (), section.group):
            try:
                if kind == "flow" and isinstance(node, s.Replace | s.Remove):
                    self._edit_phase(node)
                elif kind in ("setup", "flow", "display"):
                    if kind != "display" and not added:
                        self._record("add", kind, kind, node.span)
                    added.append(node)
                elif kind == "components":
                    self._component(node)
                else:
                    self._edit(getattr(self.rules, kind), kind, node)
            except RulesError as error:
                self.problems += error.diagnostics
        if added:
            setattr(self.rules, kind, (*getattr(self.rules, kind), *added))

    def _component(self, node: s.Node) -> None:
        components, rows = self.rules.components, self.rules.rows
        if isinstance(node, s.Remove) and node.name.text not in components:
            for type_name, table in rows.items():
                if node.name.text in table:
                    self._edit(table, type_name, node)
                    return
        declared = node.declaration if isinstance(node, s.Replace) else node
        if not isinstance(declared, s.Piece | s.Board):
            self._edit(components, "components", node)
            return
        name = declared.name.text
        old = components.get(name)
        # Naming a piece or board of an earlier layer again, with no attributes, opens its table.
        reopens = declared is node and type(old) is type(declared) and declared.attributes is None
        if not (reopens and old is not None and self._is_from_earlier_layer(old)):
            self._edit(components, "components", node)
            rows[name] = {}
        whole = components[name]
        assert isinstance(whole, s.Piece | s.Board)
        reader = TableReader(whole, self.problems, self.rules.warnings)
        # A table of joins may stand above the places that it joins.
        for row in sorted(_single_declarations(declared.body, (), None), key=lambda row: isinstance(row, s.JoinsTable)):
            try:
                self._row(name, row, reader)
            except RulesError as error:
                self.problems += error.diagnostics
                if isinstance(row, s.Table):
                    components[name] = evolve(whole, body=(*whole.body, s.Broken(span=row.span)))
                    break
        reader.join(rows[name])

    def _row(self, type_name: str, row: s.Node, reader: TableReader) -> None:
        rows = self.rules.rows[type_name]
        match row:
            case s.Table(reference):
                for each in reader.rows(self.tables[reference.span]):
                    old = rows.get(each.name.text)
                    # A later table changes the values of a face or place, which keeps its effect or its joins.
                    if isinstance(old, s.Face) and isinstance(each, s.Face):
                        each = evolve(each, body=old.body)
                    elif isinstance(old, s.Place) and isinstance(each, s.Place):
                        each = evolve(each, joins=old.joins)
                    self._edit(rows, type_name, s.Replace(each) if old else each)
            case s.JoinsTable(reference):
                reader.read_joins(self.tables[reference.span], rows)
            case s.Effect() as effect:
                self._attach(type_name, effect, replaces=False)
            case s.Replace(s.Effect() as effect):
                self._attach(type_name, effect, replaces=True)
            case _:
                self._edit(rows, type_name, row)

    def _attach(self, type_name: str, effect: s.Effect, replaces: bool) -> None:
        rows, name = self.rules.rows[type_name], effect.name
        face = rows.get(name.text)
        if not isinstance(face, s.Face):
            hint = did_you_mean(name.text, rows) or f"to declare one, say how many there are: `1 of {name.text}:`"
            raise mistake(f"`{type_name}` has no face called `{name.text}`", name.span, hint)
        if face.body and not replaces:
            hint, first = "to change it, start the line with `replace`", Label(face.body[0].span, "this is the first")
            raise mistake(f"`{name.text}` has two effects", name.span, hint, [first])
        self._record("replace", type_name, name.text, name.span)
        rows[name.text] = evolve(face, body=effect.body, doc=effect.doc or face.doc)

    def _is_from_earlier_layer(self, node: s.Node) -> bool:
        return node.span.source is not self.layer.span.source or (
            self.layer.kind == "variant"
            and not any(node is own for top in self.layer.body for own in s.descendants(top))
        )

    def _edit(self, table: dict[str, Any], section: str, node: s.Node) -> None:
        declared = node.declaration if isinstance(node, s.Replace) else node
        named = declared.name if isinstance(declared, s.Declaration | s.Remove) else None
        name, span = (named.text, named.span) if named else (_UNNAMED[type(declared)], declared.span)
        verb = "replace" if isinstance(node, s.Replace) else "remove" if isinstance(node, s.Remove) else "add"
        self._record(verb, section, name, span)
        if verb == "add" and name in table:
            first = table[name]
            hint = "to change it, start the line with `replace`" if self._is_from_earlier_layer(first) else ""
            raise mistake(f"`{name}` is declared twice", span, hint, [Label(first.span, "first declared here")])
        if verb != "add" and name not in table:
            raise mistake(f"there is no `{name}` in {section} to {verb}", span, did_you_mean(name, table))
        if verb == "remove":
            del table[name]
        else:
            table[name] = _inheriting(declared, table[name]) if verb == "replace" else declared

    def _edit_phase(self, node: s.Replace | s.Remove) -> None:
        edited: Any = node.declaration if isinstance(node, s.Replace) else node
        name = edited.name
        self._record("replace" if edited is not node else "remove", "flow", name.text, name.span)
        phases = [
            each.name.text for line in self.rules.flow for each in s.descendants(line) if isinstance(each, s.Phase)
        ]
        if name.text not in phases:
            raise mistake(f"there is no phase called `{name.text}`", name.span, did_you_mean(name.text, phases))
        self.rules.flow = _with_phase(self.rules.flow, name.text, () if edited is node else (edited,))

    def _record(self, verb: str, section: str, name: str, span: Span) -> None:
        if self.layer.kind != "variant":
            return
        new = Change(self.layer, verb, section, name, span)
        for change in self.rules.changes:
            other = change.layer
            if other not in (self.layer, *self.layer.built_on) and (_undoes(change, new) or _undoes(new, change)):
                raise mistake(
                    f"the variants `{other.title}` and `{self.layer.title}` both change `{name}`",
                    span,
                    "use one of them, or write one as a variant `of` the other",
                    [Label(change.span, f"`{other.title}` changes it here")],
                )
        self.rules.changes.append(new)


def _undoes(one: Change, other: Change) -> bool:
    """Whether one change is to the very thing that the other changes, or to the whole of which that is a part."""
    if one.section == one.name and one.section in ("setup", "flow"):
        return one.verb != "add" and other.section == one.section
    return (one.section, one.name) == (other.section, other.name) or (one.section, one.name) == (
        "components",
        other.section,
    )


def _single_declarations(body: s.Body, owners: tuple[s.Name, ...], group: s.Name | None) -> Iterator[s.Node]:
    """The lines of a section with one name each, and with their owners and group written into them."""
    for node in body:
        if isinstance(node, s.Replace):
            for inner in _single_declarations((node.declaration,), owners, group):
                yield evolve(node, declaration=inner)
        elif isinstance(node, s.EachBlock):
            yield from _single_declarations(node.body, (*owners, node.owner), group)
        elif isinstance(node, s.Zone | s.Variable):
            yield evolve(node, owners=owners)
        elif isinstance(node, s.Action):
            yield evolve(node, group=group.text if group else None)
        elif isinstance(node, s.SeveralFaces):
            yield from (s.Face(name, node.copies, (), span=name.span, doc=node.doc) for name in node.names)
        elif isinstance(node, s.Awarded):
            yield from (s.ScoreLine(name, None, span=name.span, doc=node.doc) for name in node.names)
        elif not isinstance(node, s.Broken):
            yield node


def _inheriting(new: s.Node, old: s.Node) -> s.Node:
    if isinstance(new, s.Option) and isinstance(old, s.Option) and new.low is None:
        new = evolve(new, low=old.low, high=old.high)
    if isinstance(new, s.Action) and isinstance(old, s.Action) and new.group is None:
        new = evolve(new, group=old.group)
    return evolve(new, doc=new.doc or old.doc)


def _with_phase(body: s.Body, name: str, replacement: s.Body) -> s.Body:
    result: list[s.Node] = []
    for node in body:
        if isinstance(node, s.Phase) and node.name.text == name:
            result += replacement
            continue
        blocks = [part for part in ("body", "otherwise") if hasattr(node, part)]
        changed: dict[str, Any] = {part: _with_phase(getattr(node, part), name, replacement) for part in blocks}
        result.append(evolve(node, **changed))
    return tuple(result)

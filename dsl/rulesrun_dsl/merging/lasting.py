"""A face's lasting rules, as the triggers, actions and changes to terms that they are."""

from __future__ import annotations

from collections.abc import Container, Iterator
from itertools import count

from attrs import evolve

from rulesrun_dsl import syntax as s


def lasting_rules(face: s.Face, taken: Container[str]) -> Iterator[s.Node]:
    """Triggers are named for the face, and numbered from the second, with names that are not `taken`."""
    candidates = (face.name.text if number == 1 else f"{face.name.text}_{number}" for number in count(1))
    names = (name for name in candidates if name not in taken)
    for lasting in (line for line in face.body if isinstance(line, s.Lasting)):
        held = s.Held(face.name, lasting.watched, span=lasting.span)
        for rule in lasting.body:
            match rule:
                case s.LastingTrigger(at_once, event, only_for, body):
                    name, doc = s.Name(next(names), span=event.span), rule.doc or face.doc
                    where = evolve(held, only_for=only_for)
                    yield s.Trigger(name, event, body, bool(at_once), where, span=rule.span, doc=doc)
                case s.TermChange():
                    yield evolve(rule, held=evolve(held, only_for=rule.only_for))
                case s.Section(_, group, body):
                    for line in body:
                        if isinstance(line, s.Action):
                            yield evolve(line, group=group.text if group else None, held=held, doc=line.doc or face.doc)
                        elif not isinstance(line, s.Broken):
                            yield line

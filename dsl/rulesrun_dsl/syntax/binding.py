"""Which names are locals, as far as the syntax alone can tell."""

from __future__ import annotations

from collections.abc import Iterator

from rulesrun_dsl.syntax.declarations import Parameter, Step, Term
from rulesrun_dsl.syntax.expressions import Binary, FilterClause, ForClause, OrderClause, Query, Walk
from rulesrun_dsl.syntax.nodes import Name, Node, descendants
from rulesrun_dsl.syntax.statements import AskForPieces, ForEach, Let, OwnVariable, PointOut, ShowNone


def binders_in(node: Node) -> list[Name]:
    """Each name that is given to a local, in reading order."""
    bound = list(node.parameters or ()) if isinstance(node, Term | Step) else []
    for each in descendants(node):
        match each:
            case Let(name) | ForClause(name) | ForEach(name) | Walk(name) | PointOut(name) | ShowNone(name):
                bound.append(name)
            case OwnVariable(name) | AskForPieces(name=name) | Parameter(name=name):
                bound.append(name)
            case Query(Binary(Name() as name, "in"), (FilterClause() | OrderClause(), *_)):
                bound.append(name)
    return bound


def uses_of_locals(node: Node) -> Iterator[tuple[Name, Name]]:
    """Each with its binder: the nearest before it, or else the first, since a query's item comes before its `for`."""
    bound = binders_in(node)
    for use in descendants(node):
        if isinstance(use, Name) and (binders := [name for name in bound if name.text == use.text]):
            earlier = [name for name in binders if name.span.start <= use.span.start]
            yield use, earlier[-1] if earlier else binders[0]

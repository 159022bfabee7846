"""Values and types as they are written."""

from attrs import frozen

from rulesrun_dsl.syntax.nodes import Name, Node

# Expressions


@frozen
class Number(Node):
    value: int


@frozen
class Literal(Node):
    word: str


@frozen
class Text(Node):
    value: str


@frozen
class Message(Node):
    """Text with `{values}` in it."""

    parts: tuple[str | Node, ...]


@frozen
class Binary(Node):
    left: Node
    operator: str
    right: Node


@frozen
class Not(Node):
    operand: Node


@frozen
class Minus(Node):
    operand: Node


@frozen
class Conditional(Node):
    then: Node
    condition: Node
    otherwise: Node


@frozen
class Field(Node):
    owner: Node
    name: Name


@frozen
class Index(Node):
    owner: Node
    indexes: tuple[Node, ...]


@frozen
class Call(Node):
    name: Name
    arguments: tuple[Node, ...]


@frozen
class NamedArgument(Node):
    name: Name
    value: Node


@frozen
class Walk(Node):
    """`here from START through NEXT`, the argument of `reachable`."""

    name: Name
    start: Node
    onward: Node


@frozen
class ListOf(Node):
    items: tuple[Node, ...]


@frozen
class Can(Node):
    name: Name
    player: Node | None = None


@frozen
class Each(Node):
    name: Name


@frozen
class Key(Node):
    direction: str
    value: Node


@frozen
class ForClause(Node):
    name: Name
    source: Node


@frozen
class FilterClause(Node):
    word: str
    condition: Node


@frozen
class OrderClause(Node):
    word: str
    keys: tuple[Key, ...]


@frozen
class Query(Node):
    element: Node
    clauses: tuple[Node, ...]


@frozen
class Case(Node):
    """A row of a case table. The `otherwise` row has no condition."""

    value: Node
    condition: Node | None


@frozen
class Cases(Node):
    rows: tuple[Node, ...]


# Types


@frozen
class NamedType(Node):
    """A type's name, or a range of numbers."""

    value: Node


@frozen
class TruthType(Node):
    pass


@frozen
class OptionalType(Node):
    inner: Node


@frozen
class ListType(Node):
    item: Node


@frozen
class BagType(Node):
    name: Name

"""Values and types as they are written."""

from rulesrun_dsl.syntax.nodes import Name, Node, node

# Expressions


@node
class Number(Node):
    value: int


@node
class Literal(Node):
    word: str


@node
class Text(Node):
    value: str


@node
class Picture(Node):
    """A shape, drawn in quotes."""

    text: str


@node
class Message(Node):
    """Text with `{values}` in it."""

    parts: tuple[str | Node, ...]


@node
class Binary(Node):
    left: Node
    operator: str
    right: Node


@node
class Not(Node):
    operand: Node


@node
class Minus(Node):
    operand: Node


@node
class Conditional(Node):
    then: Node
    condition: Node
    otherwise: Node


@node
class Field(Node):
    owner: Node
    name: Name


@node
class Index(Node):
    owner: Node
    indexes: tuple[Node, ...]


@node
class Call(Node):
    name: Name
    arguments: tuple[Node, ...]


@node
class NamedArgument(Node):
    name: Name
    value: Node


@node
class Walk(Node):
    """`here from START through NEXT`, the argument of `reachable`."""

    name: Name
    start: Node
    onward: Node


@node
class ListOf(Node):
    items: tuple[Node, ...]


@node
class Pair(Node):
    """`(a, b)`, as a value or a type. The checker refuses more `parts` than two."""

    parts: tuple[Node, ...]


@node
class Can(Node):
    name: Name
    player: Node | None = None


@node
class Each(Node):
    name: Name


@node
class Key(Node):
    direction: str
    value: Node


@node
class ForClause(Node):
    name: Name
    source: Node


@node
class FilterClause(Node):
    word: str
    condition: Node


@node
class OrderClause(Node):
    word: str
    keys: tuple[Key, ...]


@node
class Query(Node):
    element: Node
    clauses: tuple[Node, ...]


@node
class Case(Node):
    """A row of a case table. The `otherwise` row has no condition."""

    value: Node
    condition: Node | None


@node
class Cases(Node):
    rows: tuple[Node, ...]


# Types


@node
class NamedType(Node):
    """A type's name, or a range of numbers."""

    value: Node


@node
class TruthType(Node):
    pass


@node
class OptionalType(Node):
    inner: Node


@node
class ListType(Node):
    item: Node


@node
class ShapeType(Node):
    board: Name


@node
class BagType(Node):
    name: Name


AnyValue = (
    Name | Number | Literal | Picture | Message | Not | Minus | Conditional | Cases | ListOf
    | Binary | Field | Index | Each | Call | Can | Walk | Query | Pair
)  # fmt: skip

"""The lines of an `example` block."""

from attrs import frozen

from rulesrun_dsl.syntax.expressions import Number, Text
from rulesrun_dsl.syntax.nodes import Body, Name, Node


@frozen
class ExamplePlayers(Node):
    count: Number


@frozen
class WithVariant(Node):
    name: Name


@frozen
class WithOption(Node):
    target: Node
    value: Node


@frozen
class Seed(Node):
    seed: Number


@frozen
class Placing(Node):
    targets: tuple[Node, ...]
    value: Node


@frozen
class Given(Node):
    phase: Name | None
    player: Name | None
    body: Body


@frozen
class Chance(Node):
    outcomes: tuple[Text, ...]


@frozen
class Play(Node):
    player: Name
    move: Text


@frozen
class Refused(Node):
    player: Name
    move: Text
    saying: Text | None


@frozen
class OnlyMoves(Node):
    player: Name
    moves: tuple[Text, ...]


@frozen
class Told(Node):
    player: Name
    negated: str | None
    text: Text


@frozen
class Expect(Node):
    condition: Node


@frozen
class Example(Node):
    title: Text
    body: Body

"""The lines of an `example` block."""

from rulesrun_dsl.syntax.expressions import Number, Text
from rulesrun_dsl.syntax.nodes import Body, Name, Node, node


@node
class ExamplePlayers(Node):
    count: Number


@node
class WithVariant(Node):
    name: Name


@node
class WithOption(Node):
    target: Node
    value: Node


@node
class Seed(Node):
    seed: Number


@node
class Placing(Node):
    targets: tuple[Node, ...]
    value: Node


@node
class Given(Node):
    phase: Name | None
    player: Name | None
    body: Body
    at_first_decision: bool = False


@node
class Chance(Node):
    outcomes: tuple[Text, ...]


@node
class Play(Node):
    player: Name
    move: Text


@node
class Refused(Node):
    player: Name
    move: Text
    saying: Text | None


@node
class OnlyMoves(Node):
    player: Name
    moves: tuple[Text, ...]


@node
class Told(Node):
    player: Name
    negated: str | None
    text: Text


@node
class Expect(Node):
    condition: Node


@node
class Example(Node):
    title: Text
    body: Body

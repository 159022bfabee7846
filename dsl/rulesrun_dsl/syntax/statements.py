"""Statements as they are written."""

from attrs import frozen

from rulesrun_dsl.syntax.expressions import Message
from rulesrun_dsl.syntax.nodes import Body, Declaration, Name, Node


@frozen
class Broken(Node):
    """A line that could not be read; its mistake is already reported."""


@frozen
class Let(Node):
    name: Name
    value: Node


@frozen
class Assign(Node):
    target: Node
    operator: str
    value: Node


@frozen
class RunStep(Node):
    name: Name
    arguments: tuple[Node, ...] | None


@frozen
class If(Node):
    condition: Node
    body: Body
    otherwise: Body = ()


@frozen
class Else(Node):
    """An `elif` or `else` line, until the parser joins it to its `if`."""

    condition: Node | None
    body: Body


@frozen
class ForEach(Node):
    name: Name
    source: Node
    clauses: tuple[Node, ...]
    body: Body


@frozen
class Repeat(Node):
    word: str
    condition: Node
    body: Body


@frozen
class RepeatTimes(Node):
    times: Node
    body: Body


@frozen
class Phase(Declaration):
    body: Body


@frozen
class Turns(Node):
    once: str | None
    first: Node | None
    until: Node | None
    body: Body


@frozen
class As(Node):
    player: Node
    body: Body


@frozen
class Choose(Node):
    names: tuple[Name, ...]


@frozen
class Together(Node):
    players: Node | None
    body: Body


@frozen
class Require(Node):
    condition: Node
    reason: Node | None


@frozen
class Destination(Node):
    bottom: str | None
    zone: Node


@frozen
class Spend(Node):
    pieces: Node
    source: Node
    destination: Destination
    reason: Node | None


@frozen
class MovePieces(Node):
    up_to: str | None
    pieces: Node
    sources: tuple[Node, ...]
    destination: Destination


@frozen
class MoveMatching(Node):
    filter: Node
    sources: tuple[Node, ...] | None
    destination: Destination


@frozen
class MoveZones(Node):
    sources: tuple[Node, ...]
    destination: Destination


@frozen
class Deal(Node):
    up_to: str | None
    amount: Node
    source: Node
    destination: Destination
    starting: Node | None


@frozen
class DealAll(Node):
    filter: Node | None
    source: Node
    destination: Destination
    starting: Node | None


@frozen
class Shuffle(Node):
    zone: Node


@frozen
class Roll(Node):
    pieces: Node


@frozen
class SetState(Node):
    name: Name
    pieces: Node
    value: Node


@frozen
class Swap(Node):
    first: Node
    second: Node


@frozen
class Rotate(Node):
    zone: Node
    distance: Node


@frozen
class Show(Node):
    shown: Node
    audience: Node | None


@frozen
class PointOut(Node):
    name: Name
    zone: Node
    condition: Node


@frozen
class Say(Node):
    message: Message


@frozen
class Award(Node):
    amount: Node
    players: Node
    line: Name


@frozen
class DoEffect(Node):
    piece: Node


@frozen
class End(Node):
    scope: Name
    winners: Node | None


@frozen
class Cancel(Node):
    pass


@frozen
class TurnOrder(Node):
    verb: str
    players: Node


@frozen
class GiveTurn(Node):
    player: Node


@frozen
class ReverseTurns(Node):
    pass

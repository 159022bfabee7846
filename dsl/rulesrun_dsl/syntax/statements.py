"""Statements as they are written."""

from rulesrun_dsl.syntax.expressions import Message
from rulesrun_dsl.syntax.nodes import Body, Declaration, Name, Node, node


@node
class Broken(Node):
    """A line that could not be read; its mistake is already reported."""


@node
class Let(Node):
    name: Name
    value: Node


@node
class Assign(Node):
    target: Node
    operator: str
    value: Node


@node
class RunStep(Node):
    name: Name
    arguments: tuple[Node, ...] | None


@node
class If(Node):
    condition: Node
    body: Body
    otherwise: Body = ()


@node
class Else(Node):
    """An `elif` or `else` line, until the parser joins it to its `if`."""

    condition: Node | None
    body: Body


@node
class ForEach(Node):
    name: Name
    source: Node
    clauses: tuple[Node, ...]
    body: Body


@node
class Repeat(Node):
    word: str
    condition: Node
    body: Body


@node
class RepeatTimes(Node):
    times: Node
    body: Body


@node
class Phase(Declaration):
    body: Body


@node
class Turns(Node):
    once: str | None
    first: Node | None
    until: Node | None
    body: Body


@node
class As(Node):
    player: Node
    body: Body


@node
class Choose(Node):
    names: tuple[Name, ...]


@node
class Ask(Node):
    """Its body is the options, each written as an action is."""

    player: Node | None
    question: Message
    body: Body


@node
class AtLeast(Node):
    least: Node


@node
class AskForPieces(Node):
    """`let NAME = ask ... to MOVE SIZE from PIECES`. Each piece is one `move`, and ENOUGH stops early."""

    secret: str | None
    name: Name
    player: Node | None
    question: Message
    move: Name
    size: Node | None
    source: Node


ENOUGH = "enough"


@node
class Return(Node):
    """`word` is `return` itself, which may be the name of one of the file's own steps."""

    word: Name
    value: Node | None


@node
class OwnVariable(Node):
    name: Name
    type: Node | None
    initial: Node | None


@node
class Together(Node):
    players: Node | None
    body: Body


@node
class Require(Node):
    condition: Node
    reason: Node | None


@node
class Destination(Node):
    bottom: str | None
    zone: Node


@node
class Spend(Node):
    pieces: Node
    source: Node
    destination: Destination | None
    reason: Node | None


@node
class MovePieces(Node):
    up_to: str | None
    pieces: Node
    sources: tuple[Node, ...]
    destination: Destination


@node
class MoveMatching(Node):
    filter: Node
    sources: tuple[Node, ...] | None
    destination: Destination


@node
class MoveZones(Node):
    sources: tuple[Node, ...]
    destination: Destination


@node
class Deal(Node):
    up_to: str | None
    amount: Node
    source: Node
    destination: Destination
    starting: Node | None


@node
class DealAll(Node):
    filter: Node | None
    source: Node
    destination: Destination
    starting: Node | None


@node
class Shuffle(Node):
    zone: Node


@node
class Roll(Node):
    pieces: Node


@node
class SetState(Node):
    name: Name
    pieces: Node
    value: Node


@node
class Swap(Node):
    first: Node
    second: Node


@node
class Rotate(Node):
    zone: Node
    distance: Node


@node
class Show(Node):
    shown: Node
    audience: Node | None


@node
class PointOut(Node):
    name: Name
    zone: Node
    condition: Node


@node
class ShowNone(Node):
    name: Name
    zone: Node
    condition: Node


@node
class Say(Node):
    message: Message


@node
class Award(Node):
    amount: Node
    players: Node
    line: Name


@node
class DoEffect(Node):
    piece: Node


@node
class End(Node):
    scope: Name
    winners: Node | None


@node
class Cancel(Node):
    pass


EXTRA_TURN = "give extra turn to"


@node
class TurnOrder(Node):
    verb: str
    players: Node


@node
class GiveTurn(Node):
    player: Node


@node
class ReverseTurns(Node):
    pass


# Every statement but the `let`s and `variable`, which change the scope of those after them.
AnyInstruction = (
    Ask | Return
    | Assign | If | ForEach | Repeat | RepeatTimes | Phase | Turns | As | Choose | Together | Require
    | Say | End | Cancel | DoEffect | RunStep | MovePieces | Spend | MoveMatching | MoveZones | Deal | DealAll
    | Shuffle | Roll | SetState | Swap | Rotate | Show | PointOut | ShowNone
    | Award | TurnOrder | GiveTurn | ReverseTurns
)  # fmt: skip

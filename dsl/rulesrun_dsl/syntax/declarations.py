"""Sections and what they declare, as they are written."""

from rulesrun_dsl.syntax.expressions import ForClause, Key, Message, Number, Text
from rulesrun_dsl.syntax.nodes import Body, Declaration, Name, Node, node
from rulesrun_dsl.syntax.statements import ENOUGH, Ask, AskForPieces
from rulesrun_dsl.wording import marked, tr

# The move of a player who lets a window pass.
CARRY_ON = "carry_on"
# The `##` text of the language's own moves.
CARRY_ON_DOC = marked("Do nothing now, and let play go on.")
_PICK_DOC, _ENOUGH_DOC = marked("Pick a piece."), marked("Pick no more pieces.")


def shown_doc(doc: str) -> str:
    """The language's own is in the reader's language. That of the rules is translated already, if at all."""
    return tr(doc) if doc in (CARRY_ON_DOC, _PICK_DOC, _ENOUGH_DOC) else doc


# Options and components


@node
class Option(Declaration):
    default: Node
    low: Node | None
    high: Node | None


@node
class Attribute(Node):
    changing: str | None
    name: Name
    type: Node
    default: Node | None


@node
class Face(Declaration):
    """A row of a piece's table; its body is the face's effect."""

    copies: Node
    arguments: tuple[Node, ...]
    body: Body = ()


@node
class SeveralFaces(Node):
    copies: Node
    names: tuple[Name, ...]


@node
class EveryFace(Node):
    copies: Node
    pattern: Message | None


@node
class Piece(Declaration):
    attributes: tuple[Attribute, ...] | None
    body: Body


@node
class Shape(Node):
    """On a board of joins, `ends` are the two attributes that say what each one joins.

    A board of corners or edges has those of a `grid`. One that grows does so `around` a zone.
    """

    word: str
    width: Node | None
    height: Node | None = None
    ends: tuple[Name, ...] = ()
    grid: Name | None = None
    around: Name | None = None


@node
class Place(Declaration):
    arguments: tuple[Node, ...] | None
    joins: tuple[Name, ...] | None


@node
class Board(Declaration):
    """A board, or with the shape `kind` an enumeration."""

    attributes: tuple[Attribute, ...] | None
    shape: Shape | None
    body: Body


@node
class Sight(Node):
    word: str
    viewers: Node | None = None


@node
class Zone(Declaration):
    kind: str
    holds: tuple[Name, ...]
    sights: tuple[Sight, ...]
    owners: tuple[Name, ...] = ()


@node
class Variable(Declaration):
    type: Node | None
    initial: Node | None
    owners: tuple[Name, ...] = ()


@node
class EachBlock(Node):
    owner: Name
    body: Body


@node
class EffectDepth(Node):
    depth: Node


# Terms, actions and triggers


@node
class Watched(Node):
    """A zone in a trigger's event, with the names that it gives to the zone's owners."""

    zone: Name
    owners: tuple[Name, ...]


@node
class Held(Node):
    """Where a face must lie for a rule to be in force. Merging puts it on each rule that stands under `while in`."""

    face: Name
    watched: Watched
    # The owner's name, if the rule holds only while they are acting.
    only_for: Name | None = None


@node
class Term(Declaration):
    """One with a `depth` may use itself, as may such a step."""

    parameters: tuple[Name, ...] | None
    value: Node
    depth: Node | None = None


@node
class Step(Declaration):
    parameters: tuple[Name, ...] | None
    body: Body
    depth: Node | None = None


@node
class Parameter(Node):
    secret: str | None
    name: Name
    domain: Node
    where: Node | None
    when: Node | None
    default: Node | None
    reason: Node | None


@node
class Action(Declaration):
    """`body` is None for an action that is only a name."""

    parameters: tuple[Parameter, ...] | None
    body: Body | None
    group: str | None = None
    held: Held | None = None


@node
class Boundary(Node):
    edge: str
    scope: Name
    phase: Name | None


@node
class Around(Node):
    moment: str
    names: tuple[Name, ...]


@node
class PieceCrosses(Node):
    piece: Name
    direction: str
    watched: Watched


@node
class Empties(Node):
    watched: Watched


@node
class RunsShort(Node):
    watched: Watched
    piece: Name | None


@node
class ComesTrue(Node):
    condition: Node
    each: ForClause | None = None


@node
class Trigger(Declaration):
    event: Node
    body: Body
    at_once: bool = False
    held: Held | None = None


@node
class Lasting(Node):
    """`while in ZONE:`, under a face. Its body holds triggers, changes to terms and sections of actions."""

    watched: Watched
    body: Body


@node
class LastingTrigger(Node):
    at_once: str | None
    event: Node
    only_for: Name | None
    body: Body


@node
class TermChange(Node):
    term: Name
    operator: str
    value: Node
    only_for: Name | None
    condition: Node | None
    held: Held | None = None


# Scoring and display


@node
class ScoreLine(Declaration):
    """A line with no value is awarded along the way."""

    value: Node | None


@node
class Awarded(Node):
    names: tuple[Name, ...]


@node
class Ranking(Node):
    word: str
    tie_breaks: tuple[Key, ...]


@node
class WonBy(Node):
    winners: Node


@node
class Teams(Node):
    team: Node


@node
class ZeroSum(Node):
    pass


@node
class Measure(Declaration):
    value: Node


@node
class Estimate(Node):
    value: Node


@node
class Property(Node):
    name: Name
    value: Node | None


@node
class Display(Node):
    category: Name | None
    name: Name
    properties: tuple[Property, ...]


@node
class Translation(Node):
    """A long one goes on over the lines indented under it."""

    original: Name | Text
    body: Body

    @property
    def text(self) -> str:
        return " ".join(line.value for line in self.body if isinstance(line, Text))


# The file


@node
class Header(Node):
    kind: str
    title: Text
    base: Name | Text | None = None


@node
class Players(Node):
    fewest: Number
    most: Number | None


@node
class Use(Node):
    reference: Name | Text


@node
class Window(Node):
    """`at any time`, of a group of actions. It also opens before these steps."""

    steps: tuple[Name, ...] | None


@node
class Section(Node):
    kind: str
    group: Name | None
    body: Body = ()
    window: Window | None = None


@node
class Replace(Node):
    declaration: Node


@node
class Remove(Node):
    name: Name


@node
class Variant(Declaration):
    base: Name | None
    body: Body = ()


def options_of(ask: Ask | AskForPieces) -> list[Action]:
    """The moves that a question offers, as they are or would be written."""
    if isinstance(ask, Ask):
        return [option for option in ask.body if isinstance(option, Action)]
    piece = Parameter(ask.secret, Name("piece", span=ask.move.span), ask.source, None, None, None, None)
    return [
        Action(ask.move, (piece,), None, span=ask.span, doc=_PICK_DOC),
        Action(Name(ENOUGH, span=ask.move.span), None, None, span=ask.span, doc=_ENOUGH_DOC),
    ]

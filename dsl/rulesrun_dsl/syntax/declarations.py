"""Sections and what they declare, as they are written."""

from attrs import frozen

from rulesrun_dsl.syntax.expressions import Key, Message, Number, Text
from rulesrun_dsl.syntax.nodes import Body, Declaration, Name, Node

# Options and components


@frozen
class Option(Declaration):
    default: Node
    low: Node | None
    high: Node | None


@frozen
class Attribute(Node):
    changing: str | None
    name: Name
    type: Node
    default: Node | None


@frozen
class Face(Declaration):
    """A row of a piece's table; its body is the face's effect."""

    copies: Node
    arguments: tuple[Node, ...]
    body: Body = ()


@frozen
class SeveralFaces(Node):
    copies: Node
    names: tuple[Name, ...]


@frozen
class EveryFace(Node):
    copies: Node
    pattern: Message | None


@frozen
class Piece(Declaration):
    attributes: tuple[Attribute, ...] | None
    body: Body


@frozen
class Shape(Node):
    word: str
    width: Node | None
    height: Node | None = None


@frozen
class Place(Declaration):
    arguments: tuple[Node, ...] | None
    joins: tuple[Name, ...] | None


@frozen
class Board(Declaration):
    """A board, or with the shape `kind` an enumeration."""

    attributes: tuple[Attribute, ...] | None
    shape: Shape | None
    body: Body


@frozen
class Sight(Node):
    word: str
    viewers: Node | None = None


@frozen
class Zone(Declaration):
    kind: str
    holds: tuple[Name, ...]
    sights: tuple[Sight, ...]
    owners: tuple[Name, ...] = ()


@frozen
class Variable(Declaration):
    type: Node | None
    initial: Node | None
    owners: tuple[Name, ...] = ()


@frozen
class EachBlock(Node):
    owner: Name
    body: Body


@frozen
class EffectDepth(Node):
    depth: Node


# Terms, actions and triggers


@frozen
class Term(Declaration):
    parameters: tuple[Name, ...] | None
    value: Node


@frozen
class Step(Declaration):
    parameters: tuple[Name, ...] | None
    body: Body


@frozen
class Parameter(Node):
    secret: str | None
    name: Name
    domain: Node
    where: Node | None
    when: Node | None
    reason: Node | None


@frozen
class Action(Declaration):
    """`body` is None for an action that is only a name."""

    parameters: tuple[Parameter, ...] | None
    body: Body | None
    group: str | None = None


@frozen
class Boundary(Node):
    edge: str
    scope: Name
    phase: Name | None


@frozen
class Around(Node):
    moment: str
    names: tuple[Name, ...]


@frozen
class Watched(Node):
    """A zone in a trigger's event, with the names that it gives to the zone's owners."""

    zone: Name
    owners: tuple[Name, ...]


@frozen
class PieceCrosses(Node):
    piece: Name
    direction: str
    watched: Watched


@frozen
class Empties(Node):
    watched: Watched


@frozen
class RunsShort(Node):
    watched: Watched
    piece: Name | None


@frozen
class Trigger(Declaration):
    event: Node
    body: Body


# Scoring and display


@frozen
class ScoreLine(Declaration):
    """A line with no value is awarded along the way."""

    value: Node | None


@frozen
class Awarded(Node):
    names: tuple[Name, ...]


@frozen
class Ranking(Node):
    word: str
    tie_breaks: tuple[Key, ...]


@frozen
class WonBy(Node):
    winners: Node


@frozen
class Teams(Node):
    team: Node


@frozen
class ZeroSum(Node):
    pass


@frozen
class Measure(Declaration):
    value: Node


@frozen
class Estimate(Node):
    value: Node


@frozen
class Property(Node):
    name: Name
    value: Node | None


@frozen
class Display(Node):
    category: Name | None
    name: Name
    properties: tuple[Property, ...]


# The file


@frozen
class Header(Node):
    kind: str
    title: Text
    base: Name | Text | None = None


@frozen
class Players(Node):
    fewest: Number
    most: Number | None


@frozen
class Use(Node):
    reference: Name | Text


@frozen
class Section(Node):
    kind: str
    group: Name | None
    body: Body = ()


@frozen
class Replace(Node):
    declaration: Node


@frozen
class Remove(Node):
    name: Name


@frozen
class Variant(Declaration):
    base: Name | None
    body: Body = ()

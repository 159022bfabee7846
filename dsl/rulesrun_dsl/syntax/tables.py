"""Tables kept in a spreadsheet: the lines that name them, and the rows that are read from them."""

from attrs import frozen

from rulesrun_dsl.source import Span
from rulesrun_dsl.syntax.expressions import Text
from rulesrun_dsl.syntax.nodes import Body, Name, Node, node


@node
class Table(Node):
    """`from "cards.csv"`. It stands first among the rows of its piece, kind or board."""

    reference: Text


@node
class JoinsTable(Node):
    reference: Text


@node
class Effect(Node):
    """The effect of a face that is declared elsewhere."""

    name: Name
    body: Body


@frozen
class Cell:
    """A cell that is not empty. `column` counts from 0."""

    column: int
    text: str
    span: Span


@frozen(eq=False)
class Headings:
    """A table's header row. `cells` leaves out the columns of names, copies, text and joins."""

    cells: tuple[Cell, ...]
    span: Span
    has_copies: bool


@node
class TableRow(Node):
    """The only argument of a face or place from a table. What its cells mean depends on the attributes' types."""

    label: str
    headings: Headings
    cells: tuple[Cell, ...]


def table_row(row: Node | None) -> TableRow | None:
    """What a face or place was read from, if it comes from a table."""
    return next((each for each in getattr(row, "arguments", None) or () if isinstance(each, TableRow)), None)

"""The text of a table as a header and rows of cells, whatever separates them and whatever stands above them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import islice

from attrs import frozen

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.source import Source, Span
from rulesrun_dsl.syntax import Cell

_SEPARATORS = ",;\t|:~^ "
# What stands round a table that was copied from a page of Markdown.
_FENCE = re.compile(r"```\w*")
_DASHES = ("-", "–", "—")


@frozen
class Row:
    """`width` counts the empty cells too."""

    cells: tuple[Cell, ...]
    width: int
    span: Span

    def at(self, column: Cell | None) -> Cell | None:
        """The cell under a heading."""
        return next((cell for cell in self.cells if column and cell.column == column.column), None)


def header_and_rows(source: Source, fit: Callable[[Row], tuple[int, ...]]) -> tuple[Row, list[Row]]:
    """The header is the row near the top that fits best, under the separator that makes it do so."""
    declared = re.match(r'"?sep=(.)"?\n', source.text, re.IGNORECASE)
    separators = declared[1] if declared else [each for each in _SEPARATORS if each == "," or each in source.text]
    candidates = [
        (row, separator) for separator in separators for row in islice(_rows(source, separator), limits.TITLE_ROWS + 1)
    ]
    if not candidates:
        hint = "it needs a row of headings, and rows below that"
        raise mistake("this table is empty", Span(source, 0, 0), hint, notes=which_sheet(source))
    # A sign that seldom separates cells must do better than a comma, and not merely cut a heading into more pieces.
    header, separator = max(candidates, key=lambda each: (fit(each[0]), each[1] in ",;\t|" and len(each[0].cells)))
    if header.cells[-1].column >= limits.TABLE_COLUMNS:
        raise mistake(f"this table has more than the limit of {limits.TABLE_COLUMNS:,} columns", header.span)
    rows = list(islice(_rows(source, separator, header.span.end), limits.TABLE_ROWS + 1))
    if len(rows) > limits.TABLE_ROWS:
        raise mistake(f"this table has more than the limit of {limits.TABLE_ROWS:,} rows", rows[-1].span)
    return header, rows


def which_sheet(source: Source) -> list[str]:
    """A note for a table that is not as expected, if another sheet may have been meant."""
    is_first = source.name.lower().endswith(".xlsx")
    return ["This is the workbook's first sheet. Name another as in `game.xlsx#Cards`."] if is_first else []


def _rows(source: Source, separator: str, start: int = 0) -> Iterator[Row]:
    """Those that are not empty. The `csv` module cannot tell where a cell lies, which a message must."""
    sign, pad = re.escape(separator), "" if separator == " " else " *+"
    pattern = re.compile(rf'(?:{pad}"((?:[^"]++|"")*+)"{pad}|([^{sign}\n]*+))({sign}|\n|\Z)')
    cells: list[Cell] = []
    column = 0
    for match in pattern.finditer(source.text, start):
        raw = match[2] if match[1] is None else match[1]
        text = raw.strip()
        if text and text not in _DASHES:
            at = match.start(2 if match[1] is None else 1) + raw.index(text)
            said = text if match[1] is None else text.replace('""', '"')
            cells.append(Cell(column, said, Span(source, at, at + len(text))))
        column += 1
        if match[3] != separator:
            if cells and not (len(cells) == 1 and _FENCE.fullmatch(cells[0].text)):
                yield Row(tuple(cells), column, Span(source, start, match.start(3)))
            cells, column, start = [], 0, match.end()

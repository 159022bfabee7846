"""One sheet of an .xlsx workbook as comma-separated text, a line for each row, so that games carry only text."""

from __future__ import annotations

import csv
import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import RulesError, mistake
from rulesrun_dsl.english import listed
from rulesrun_dsl.source import Span

if TYPE_CHECKING:
    from openpyxl import Workbook


def sheet_as_text(data: bytes, sheet: str, name: str, span: Span) -> str:
    """With no `sheet`, the first that is not hidden. `name` is for an error."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > limits.WORKBOOK_BYTES:
                raise mistake(f"`{name}` unpacks to more than the limit of {limits.WORKBOOK_BYTES:,} bytes", span)
        with warnings.catch_warnings(action="ignore"):
            return _as_text(_rows(data, sheet, name, span), name, span)
    except RulesError:
        raise
    # A damaged workbook fails in any of the ways that zip files, XML and openpyxl have between them.
    except Exception:
        hint = "it may be damaged, or have a password: save it again as .xlsx or .csv"
        raise mistake(f"cannot read `{name}` as a workbook", span, hint) from None


def _as_text(rows: Iterator[list[str]], name: str, span: Span) -> str:
    kept: dict[int, list[str]] = {}
    cells = size = 0
    for number, row in enumerate(rows):
        cells += len(row) or 1
        size += sum(map(len, row))
        if cells > limits.WORKBOOK_CELLS:
            raise mistake(f"`{name}` reaches over more than the limit of {limits.WORKBOOK_CELLS:,} cells", span)
        if size > limits.TEXT_BYTES:
            raise mistake(f"the text of `{name}` is larger than the limit of {limits.TEXT_BYTES:,} bytes", span)
        if any(row):
            kept[number] = row[: max(at for at, text in enumerate(row) if text) + 1]
    width = max(map(len, kept.values()), default=0)
    if width * len(kept) > limits.TEXT_BYTES:
        raise mistake(f"the text of `{name}` is larger than the limit of {limits.TEXT_BYTES:,} bytes", span)
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        kept[number] + [""] * (width - len(kept[number])) if number in kept else []
        for number in range(max(kept, default=-1) + 1)
    )
    return text.getvalue()


def _rows(data: bytes, sheet: str, name: str, span: Span) -> Iterator[list[str]]:
    """A formula that no spreadsheet has worked out is given as it is written, lest it pass for an empty cell."""
    from openpyxl import load_workbook  # Slow to import, and few games need it.

    with (
        closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)) as values,
        closing(load_workbook(io.BytesIO(data), read_only=True, keep_links=False)) as formulas,
    ):
        title = _title(values, sheet, name, span)
        for book in (values, formulas):
            # The size that a sheet claims is often wrong.
            book[title].reset_dimensions()
        for row, written in zip(values[title].iter_rows(), formulas[title].iter_rows(values_only=True), strict=True):
            yield [
                _text(formula if cell.value is None and cell.data_type == "n" else cell.value)
                for cell, formula in zip(row, written, strict=True)
            ]


def _title(book: Workbook, sheet: str, name: str, span: Span) -> str:
    if not sheet:
        return next(each.title for each in book.worksheets if each.sheet_state == "visible")
    titles = [each.title for each in book.worksheets]
    for title in titles:
        if title.casefold().split() == sheet.casefold().split():
            return title
    raise mistake(f"`{name}` has no sheet called `{sheet}`", span, f"it has {listed(titles, 'and')}")


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    # A line break within a cell must not start a line, or lines would not be numbered as the rows are.
    return "" if value is None else "\u2028".join(str(value).splitlines())

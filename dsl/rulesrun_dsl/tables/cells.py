"""What people type in a cell: names in any case and spacing, numbers, and lists."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import RulesError, did_you_mean, mistake
from rulesrun_dsl.english import listed, plural
from rulesrun_dsl.source import composed
from rulesrun_dsl.syntax import Cell

_NUMBER = re.compile(r"[+-]?\d{1,30}([.,]\d{0,30})?(e[+-]?\d{1,2})?", re.IGNORECASE)
_THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_SHOWN = 60


def one_line(text: str) -> str:
    return " ".join(text.split())


def name_from(text: str) -> str:
    """`King's Road` as `kings_road`."""
    letters = re.sub("['’]", "", composed(text, "NFKC").lower())
    kept = (each if f"_{each}".isidentifier() and unicodedata.category(each) != "Cf" else " " for each in letters)
    return "_".join("".join(kept).split())


def key_of(text: str) -> str:
    """What two spellings of one name have in common."""
    return name_from(text).replace("_", "").casefold()


def heading_key(heading: Cell) -> str:
    """A remark in brackets, as in `Cost (gold)`, is no part of a heading."""
    return key_of(re.sub(r"[(\[][^()\[\]]*[)\]]$", "", heading.text))


def bad_cell(cell: Cell, heading: Cell, problem: str, hint: str = "") -> RulesError:
    text = one_line(cell.text)
    shown = text if len(text) <= _SHOWN else text[:_SHOWN] + "…"
    return mistake(f"`{shown}` in the column `{one_line(heading.text)}` {problem}", cell.span, hint)


def whole_number(
    cell: Cell, heading: Cell, low: int = limits.SMALLEST_NUMBER, high: int = limits.LARGEST_NUMBER
) -> int:
    text = re.sub(r"(?<=\d) (?=\d{3}\b)", "", composed(cell.text, "NFKC")).replace("−", "-").replace("–", "-")
    if _THOUSANDS_OR_DECIMALS.fullmatch(text):
        hint = f"write it with no such sign, as in `{re.sub('[.,]', '', text)}`"
        raise bad_cell(cell, heading, "may have a sign for thousands, or for decimals", hint)
    value = Decimal(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None
    if value is None or value != int(value):
        hint = "open the workbook in a spreadsheet and save it, to work out its formulas" * text.startswith("=")
        raise bad_cell(cell, heading, "is not a whole number", hint)
    if not low <= value <= high:
        raise bad_cell(cell, heading, f"is less than {low:,}" if value < low else f"is more than {high:,}")
    return int(value)


def items_of(text: str) -> list[str]:
    """The parts of `wood, stone`, of `wood + stone`, or of `[wood; stone]`."""
    parts = re.split(r"[,;+|\n\u2028、](?![^(]{0,100}\))", composed(text, "NFKC").removeprefix("[").removesuffix("]"))
    return [part.strip() for part in parts if part.strip()]


def choices_of(text: str) -> list[str]:
    """The parts of `clay / ore`, or of `clay or ore`."""
    return [part.strip() for part in re.split(r"/| or ", text, flags=re.IGNORECASE) if part.strip()]


class Names:
    """The things of one type, to be found however a cell spells them."""

    def __init__(self, type_name: str, names: Iterable[str]) -> None:
        self.type_name = type_name
        self.positions = {name: position for position, name in enumerate(names)}
        self._by_key: dict[str, list[str]] = {}
        for name in self.positions:
            self._by_key.setdefault(key_of(name), []).append(name)
        for name in self.positions:
            self._by_key.setdefault(key_of(plural(name)), [name])

    def find(self, text: str) -> str | None:
        """None as well if several fit equally."""
        for name in (text, name_from(text)):
            if name in self.positions and not re.match(r"[-−]\d", text):
                return name
        if number := re.fullmatch(r"(\d+)[.,]0+", text):
            return self.find(number[1])
        key = key_of(text)
        found = self._by_key.get(key) or self._by_key.get(key_of(self.type_name) + key, [])
        return found[0] if len(found) == 1 and key and not re.match(r"[-−]\d|\d+[.,]\d", text) else None

    def require(self, text: str, cell: Cell, heading: Cell) -> str:
        """`text` is the whole of the cell, or a part."""
        if (name := self.find(text)) is not None:
            return name
        problem = "is" if text == cell.text else f"has `{one_line(text)[:_SHOWN]}`, which is"
        hint = did_you_mean(name_from(text), self.positions) or f"it can be {listed(self.positions)}"
        raise bad_cell(cell, heading, f"{problem} no {self.type_name}", hint)

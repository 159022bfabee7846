"""The attributes of faces and places from a table: which columns give each, and what their cells mean."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.reporter import already_reported
from rulesrun_dsl.checker.scope import Context
from rulesrun_dsl.diagnostics import Label, closest, mistake, warning
from rulesrun_dsl.english import plural
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.domains import Domain
from rulesrun_dsl.model.shapes import BadPicture, pictured
from rulesrun_dsl.model.values import Value
from rulesrun_dsl.tables.cells import Names, bad_cell, choices_of, heading_key, items_of, key_of, one_line, whole_number

_TRUTHS = {
    **dict.fromkeys(["yes", "y", "true", "1", "1.0", "x", "✓", "✔", "wahr", "vrai", "예"], True),
    **dict.fromkeys(["no", "n", "false", "0", "0.0", "falsch", "faux", "아니오", "아니요"], False),
}
_NOTHING = ("none", "nothing", "free", "0", "00")
# The name of a cell of a grid, which no picture has in it.
_LISTED = re.compile(r"[^\W\d] ?\d")
_QUANTITIES = (
    re.compile(r"(?P<count>\d{1,9})(?: of | ?[x×*] | ?[×*]| |(?=[^\W\d]))(?P<face>.+)", re.IGNORECASE),
    re.compile(r"(?P<count>\d{1,9}) ?x?(?P<face>[^\W\d].*)", re.IGNORECASE),
    re.compile(r"(?P<face>.+?)(?: ?[×*:=(] ?| x ?| )(?P<count>\d{1,9})\)?", re.IGNORECASE),
)


class Columns:
    """One table, as the attributes of one type read it. A bag has one column, or one for each face."""

    def __init__(self, context: Context, headings: s.Headings, attributes: dict[s.Attribute, t.Type]) -> None:
        self._context, self._headings, self._attributes = context, headings, attributes
        self._names: dict[t.Type, tuple[Names, list[int]]] = {}
        self._whole: dict[s.Attribute, s.Cell] = {}
        self._by_face: dict[s.Attribute, dict[s.Cell, int]] = {}
        self._keys = {cell: (key_of(cell.text), heading_key(cell)) for cell in headings.cells}
        self._is_sound = False
        with context.reporter.going_on():
            self._match()
            self._check_unmatched()
            self._is_sound = True

    def values(self, row: s.TableRow) -> dict[str, Value]:
        """By attribute, without those that take their default. Every bad cell of the row is reported."""
        if not self._is_sound:
            raise already_reported()
        cells, values, read = {cell.column: cell for cell in row.cells}, dict[str, Value](), 0
        for attribute, type in self._attributes.items():
            with self._context.reporter.going_on():
                values.update(self._given(attribute, type, cells, row))
                read += 1
        if read < len(self._attributes):
            raise already_reported()
        return values

    def _match(self) -> None:
        bags = {each: bag for each, type in self._attributes.items() if isinstance(bag := t.definite(type), t.Bag)}
        for attribute, bag in bags.items():
            name = key_of(attribute.name.text)
            self._match_faces(attribute, bag, f"{name}{{}}", f"{{}}{name}")
        for attribute in self._attributes:
            if attribute not in self._by_face and (cell := self._headed(key_of(attribute.name.text))):
                self._whole[attribute] = cell
        claimed: dict[s.Cell, s.Attribute] = {}
        for attribute, bag in bags.items():
            if attribute not in self._whole and attribute not in self._by_face:
                self._match_faces(attribute, bag, "{}")
                for cell in self._by_face.get(attribute, ()):
                    if (first := claimed.setdefault(cell, attribute)) is not attribute:
                        title = f"the column `{cell.text}` may be for `{first.name.text}` or `{attribute.name.text}`"
                        raise mistake(title, cell.span, f"say which, as in `{first.name.text} {cell.text}`")

    def _match_faces(self, attribute: s.Attribute, bag: t.Bag, *patterns: str) -> None:
        names, pieces = self._things(bag.item)
        own = {key_of(each.name.text) for each in self._attributes}
        by_key = {
            pattern.format(key_of(word)): piece
            for name, piece in zip(names.positions, pieces, strict=True)
            for word in (plural(name), name)
            for pattern in patterns
        }
        found: dict[int, s.Cell] = {}
        for cell, keys in self._keys.items():
            key = next((key for key in keys if key in by_key and key not in own), None)
            if key is not None and found.setdefault(by_key[key], cell) is not cell:
                hint = f"say which each is for, as in `{attribute.name.text} {cell.text}`"
                raise mistake(f"two columns are headed `{cell.text}`", cell.span, hint)
        if found:
            self._by_face[attribute] = {cell: piece for piece, cell in found.items()}

    def _headed(self, key: str) -> s.Cell | None:
        exact = [cell for cell, keys in self._keys.items() if keys[0] == key]
        found = exact or [cell for cell, keys in self._keys.items() if keys[1] == key]
        if len(found) > 1:
            raise mistake(f"two columns are headed `{found[1].text}`", found[1].span, "rename one of them")
        return found[0] if found else None

    def _check_unmatched(self) -> None:
        """Other columns are ignored, so a slip in a heading would silently give every row the default."""
        used = {*self._whole.values(), *(cell for cells in self._by_face.values() for cell in cells)}
        ignored = {keys[0]: cell for cell, keys in self._keys.items() if cell not in used}
        missed = [] if self._headings.has_copies else ["copies", "quantity"]
        for attribute, type in self._attributes.items():
            name = attribute.name.text
            if attribute in self._by_face and isinstance(bag := t.definite(type), t.Bag):
                names, pieces = self._things(bag.item)
                given = set(self._by_face[attribute].values())
                missed += [face for face, piece in zip(names.positions, pieces, strict=True) if piece not in given]
            elif attribute not in self._whole and attribute.default:
                missed.append(name)
            elif attribute not in self._whole:
                near = _near(name, ignored)
                span, hint = (near.span, "is it this one?") if near else (self._headings.span, "")
                declared = Label(attribute.span, "this has no default")
                raise mistake(f"this table has no column headed `{name}`", span, hint, [declared])
        for name in missed[: limits.TABLE_COLUMNS]:
            if near := _near(name, ignored):
                title = f"the column `{one_line(near.text)}` is ignored"
                self._context.rules.warnings.append(warning(title, near.span, f"did you mean `{name}`?"))

    def _given(
        self, attribute: s.Attribute, type: t.Type, cells: dict[int, s.Cell], row: s.TableRow
    ) -> Iterator[tuple[str, Value]]:
        name = attribute.name.text
        if attribute in self._by_face and isinstance(bag := t.definite(type), t.Bag):
            filled = {heading: cells[heading.column] for heading in self._by_face[attribute] if heading.column in cells}
            counts = Counter[int]()
            for heading, cell in filled.items():
                counts[self._by_face[attribute][heading]] = whole_number(cell, heading, 0)
                _refuse_too_many(counts, bag, cell, heading)
            if filled or not attribute.default:
                yield name, bag.family.pack(counts.elements())
        elif column := self._whole.get(attribute):
            if column.column in cells:
                yield name, self._value(type, cells[column.column], column)
            elif not attribute.default:
                title = f"`{row.label}` has nothing in the column `{one_line(column.text)}`"
                raise mistake(title, row.span, others=[Label(attribute.span, "this has no default")])

    def _value(self, type: t.Type, cell: s.Cell, heading: s.Cell) -> Value:
        match type:
            case t.Maybe(inner):
                return None if key_of(cell.text) == "none" else self._value(inner, cell, heading)
            case t.Number(low, high):
                return whole_number(cell, heading, low, high)
            case t.Named() | t.Piece():
                names, things = self._things(type)
                return things[names.positions[names.require(cell.text, cell, heading)]]
            case t.Bag():
                return self._bag(type, cell, heading)
            case t.List(t.Named(board)) if type.is_shape and not _LISTED.search(cell.text):
                return _pictured(board, cell, heading)
            case t.List(item) if not isinstance(t.definite(item), t.List):
                parts = [] if key_of(cell.text) == "none" else self._items(item, cell.text)
                if len(parts) > limits.LIST_LENGTH:
                    raise bad_cell(cell, heading, f"is longer than the limit of {limits.LIST_LENGTH:,} items")
                return tuple(self._value(item, s.Cell(cell.column, part, cell.span), heading) for part in parts)
        if type is not t.TRUTH:
            raise bad_cell(cell, heading, f"cannot be read: a cell does not hold {t.describe(type)}")
        if cell.text.casefold() not in _TRUTHS:
            raise bad_cell(cell, heading, "is neither `yes` nor `no`")
        return _TRUTHS[cell.text.casefold()]

    def _items(self, item: t.Type, text: str) -> list[str]:
        """Bags are set apart by `/`, since commas are within them. So may other things be, unless a name has one."""
        if isinstance(item := t.definite(item), t.Bag):
            return choices_of(text)
        if not isinstance(item, t.Named | t.Piece):
            return items_of(text)
        names, _ = self._things(item)
        return [each for part in items_of(text) for each in ([part] if names.find(part) else choices_of(part))]

    def _bag(self, bag: t.Bag, cell: s.Cell, heading: s.Cell) -> Value:
        names, pieces = self._things(bag.item)
        counts = Counter[int]()
        if len(pieces) == 1 and not any(map(str.isalpha, cell.text)):
            counts[pieces[0]] = whole_number(cell, heading, 0)
        elif names.find(cell.text) or key_of(cell.text) not in _NOTHING:
            for part in items_of(cell.text):
                for count, face in _quantities(one_line(part), names):
                    counts[pieces[names.positions[names.require(face, cell, heading)]]] += count
        _refuse_too_many(counts, bag, cell, heading)
        return bag.family.pack(counts.elements())

    def _things(self, type: t.Named | t.Piece) -> tuple[Names, list[int]]:
        """The names of a type's things, and their values in the same order."""
        if type not in self._names:
            if isinstance(type, t.Named):
                things = {name: position for position, name in enumerate(type.domain.names)}
            else:
                things = {face.name: each.piece(at) for each in type.types for at, face in enumerate(each.faces)}
            self._names[type] = Names(t.bare_name(type), things), list(things.values())
        return self._names[type]


def _pictured(board: Domain, cell: s.Cell, heading: s.Cell) -> Value:
    # A cell's text comes without the spaces before it, which here would be gaps in its top row.
    is_indented = "\n" in cell.text and cell.span.source.text[: cell.span.start].endswith(" ")
    try:
        return pictured(" " * is_indented + cell.text, board)
    except BadPicture as bad:
        raise bad_cell(cell, heading, bad.problem, bad.hint) from None


def _near(name: str, headings: dict[str, s.Cell]) -> s.Cell | None:
    key = key_of(name)
    found = closest(key, headings) or next((each for each in headings if len(key) > 3 and key in each), None)
    return headings[found] if found else None


def _quantities(text: str, names: Names) -> list[tuple[int, str]]:
    """`2 stone`, `stone x2` or `stone`; or several, as in `1 wood 2 stone` and `wood and stone`."""
    if found := _quantity(text, names):
        return [found]
    parts = re.split(r" (?:and|&) ", text)
    parts = re.split(r"(?<=\D) (?=\d)", text) if len(parts) == 1 and text[0].isdigit() else parts
    # What is left of a part without its number is the name that was not found.
    return [_quantity(part, names) or (1, re.sub(r"^\d+ (of )?(?=\D)", "", part)) for part in parts]


def _quantity(text: str, names: Names) -> tuple[int, str] | None:
    if names.find(text):
        return 1, text
    matches = (pattern.fullmatch(text) for pattern in _QUANTITIES)
    return next(((int(each["count"]), each["face"]) for each in matches if each and names.find(each["face"])), None)


def _refuse_too_many(counts: Counter[int], bag: t.Bag, cell: s.Cell, heading: s.Cell) -> None:
    if counts.total() > bag.family.capacity:
        raise bad_cell(cell, heading, f"makes more than the limit of {bag.family.capacity:,} pieces for such a bag")

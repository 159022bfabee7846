"""A table's rows become faces, places and joins, as if the rules had listed them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from attrs import Factory, define, evolve

from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.diagnostics import Diagnostic, Label, RulesError, mistake, warning
from rulesrun_dsl.english import listed
from rulesrun_dsl.parsing.lexer import RESERVED
from rulesrun_dsl.source import Source, is_control, printable
from rulesrun_dsl.tables.cells import Names, bad_cell, heading_key, items_of, key_of, name_from, one_line, whole_number
from rulesrun_dsl.tables.grid import Row, header_and_rows, which_sheet

# The headings of each special column, the likeliest first. `{}` is the name of the type.
_NAME = ("name", "{} name", "card name", "title", "{}", "card", "face", "label", "id", "key", "이름", "명칭", "카드명")
_COPIES = ("copies", "quantity", "qty", "count", "number of copies", "no of copies", "amount", "수량", "매수", "장수")
_PLAYERS = ("players", "player count", "인원")
_FROM_PLAYERS = re.compile(r"(?:\d{1,2} ?\+[ ,;/]*){1,40}")
_TEXT = ("text", "rules text", "card text", "description", "설명")
_JOINS = ("joins", "neighbours", "neighbors", "next to", "adjacent", "connections")
_FROM = ("from", "start", "{} 1", "{} a", "a")
_TO = ("to", "end", "{} 2", "{} b", "b")
_TOTALS = ("total", "totals", "sum", "grandtotal", "합계")
_MOST_MISTAKES = 100


def tables_in(body: s.Body) -> Iterator[s.Text]:
    """The name of every table, in variants that are not in play too: an example may ask for one."""
    for line in body:
        match line.declaration if isinstance(line, s.Replace) else line:
            case s.Table(reference) | s.JoinsTable(reference):
                yield reference
            case s.Variant(body=inner) | s.Section(body=inner) | s.EachBlock(body=inner):
                yield from tables_in(inner)
            case s.Piece(body=inner) | s.Board(body=inner):
                yield from tables_in(inner)


def _copies_by_players(cell: s.Cell) -> s.Node:
    """`3+, 5+` is one copy with three players or more, and another with five or more."""
    span = cell.span
    players = s.Call(s.Name("count", span=span), (s.Name("Player", span=span),), span=span)
    one, nothing = s.Number(1, span=span), s.Number(0, span=span)
    copies: s.Node = nothing
    for fewest in re.findall(r"\d+", cell.text):
        is_enough = s.Binary(players, ">=", s.Number(int(fewest), span=span), span=span)
        copies = s.Binary(copies, "+", s.Conditional(one, is_enough, nothing, span=span), span=span)
    return copies


@define
class TableReader:
    """Reads for one piece, kind or board. A bad row goes to `problems`, and a bad table is raised."""

    declared: s.Piece | s.Board
    problems: list[Diagnostic]
    warnings: list[Diagnostic]
    # Joins wait until every place is known: the place, and the name, cell and heading of the other end.
    _joins: list[tuple[str, str, s.Cell, s.Cell]] = Factory(list)
    _parallel: Counter[str] = Factory(Counter)

    def rows(self, source: Source) -> list[s.Face | s.Place]:
        is_piece = isinstance(self.declared, s.Piece)
        is_map = isinstance(self.declared, s.Board) and self.declared.shape is None
        header, rows = self._read(source, [] if self._ends() else [_NAME], [_NAME, _COPIES, _TEXT, _JOINS, _FROM, _TO])
        names, text = self._column(header, _NAME), self._column(header, _TEXT)
        # A join's ends may be headed `from` and `to`, whatever the rules call them.
        ends = {self._end(header, end, each): end for end, each in zip(self._ends(), (_FROM, _TO), strict=False)}
        copies = (self._column(header, _COPIES) or self._by_players(header, rows)) if is_piece else None
        own = next((each for each in self.declared.attributes or () if each.name.text == "copies"), None)
        if is_piece and own and not copies:
            title = "an attribute called `copies` does not say how many pieces there are"
            self.warnings.append(warning(title, own.span, "leave it out, and let the table's column `Copies` say"))
        joins = self._column(header, _JOINS) if is_map else None
        special = (names, text, copies, joins)
        others = tuple(evolve(cell, text=ends.get(cell, cell.text)) for cell in header.cells if cell not in special)
        headings = s.Headings(others, header.span, copies is not None or not is_piece)
        if len(rows) > 1 and key_of(rows[-1].cells[0].text) in _TOTALS:
            hint = "delete it; or, if it is no total, move it up"
            self.warnings.append(warning("this row looks like a total, and is left out", rows.pop().span, hint))
        made: dict[str, s.Face | s.Place] = {}
        for row in rows:
            with self._going_on():
                if names and (row.at(names) or not ends):
                    name, label = self._own_name(self._filled(row, names), names, made)
                else:
                    name, label = self._name_by_ends(row, list(ends), made)
                values = (s.TableRow(label, headings, row.cells, span=row.span),)
                doc = printable(one_line(said.text)) if (said := row.at(text)) else ""
                if is_piece:
                    made[name.text] = s.Face(name, self._copies(row, copies), values, span=row.span, doc=doc)
                else:
                    made[name.text] = s.Place(name, values, None, span=row.span, doc=doc)
                if joins and (cell := row.at(joins)):
                    self._joins += [(name.text, other, cell, joins) for other in items_of(cell.text)]
                self._refuse_overflow(row, header)
        if not made:
            raise RulesError([])  # Each row has its own message.
        return list(made.values())

    def read_joins(self, source: Source, places: dict[str, s.Node]) -> None:
        header, rows = self._read(source, [_FROM, _TO], [])
        start, end = self._required(header, _FROM), self._required(header, _TO)
        names = Names(self.declared.name.text, places)
        for row in rows:
            with self._going_on():
                self._refuse_overflow(row, header)
                one, other = self._filled(row, start), self._filled(row, end)
                self._joins.append((names.require(one.text, one, start), other.text, other, end))

    def join(self, places: dict[str, s.Node]) -> None:
        """Write the joins that have been read into their places."""
        if not self._joins:
            return
        names = Names(self.declared.name.text, places)
        ends: dict[str, list[s.Name]] = {}
        for place, text, cell, heading in self._joins:
            with self._going_on():
                ends.setdefault(place, []).append(s.Name(names.require(text, cell, heading), span=cell.span))
        for place, others in ends.items():
            if isinstance(row := places.get(place), s.Place):
                places[place] = evolve(row, joins=(*(row.joins or ()), *others))

    def _read(
        self, source: Source, needed: list[tuple[str, ...]], optional: list[tuple[str, ...]]
    ) -> tuple[Row, list[Row]]:
        known = self._attributes().union(*map(self._keys, needed + optional))

        def fit(row: Row) -> tuple[int, int]:
            keys = {heading_key(cell) for cell in row.cells[: limits.TABLE_COLUMNS]}
            return len(keys & known), sum(not keys.isdisjoint(self._keys(each)) for each in needed)

        header, rows = header_and_rows(source, fit)
        headed, again = {cell.column for cell in header.cells}, [cell.text for cell in header.cells]
        # A remark beside the table is no row of it, and nor is the header when it is repeated.
        rows = [
            row
            for row in rows
            if any(cell.column in headed for cell in row.cells) and [cell.text for cell in row.cells] != again
        ]
        for each in needed:
            self._required(header, each)
        if not rows:
            raise mistake("this table has no rows below its headings", header.span)
        return header, rows

    def _ends(self) -> list[str]:
        """On a board of joins, the attributes that say what each one joins."""
        shape = self.declared.shape if isinstance(self.declared, s.Board) else None
        return [end.text for end in shape.ends] if shape else []

    def _end(self, header: Row, attribute: str, synonyms: Sequence[str]) -> s.Cell:
        own = next((cell for cell in header.cells if heading_key(cell) == key_of(attribute)), None)
        return own or self._required(header, synonyms)

    def _attributes(self) -> set[str]:
        return {key_of(each.name.text) for each in self.declared.attributes or ()}

    def _keys(self, synonyms: Sequence[str]) -> list[str]:
        """An attribute's own name wins."""
        keys, taken = [key_of(each.format(self.declared.name.text)) for each in synonyms], self._attributes()
        return [key for key in keys if key not in taken]

    def _column(self, header: Row, synonyms: Sequence[str]) -> s.Cell | None:
        for key in self._keys(synonyms):
            found = [cell for cell in header.cells if heading_key(cell) == key]
            if len(found) > 1:
                raise mistake(f"two columns are headed `{found[1].text}`", found[1].span, "rename one of them")
            if found:
                return found[0]
        return None

    def _required(self, header: Row, synonyms: Sequence[str]) -> s.Cell:
        if column := self._column(header, synonyms):
            return column
        others = listed(f"`{each.format(self.declared.name.text.lower())}`" for each in synonyms[1:5])
        title = f"this table has no column headed `{synonyms[0]}`"
        raise mistake(title, header.span, f"{others} will do as well", notes=which_sheet(header.span.source))

    def _filled(self, row: Row, heading: s.Cell) -> s.Cell:
        if cell := row.at(heading):
            return cell
        raise mistake(f"this row has nothing in the column `{heading.text}`", row.span, "fill it in, or delete the row")

    def _own_name(self, cell: s.Cell, heading: s.Cell, made: Mapping[str, s.Declaration]) -> tuple[s.Name, str]:
        """The name, and the label."""
        name = self._name(cell, heading)
        if name.text in made:
            first = Label(made[name.text].name.span, f"this is `{name.text}` too")
            (twice,) = bad_cell(
                cell, heading, "is in the table twice", "give each its own name, or make them one row with more copies"
            ).diagnostics
            raise RulesError([evolve(twice, others=(first,))])
        return name, one_line(cell.text)

    def _name_by_ends(self, row: Row, ends: list[s.Cell], made: Mapping[str, s.Declaration]) -> tuple[s.Name, str]:
        """`york_hull`, and `york_hull_2` for a second join between them."""
        cells = [self._filled(row, end) for end in ends]
        both = evolve(cells[0], text="-".join(one_line(cell.text) for cell in cells))
        name = self._name(both, ends[0])
        self._parallel[name.text] += 1
        if (number := self._parallel[name.text]) > 1:
            both = evolve(both, text=f"{both.text} {number}")
        return self._own_name(both, ends[0], made)

    def _name(self, cell: s.Cell, heading: s.Cell) -> s.Name:
        if any(map(is_control, one_line(cell.text))):
            raise bad_cell(cell, heading, "has a control character in it", "type it again")
        name = name_from(cell.text.removesuffix(".0"))
        if not name:
            raise bad_cell(cell, heading, "is no name", "a name needs a letter or a digit")
        shape = self.declared.shape if isinstance(self.declared, s.Board) else None
        if (not name.isidentifier() or name in RESERVED) and not (shape and shape.width):
            name = f"{name_from(self.declared.name.text)}_{name}"
        return s.Name(name, span=cell.span)

    def _by_players(self, header: Row, rows: list[Row]) -> s.Cell | None:
        """A column `Players` gives the copies if its cells are such as `3+, 5+`."""
        column = self._column(header, _PLAYERS)
        cells = [cell for row in rows if (cell := row.at(column))]
        return column if cells and _FROM_PLAYERS.fullmatch(cells[0].text) else None

    def _copies(self, row: Row, heading: s.Cell | None) -> s.Node:
        with self._going_on():
            if heading and (cell := row.at(heading)):
                if _FROM_PLAYERS.fullmatch(cell.text):
                    return _copies_by_players(cell)
                return s.Number(whole_number(cell, heading, 0, limits.PIECES), span=cell.span)
        return s.Number(1, span=row.span)

    def _refuse_overflow(self, row: Row, header: Row) -> None:
        if row.cells[-1].column >= header.width:
            hint = 'a cell that holds the separator goes in quotes: "1 wood, 2 stone"'
            raise mistake("this row has more cells than there are headings", row.cells[-1].span, hint)

    @contextmanager
    def _going_on(self) -> Iterator[None]:
        try:
            yield
        except RulesError as error:
            if len(self.problems) < _MOST_MISTAKES:
                self.problems += error.diagnostics

"""The types of values. A number's type carries its range, and a list's its greatest length."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, cast, overload
from weakref import WeakValueDictionary

from attrs import evolve, field, frozen

from rulesrun_dsl import limits
from rulesrun_dsl.english import with_article
from rulesrun_dsl.model.domains import Domain, Shape
from rulesrun_dsl.model.pieces import Family, PieceType
from rulesrun_dsl.model.values import Type as Type
from rulesrun_dsl.model.values import Value, as_int, as_items


@frozen
class Number(Type):
    low: int = limits.SMALLEST_NUMBER
    high: int = limits.LARGEST_NUMBER


@frozen
class Simple(Type):
    description: str


@frozen
class Named(Type):
    domain: Domain


@frozen
class Piece(Type):
    types: tuple[PieceType, ...]

    @property
    def family(self) -> Family:
        return self.types[0].family

    @property
    def pieces(self) -> list[int]:
        return [piece for each in self.types for piece in each.pieces]


@frozen
class Bag(Type):
    item: Piece

    @property
    def family(self) -> Family:
        return self.item.family


@frozen
class List(Type):
    item: Type
    longest: int = limits.LIST_LENGTH
    distinct: bool = False
    # Whether it always has `longest` items.
    exact: bool = False
    # Bags that were gathered by a query or from zones, which an author may take for one bag. Only warnings ask.
    gathered: bool = field(default=False, eq=False, repr=False)
    # Cells that are declared as a shape, and so are drawn as one.
    is_shape: bool = field(default=False, eq=False, repr=False)


@frozen
class Maybe(Type):
    inner: Type


@frozen
class Record(Type):
    """A fixed number of values, each of its own type."""

    fields: tuple[Type, ...]


@frozen
class OneOf(Type):
    """A record whose first field is the number of one of these cases, and whose other fields are that case's."""

    cases: tuple[Record, ...]


@frozen
class Stack(Type):
    """None while it is empty."""

    item: Type


NUMBER = Number()
TRUTH = Simple("yes or no")
NONE = Simple("none")
# The item of `[]`, which fits any list or bag.
NO_ITEM = Simple("nothing")
# The wording and values of `say` or `because`. Lowering leaves only the record of the values.
MESSAGE = Simple("a message")

# The rest are the compiler's own, and no rules file can name them.
# A part of a query, which yields values and is not one itself.
CLAUSE = Simple("a clause")
ADDRESS = Simple("the number of a segment")
GENERATOR = Simple("the state of chance")
METER = Simple("a place where steps are counted")
FRAME = Simple("the locals of actions and effects")
SHELF = Simple("some bags, indexed by the bags that they are within")


class _PairNames(Sequence[str]):
    """Each is spelt only when it is asked for, since there may be very many."""

    def __init__(self, *parts: Type) -> None:
        self._types, self._values = parts, [values_of(each) or () for each in parts]

    def __len__(self) -> int:
        return len(self._values[0]) * len(self._values[1])

    @overload
    def __getitem__(self, at: int) -> str: ...
    @overload
    def __getitem__(self, at: slice) -> list[str]: ...
    def __getitem__(self, at: int | slice) -> str | list[str]:
        if isinstance(at, slice):
            return [self[each] for each in range(len(self))[at]]
        positions = divmod(at, len(self._values[1]))
        first, second = (spell(self._types[part], self._values[part][positions[part]]) for part in (0, 1))
        return f"({first},{second})"


# Domains are told apart by identity, so two types must always give the same one.
_PAIRS: WeakValueDictionary[tuple[Type, Type], Domain] = WeakValueDictionary()


def pair_of(first: Type, second: Type) -> Named | None:
    """The type of their pairs, if those are few enough. A pair's number counts through the second part fastest."""
    names = _PairNames(first, second)
    if not 0 < len(names) <= limits.PAIRS:
        return None
    made = Domain(f"({bare_name(first)}, {bare_name(second)})", Shape.PAIRS, names, parts=(first, second))
    return Named(_PAIRS.setdefault((first, second), made))


def parts_of(type: Type | None) -> tuple[Type, ...]:
    """The two of a pair, and none of any other type."""
    return type.domain.parts if isinstance(type, Named) else ()


def pair_value(type: Type, first: Value, second: Value) -> int | None:
    firsts, seconds = (values_of(each) or () for each in parts_of(type))
    is_inside = first in firsts and second in seconds
    return firsts.index(first) * len(seconds) + seconds.index(second) if is_inside else None


def pair_parts(type: Type, pair: int) -> list[tuple[Type, Value]]:
    """The type and the value of each part."""
    first, second = parts_of(type)
    firsts, seconds = values_of(first) or (), values_of(second) or ()
    return [(first, firsts[pair // len(seconds)]), (second, seconds[pair % len(seconds)])]


def maybe(type: Type) -> Type:
    return NONE if type is NO_ITEM else type if isinstance(type, Maybe) or type is NONE else Maybe(type)


def definite(type: Type) -> Type:
    return type.inner if isinstance(type, Maybe) else type


def widened(type: Type) -> Type:
    """The type of a variable that starts with a value of this type."""
    match type:
        case Number():
            return NUMBER
        case List(item):
            return List(widened(item))
    return type


def roomy(type: Type) -> Type:
    """As `widened`, through none too: the type of a value that the rules may replace by another of its sort."""
    return Maybe(roomy(type.inner)) if isinstance(type, Maybe) else widened(type)


def join(first: Type, second: Type) -> Type | None:
    """A type that holds the values of both, if there is one."""
    match first, second:
        case _ if first == second or second is NO_ITEM:
            return first
        case _ if first is NO_ITEM:
            return second
        case _ if NONE in (first, second):
            return maybe(first if second is NONE else second)
        case (Maybe(), _) | (_, Maybe()):
            inner = join(definite(first), definite(second))
            return inner and maybe(inner)
        case Number(), Number():
            return Number(min(first.low, second.low), max(first.high, second.high))
        case Piece(), Piece() if first.family is second.family:
            return Piece(tuple(type for type in first.family.types if type in first.types + second.types))
        case Named(), Named() if parts_of(first) and parts_of(second):
            start, end = map(join, parts_of(first), parts_of(second))
            return start and end and pair_of(start, end)
        case List(), List():
            item = join(first.item, second.item)
            return item and List(item, max(first.longest, second.longest), first.distinct and second.distinct)
        case (Bag(), _) | (_, Bag()):
            one, other = _bag_item(first), _bag_item(second)
            item = one and other and join(one, other)
            return Bag(item) if isinstance(item, Piece) else None
    return None


def _bag_item(type: Type) -> Type | None:
    if isinstance(type, Bag | List):
        return type.item
    return type if isinstance(type, Piece) else None


def values_of(type: Type) -> Sequence[Value] | None:
    """Every value of a type that has few enough to list."""
    match type:
        case Number(low, high) if high - low < limits.LIST_LENGTH:
            return range(low, high + 1)
        case Named(domain):
            return range(len(domain.names))
        case Piece():
            return type.pieces
        case Maybe(inner):
            values = values_of(inner)
            return None if values is None else [None, *values]
    return (False, True) if type is TRUTH else None


def any_value(type: Type) -> Value:
    """Some value of the type, for a local whose own value will never be used."""
    if isinstance(type, Number):
        return min(max(0, type.low), type.high)
    if isinstance(type, List):
        return (any_value(type.item),) * type.longest if type.exact else ()
    return 0 if isinstance(type, Bag) else (values_of(type) or [None])[0]


def most_items(type: Type) -> int:
    """Of a list, counting those of the lists in it."""
    type = definite(type)
    return type.longest * (1 + most_items(type.item)) if isinstance(type, List) else 0


def list_depth(type: Type) -> int:
    type = definite(type)
    return 1 + list_depth(type.item) if isinstance(type, List) else 0


def of_constant(type: Type, value: Value) -> Type:
    """The narrowest form of a type that holds this one value."""
    if value is None:
        return type
    type = definite(type)
    if isinstance(type, Number):
        assert isinstance(value, int)
        return Number(value, value)
    if not isinstance(type, List):
        return type
    item, items = type.item, as_items(value)
    if isinstance(item, Number) and items:
        numbers = cast(tuple[int, ...], items)
        item = Number(min(numbers), max(numbers))
    elif isinstance(item, List) and items:
        lengths = {len(as_items(each)) for each in items}
        item = evolve(item, longest=max(lengths), exact=len(lengths) == 1)
    is_small = most_items(List(item, len(items))) <= limits.LIST_ITEMS
    return List(item, len(items), is_small and len(set(items)) == len(items), gathered=type.gathered)


def describe(type: Type) -> str:
    """The type in the words of the language: `a bag of Card`."""
    if isinstance(type, Simple):
        return type.description
    if isinstance(type, Maybe):
        return f"{describe(type.inner)} or none"
    if isinstance(type, List) and type.item is NO_ITEM:
        return "an empty list"
    return f"a pair {bare_name(type)}" if parts_of(type) else with_article(bare_name(type))


def pieces_in(type: Type) -> Piece | None:
    """The type of the pieces in a piece, or in a bag or list of them."""
    type = definite(type)
    return pieces_in(type.item) if isinstance(type, Bag | List) else type if isinstance(type, Piece) else None


def board_of(type: Type) -> Domain | None:
    """The board, if this is a list of its places."""
    item = inner.item if isinstance(inner := definite(type), List) else None
    return item.domain if isinstance(item, Named) and item.domain.is_board else None


def grid_of(type: Type) -> Domain | None:
    board = board_of(type)
    return board if board and board.is_grid else None


def is_shape(type: Type) -> bool:
    return isinstance(inner := definite(type), List) and inner.is_shape


def of_declared(declared: Domain | PieceType) -> Named | Piece:
    return Named(declared) if isinstance(declared, Domain) else Piece((declared,))


def bare_name(type: Type) -> str:
    match type:
        case Number():
            return "number"
        case Named(domain):
            return domain.name
        case Piece(types):
            return " or ".join(each.name for each in types)
        case Bag(item):
            return f"bag of {bare_name(item)}"
        case List(item):
            return f"{'shape' if type.is_shape else 'list'} of {bare_name(item)}"
        case Maybe(inner):
            return f"{bare_name(inner)} or none"
        case Record(fields):
            return f"({', '.join(map(bare_name, fields))})"
        case OneOf(cases):
            return f"one of [{' | '.join(map(bare_name, cases))}]"
        case Stack(item):
            return f"stack of {bare_name(item)}"
    assert isinstance(type, Simple)
    return type.description


def plain(type: Type, value: Value) -> Any:
    """A value as JSON data: things by name, and a bag as the list of its pieces."""
    if value is None:
        return None
    match type := definite(type):
        case Named(domain):
            return domain.names[as_int(value)]
        case Piece():
            return type.family.names[as_int(value)]
        case Bag():
            return [type.family.names[piece] for piece in type.family.unpack(as_int(value))]
        case List(item):
            return [plain(item, each) for each in as_items(value)]
    return value


def spell(type: Type, value: Value) -> str:
    """A value as a rules file would write it."""
    if value is None:
        return "none"
    match type := definite(type):
        case Bag():
            names, counts = type.family.names, type.family.counts(as_int(value))
            return f"[{', '.join(f'{n} of {names[p]}' if n > 1 else names[p] for p, n in counts)}]"
        case List(item):
            return f"[{', '.join(spell(item, each) for each in as_items(value))}]"
    return ("yes" if value else "no") if type is TRUTH else str(plain(type, value))

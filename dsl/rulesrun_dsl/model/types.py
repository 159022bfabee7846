"""The types of values. A number's type carries its range, and a list's its greatest length.

At run time a number, player, place or piece is an int; yes/no is a bool; none is None; a list is a tuple;
and a bag is an int laid out by its `Family`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from attrs import evolve, frozen

from rulesrun_dsl import limits
from rulesrun_dsl.model.pieces import Domain, Family, PieceType


@frozen
class Number:
    low: int = limits.SMALLEST_NUMBER
    high: int = limits.LARGEST_NUMBER


@frozen
class Simple:
    description: str


@frozen
class Named:
    domain: Domain


@frozen
class Piece:
    types: tuple[PieceType, ...]

    @property
    def family(self) -> Family:
        return self.types[0].family


@frozen
class Bag:
    item: Piece

    @property
    def family(self) -> Family:
        return self.item.family


@frozen
class List:
    item: Type
    longest: int = limits.LIST_LENGTH
    distinct: bool = False
    # Whether it always has `longest` items.
    exact: bool = False


@frozen
class Maybe:
    inner: Type


Type = Number | Simple | Named | Piece | Bag | List | Maybe

NUMBER = Number()
TRUTH = Simple("yes or no")
NONE = Simple("none")
# The item of `[]`, which fits any list or bag.
NO_ITEM = Simple("nothing")
# What the compiler makes for itself, and no rules file can name.
INTERNAL = Simple("something")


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


def values_of(type: Type) -> Sequence[Any] | None:
    """Every value of a type that has few enough to list."""
    match type:
        case Number(low, high) if high - low < limits.LIST_LENGTH:
            return range(low, high + 1)
        case Named(domain):
            return range(len(domain.names))
        case Piece(types):
            return [piece for each in types for piece in each.pieces]
        case Maybe(inner):
            values = values_of(inner)
            return None if values is None else [None, *values]
    return (False, True) if type is TRUTH else None


def any_value(type: Type) -> Any:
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


def of_constant(type: Type, value: Any) -> Type:
    """The narrowest form of a type that holds this one value."""
    if value is None:
        return type
    match type := definite(type):
        case Number():
            return Number(value, value)
        case List(item):
            if isinstance(item, Number) and value:
                item = Number(min(value), max(value))
            elif isinstance(item, List) and value:
                item = evolve(item, longest=max(map(len, value)), exact=len(set(map(len, value))) == 1)
            return List(
                item,
                len(value),
                most_items(List(item, len(value))) <= limits.LIST_ITEMS and len(set(value)) == len(value),
            )
    return type


def describe(type: Type) -> str:
    """The type in the words of the language: `a bag of Card`."""
    if isinstance(type, Simple):
        return type.description
    if isinstance(type, Maybe):
        return f"{describe(type.inner)} or none"
    if isinstance(type, List) and type.item is NO_ITEM:
        return "an empty list"
    name = bare_name(type)
    return f"{'an' if name[0] in 'AEIOUaeiou' else 'a'} {name}"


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
            return f"list of {bare_name(item)}"
        case Maybe(inner):
            return f"{bare_name(inner)} or none"
    return type.description


def plain(type: Type, value: Any) -> Any:
    """A value as JSON data: things by name, and a bag as the list of its pieces."""
    if value is None:
        return None
    match type := definite(type):
        case Named(domain):
            return domain.names[value]
        case Piece():
            return type.family.names[value]
        case Bag():
            return [type.family.names[piece] for piece in type.family.unpack(value)]
        case List(item):
            return [plain(item, each) for each in value]
    return value


def spell(type: Type, value: Any) -> str:
    """A value as a rules file would write it."""
    if value is None:
        return "none"
    match type := definite(type):
        case Bag():
            names = type.family.names
            return f"[{', '.join(f'{n} of {names[p]}' if n > 1 else names[p] for p, n in type.family.counts(value))}]"
        case List(item):
            return f"[{', '.join(spell(item, each) for each in value)}]"
    return ("yes" if value else "no") if type is TRUTH else str(plain(type, value))

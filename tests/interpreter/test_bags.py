from collections import Counter
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Apply
from rulesrun_dsl.model.meanings import MEANINGS
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.pieces import Face, Family, PieceType
from rulesrun_dsl.source import NOWHERE


def family_with(faces, copies):
    family = Family(is_complete=True)
    type = PieceType("P", family, 0, tuple(Face(f"f{n}", copies, NOWHERE) for n in range(faces)), ())
    family.types, family.names, family.type_of = [type], [face.name for face in type.faces], [type] * faces
    return family


@st.composite
def family_and_bags(draw, most=30):
    family = family_with(draw(st.sampled_from([1, 3, 9, 60, 300])), draw(st.sampled_from([1, 7, 30])))
    pieces = st.lists(st.integers(0, len(family.names) - 1), max_size=most)
    return family, draw(pieces), draw(pieces)


@given(family_and_bags())
def test_a_packed_bag_behaves_as_a_multiset(case):
    family, one, other = case
    a, b = family.pack(one), family.pack(other)
    assert family.unpack(a) == sorted(one)
    assert family.faces(a) == sorted(set(one))
    assert family.size(a) == len(one)
    assert family.within(a, b) == (Counter(one) <= Counter(other))
    assert family.within(a, a + b)
    assert family.unpack(family.without(a, b)) == sorted((Counter(one) - Counter(other)).elements())
    assert family.unpack(a & family.mask(b)) == sorted(piece for piece in one if piece in other)


@given(family_and_bags(most=8), st.integers(-1, 9))
def test_parts_are_every_different_choice_in_dictionary_order(case, size):
    family, pieces, _ = case
    expr = Apply(Op.PARTS, (), t.List(t.Bag(t.Piece(tuple(family.types)))))

    def parts(size):
        return [tuple(family.unpack(bag)) for bag in MEANINGS[Op.PARTS](expr, family.pack(pieces), size)]

    assert parts(size) == (sorted(set(combinations(sorted(pieces), size))) if size >= 0 else [])
    assert sorted(parts(None)) == sorted(part for each in range(len(pieces) + 1) for part in parts(each))

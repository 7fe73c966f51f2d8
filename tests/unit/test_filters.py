import operator
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.unit.search_fakes import indexed, passage
from twin_memory import jsontext
from twin_memory.model.filters import Condition, Filter
from twin_memory.model.scalars import MISSING, sort_key, sort_keys

NUMBERS = st.from_regex(r"-?(0|[1-9][019]{0,19})(\.[019]{1,20})?(e-?[0-2]{1,2})?", fullmatch=True)
OPERATORS = {
    "eq": operator.eq,
    "ne": operator.ne,
    "gt": operator.gt,
    "gte": operator.ge,
    "lt": operator.lt,
    "lte": operator.le,
}


def meets(value, name, operand):
    return Condition.on_metadata("k", {name: operand}).holds(sort_key(value))


@given(NUMBERS, NUMBERS, st.sampled_from(["", "0", "1"]))
def test_numbers_compare_exactly_however_they_are_written(one, other, digit):
    near = one + digit if "." in one and "e" not in one else one
    for second in other, near:
        for name, compare in OPERATORS.items():
            expected = compare(Fraction(one), Fraction(second))
            assert meets(jsontext.loads(one), name, jsontext.loads(second)) == expected


@given(st.text("ab\0~é😀", max_size=3), st.text("ab\0~é😀", max_size=3))
def test_strings_compare_by_code_point(one, other):
    assert all(meets(one, name, other) == compare(one, other) for name, compare in OPERATORS.items())


@pytest.mark.parametrize("operand", [1, "1"])
@pytest.mark.parametrize("value", [True, None, [1], {"a": 1}, "1" * 513, 1, "1"])
def test_another_type_meets_only_ne(value, operand):
    met = {name for name in OPERATORS if meets(value, name, operand)}
    assert met == ({"eq", "gte", "lte"} if value is operand else {"ne"})


def test_a_number_too_large_for_a_key_counts_as_missing():
    assert {sort_key(jsontext.loads(text)) for text in ("1e50000000", "1e" + "9" * 30)} == {MISSING}


SCALARS = [-1, 0, 1, 2, "", "a", "a\0", "b"]


@given(
    st.fixed_dictionaries(
        {}, optional=dict.fromkeys(OPERATORS, st.sampled_from(SCALARS)) | {"in": st.lists(st.sampled_from(SCALARS))}
    )
)
def test_the_index_keeps_what_the_rule_keeps(operands):
    values = [*SCALARS, None, True, []]
    index = indexed(*(passage(f"o{n}", "order", metadata=sort_keys({"k": each})) for n, each in enumerate(values)))
    rule = Filter(conditions=(Condition.on_metadata("k", operands),))
    assert set(index.candidates(rule).nonzero()[0]) == {row for row, each in index.passages.items() if rule.keeps(each)}


def test_the_index_keeps_to_a_scope_of_any_length():
    index = indexed(*(passage(name, "order", thread="th_" + "0" * 16) for name in ("aab", "aac", "ab", "b")))
    path = index.passages[1].path
    for scope in (path[:length] + ending for length in range(len(path) + 1) for ending in ("", "\0", "é")):
        kept = {row for row, each in index.passages.items() if each.path.startswith(scope)}
        assert set(index.candidates(Filter(scope=scope)).nonzero()[0]) == kept, scope


def test_the_index_sieves_by_a_field_as_its_passages_come_and_go():
    def order(number):
        return passage(f"o{number}", "order", metadata=sort_keys({"n": number}))

    def kept(key="n"):
        sieve = index.candidates(Filter(conditions=(Condition.on_metadata(key, {"gt": 1}),)))
        return {index.passages[row].item for row in sieve.nonzero()[0]}

    index = indexed(*map(order, range(4)))
    assert kept() == {"o2", "o3"}
    index.remove([order(3).id])
    indexed(*map(order, range(4, 9)), into=index)
    assert kept() == {"o2", "o4", "o5", "o6", "o7", "o8"}
    assert not any(kept(f"other{number}") for number in range(40))
    assert len(kept()) == 6

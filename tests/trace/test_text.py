import ast
import json
import uuid

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.trace.text import Printer, listed, to_json
from tests.trace.frozen import message, value

texts = st.text(max_size=8)
data = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | texts,
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(texts, inner),
    max_leaves=20,
)


@given(data)
def test_a_whole_value_reads_back_as_python_and_as_json(original):
    assert repr(ast.literal_eval(Printer().show(value(original)))) == repr(original)
    assert json.dumps(to_json(value(original), {})) == json.dumps(original)


@given(data, st.integers(30, 80))
def test_a_value_is_whole_or_says_that_it_is_not(original, width):
    whole, shown = Printer().show(value(original)), Printer().show(value(original), width)
    assert shown == whole if len(whole) <= width else "…" in shown
    assert len(shown) <= width + 16


@given(st.integers(30, 3000), st.integers(30, 80))
def test_a_long_list_counts_what_it_leaves_out(length, width):
    count, *tail = Printer().show(value(list(range(length))), width).strip("[… ]").split(", ")
    assert list(map(int, tail)) == list(range(int(count.removesuffix(" more").replace(",", "")), length))


@pytest.mark.parametrize(
    ("held", "text"),
    [
        (set(), "set()"),
        ({2, 1}, "{1, 2}"),
        (message("human", "Hi", "h1"), 'human("Hi", id=h1)'),
        (message("remove", "", "h1"), "remove(id=h1)"),
        (message("ai", [{"type": "text", "text": "See"}, {"type": "image"}]), 'ai("See image")'),
        (message("ai", "", tool_calls=[{"name": "f", "args": {"a": 1}}]), 'ai("", calls f({"a": 1}))'),
        (message("ai", "Hi", response_metadata={"model_name": "stand-in"}), 'ai stand-in("Hi")'),
    ],
)
def test_show(held, text):
    assert Printer().show(value(held)) == text


def test_generated_ids_are_numbered_in_the_order_met():
    ids = [f"lc_{uuid.uuid4()}", "mine", str(uuid.uuid4()), f"lc_run--{uuid.uuid4()}-0"]
    printer = Printer()
    printer.learn_ids(value([message("ai", "", id) for id in ids]))
    assert [printer.label(id) for id in reversed(ids)] == ["#3", "#2", "mine", "#1"]


@pytest.mark.parametrize(
    ("words", "text"), [("", ""), ("a", "a"), ("abc", "a, b and c"), ("abcdef", "a, b, c and 3 more")]
)
def test_listed(words, text):
    assert listed(words) == text

from collections import Counter

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from core.trace.cells import build_cell
from core.trace.origins import Origins
from tests.trace.frozen import step, value

lists = st.lists(st.integers(0, 30), max_size=40)


def cell(old, *results, whole=False):
    return build_cell(step(old, *results), "x", Origins(), whole=whole)


def tally(chips):
    return Counter(chip.mark for chip in chips for _ in range(chip.folded or 1))


@given(lists, st.lists(lists, max_size=12), st.booleans())
@example([], [[number] for number in range(12)], True)
def test_shown_and_folded_items_add_up(old, updates, appends):
    results, new = [], old
    for number, update in enumerate(updates):
        new = new + update if appends else update
        results.append((f"n{number}", new))
    folded, whole = cell(old, *results), cell(old, *results, whole=True)
    marks = tally(whole.chips)
    assert [chip.item.value.data for chip in whole.chips if chip.mark != "removed"] == new
    assert marks["kept"] + marks["removed"] == len(old)
    assert tally(folded.chips) == marks
    assert folded.counts == {mark: count for mark, count in marks.items() if mark != "kept"}
    assert len(folded.chips) <= 28


@pytest.mark.parametrize(
    ("old", "new", "summary"),
    [
        (None, None, "unset"),
        (None, 1, "added"),
        (1, None, "unchanged"),
        (1, 1, "unchanged"),
        (1, 1.0, "replaced"),
        ([1], 1, "replaced"),
        ([1, 2], [2, 1], "replaced"),
        ([1], [1, 2, 3], "2 added"),
        ([1, 2], [], "2 removed"),
        ({"a": 1}, {"a": 2, "b": 1}, "1 replaced, 1 added"),
    ],
)
def test_summary(old, new, summary):
    assert cell(old, *([] if new is None else [("a", new)])).summary == summary


def test_each_writer_of_a_long_append_keeps_its_own_items():
    chips = cell([], ("a", list(range(9))), ("b", list(range(18)))).chips
    shown = [(chip.origin.node, chip.item.value.data if chip.item else f"+{chip.folded}") for chip in chips]
    assert shown == [("a", 0), ("a", 1), ("a", "+7"), ("b", 9), ("b", 10), ("b", "+7")]


def test_a_replaced_item_says_what_it_was():
    [chip] = cell({"a": 1}, ("n", {"a": 2})).chips
    assert (chip.item.key, chip.was, chip.item.value) == (value("a"), value(1), value(2))


def test_an_edit_in_place_is_nobodys_write():
    edited = step([1], ("a", [1, 2, 3]))
    edited.edited["x"] = value([1, 2])
    origins = [chip.origin for chip in build_cell(edited, "x", Origins()).chips]
    assert [(origin.node, origin.step) for origin in origins] == [(None, None), (None, 1), ("a", 1)]

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.trace.changes import compare, items_of
from tests.trace.frozen import message, value

digits = st.integers(0, 5)
records = st.fixed_dictionaries({"id": digits, "v": digits})
collections = st.lists(digits | records, max_size=12) | st.dictionaries(digits, digits) | st.sets(digits)


@given(collections, collections)
def test_every_item_is_accounted_for_once(old, new):
    before, after = items_of(value(old)), items_of(value(new))
    edits = compare(value(old), value(new))
    assert sorted(edit.old for edit in edits if edit.mark != "added") == list(range(len(before)))
    assert [edit.new for edit in edits if edit.mark != "removed"] == list(range(len(after)))
    for mark, old_at, new_at in edits:
        if mark in ("kept", "replaced"):
            assert (before[old_at] == after[new_at]) == (mark == "kept")


@given(st.lists(digits), st.lists(digits))
def test_no_plain_item_is_both_added_and_removed(old, new):
    edits = compare(value(old), value(new))
    assert Counter(new[e.new] for e in edits if e.mark == "added") == Counter(new) - Counter(old)
    assert Counter(old[e.old] for e in edits if e.mark == "removed") == Counter(old) - Counter(new)


@pytest.mark.parametrize(
    ("old", "new", "marks"),
    [
        ([1, 2], [1, 2, 2], "kept kept added"),
        ([1, 2, 3], [2, 3, 4], "removed kept kept added"),
        (["a"], ["b"], "removed added"),
        ([3, 1], [1, 2, 3], "kept added kept"),
        ([1], [True], "removed added"),
        ({"a": 1, "b": 2}, {"b": 3, "c": 1}, "removed replaced added"),
        ([{"id": 1, "v": 1}, {"id": 2}], [{"id": 1, "v": 2}, {"id": 2}], "replaced kept"),
        ([message("ai", "a", "1")], [message("ai", "b", "1")], "replaced"),
        ([message("ai", "a")], [message("ai", "b")], "removed added"),
        ([message("ai", "a", "1")], [message("ai", "a", "1"), message("ai", "b", "1")], "kept added"),
    ],
)
def test_marks(old, new, marks):
    assert [edit.mark for edit in compare(value(old), value(new))] == marks.split()


def test_lists_too_long_to_align_still_match():
    edits = compare(value(list(range(1000))), value(list(range(1, 1001))))
    assert Counter(edit.mark for edit in edits) == {"kept": 999, "added": 1, "removed": 1}

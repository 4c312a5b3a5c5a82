from hypothesis import given
from hypothesis import strategies as st

from core.trace.origins import Origin, Origins
from tests.trace.frozen import value

digits = st.integers(0, 8)


@given(st.lists(st.lists(digits, unique=True) | digits, max_size=8))
def test_each_item_belongs_to_the_step_since_which_it_has_been_there(history):
    origins, since = Origins(), {}
    for number, held in enumerate(history):
        origins.advance(value(held), f"n{number}", number)
        since = {item: since.get(item, number) for item in (held if isinstance(held, list) else [])}
        assert origins.items == [Origin(f"n{first}", first) for first in since.values()]


def test_a_removal_is_noted_on_the_item():
    origins = Origins()
    origins.advance(value(["a", "b"]), "fill", 1)
    first, second = origins.items
    origins.advance(value(["b"]), "trim", 2)
    assert (first, second) == (Origin("fill", 1, removed_by="trim", removed_in=2), Origin("fill", 1))


def test_a_replaced_entry_belongs_to_its_new_writer():
    origins = Origins()
    origins.advance(value({"a": 1, "b": 1}), "first", 1)
    origins.advance(value({"a": 2, "b": 1}), "second", 2)
    assert [origin.node for origin in origins.items] == ["second", "first"]

from dataclasses import replace

import pytest

from core import limits
from core.engine.pool import shared_pool
from core.errors import Refused
from core.scenario.reducers import REDUCERS
from core.workshop.behaviour import examine
from core.workshop.bench import opening


def verdicts(kind, reducer, **changes):
    """`reducer` is a name from the catalogue, or else an expression."""
    bench = replace(opening(kind), **changes)
    fields = {"reducer": reducer} if reducer in REDUCERS else {"reducer": "custom", "custom": reducer}
    bench = replace(bench, key=bench.key.model_copy(update=fields))
    return {verdict.name: verdict for verdict in examine(bench, shared_pool().run)}


def shown(verdict):
    return {label: it.error.type if it.error else it.text(200) for label, it in verdict.shown.items()}


@pytest.mark.parametrize(
    ("kind", "reducer", "expected"),
    [
        ("list", "replace", "order"),
        ("list", "first", ""),
        ("list", "add", "order repeat none growth"),
        ("list", "append_safe", "order repeat growth"),
        ("list", "unique", "order none growth"),
        ("list", "keep_last", "order repeat none"),
        ("list", "sorted", "repeat none growth"),
        ("list", "mutating", "order repeat mutation none growth"),
        ("list", "impure", "order repeat none growth"),
        ("str", "last", "order"),
        ("int", "add", "repeat none"),
        ("float", "add", "order repeat none"),
        ("int", "max", "none"),
        ("bool", "all", ""),
        ("set", "union", "none growth"),
        ("dict", "deep_merge", "order none growth"),
        ("messages", "messages", "order repeat none growth"),
        ("messages", "last", "order"),
        ("list", "old + old + new", "order repeat none growth"),
        ("list", "(old + new) if len(old) < 6 else []", "order repeat none"),
        ("list", "[old, new]", "order repeat growth"),
        ("float", "float('nan')", ""),
        ("list", "reversed([1])", ""),
        ("int", "(old or 2) ** 2", "repeat growth"),
    ],
)
def test_what_is_found_and_that_whole_graphs_bear_it_out(kind, reducer, expected):
    found = verdicts(kind, reducer)
    assert [name for name, verdict in found.items() if verdict.found] == expected.split()
    assert all(verdict.tries for verdict in found.values())
    for name in {"order", "repeat"} & set(expected.split()):
        one, other = found[name].shown.values()
        assert (one.error, other.error) == (None, None)
        assert one.text(10_000) != other.text(10_000)
    (with_none,) = found["none"].shown.values()
    assert bool(with_none.error) == found["none"].found


def test_counter_examples_are_the_smallest():
    found = verdicts("list", "mutating")
    assert shown(found["order"]) == {
        "`[]`, then `[1]`, then `[2]`": "[1, 2]",
        "`[]`, then `[2]`, then `[1]`": "[2, 1]",
    }
    assert shown(found["repeat"]) == {"`[]`, then `[1]`": "[1]", "`[]`, then `[1]` twice": "[1, 1]"}
    assert list(shown(found["mutation"]).values()) == ["[1]", "[1, 1]"]
    assert shown(found["none"]) == {"`[]`, then `None`": "TypeError"}
    assert found["growth"].sentence == (
        "Given `[1]` again and again, its length is 100 after 100 updates and 200 after 200."
    )


def test_it_names_the_argument_that_changed():
    assert "changes `new` in place" in verdicts("list", "new.extend(old) or list(new)")["mutation"].sentence


def test_cases_that_raise_are_not_tries():
    # Two values make four pairs, and one of them has no False in it.
    assert verdicts("bool", "new")["repeat"].answer == "Seems not: no counter-example in 4 tries"
    assert verdicts("bool", "1 // new")["repeat"].answer == "Seems not: no counter-example in 1 try"
    assert {(it.answer, it.sentence) for it in verdicts("bool", "1 // 0").values()} == {
        ("Not tested", "It raised on every case.")
    }


def test_typed_values_reach_a_reducer_that_generated_ones_do_not_suit():
    best = 'sorted(old + new, key=lambda hit: hit["score"])[-1:]'
    ties = ('[{"score": 1, "by": "a"}]', '[{"score": 1, "by": "b"}]')
    assert not verdicts("list", best)["order"].found
    assert verdicts("list", best, updates=ties)["order"].found


def test_a_typed_overwrite_or_none_is_not_held_against_the_reducer():
    assert not verdicts("int", "max", updates=("Overwrite(0)", "None", "1 // 0"))["order"].found


def test_a_reducer_that_langgraph_refuses_is_not_tested():
    assert {(it.answer, it.sentence) for it in verdicts("int", "bare_max").values()} == {
        ("Not tested", "LangGraph refuses this reducer.")
    }


def test_a_limit_keeps_the_answers_so_far(monkeypatch):
    monkeypatch.setattr(limits, "DRAWN_CPU", limits.Limit(1, "seconds", ""))
    found = verdicts("bool", "sum(range(10**12)) if new is None else new")
    assert (found["order"].answer, found["none"].answer) == ("Yes", "Not tested")
    assert "limit" in found["none"].sentence


def test_an_expression_that_is_not_allowed_is_refused():
    with pytest.raises(Refused, match="`open` is not available"):
        verdicts("list", "open(new)")

from dataclasses import replace

import pytest

from core import limits
from core.engine.pool import shared_pool
from core.errors import Refused
from core.scenario import edits, links
from core.scenario.drawing import empty_scenario
from core.scenario.reducers import KEY_TYPES, REDUCERS
from core.workshop.bench import CUSTOM_PATH, KEY, Bench, opening, update_path
from core.workshop.outcomes import Table


def table(bench):
    rows = Table(bench).run(shared_pool().run)
    return {name: [it.error.type if it.error else it.text(200) for it in row] for name, row in rows.items()}


def with_custom(bench, text):
    return Bench.read(edits.put(bench.scenario(), CUSTOM_PATH, text))


def test_each_reducer_has_its_own_result_also_after_one_that_failed():
    expected = {
        "replace": ["-3", "InvalidUpdateError"],
        "last": ["-3", "-3"],
        "first": ["-5", "-5"],
        "add": ["-9", "-9"],
        "max": ["-1", "-1"],
        "min": ["-5", "-5"],
        "bare_max": ["ValueError", "ValueError"],
        "zero_max": ["0", "0"],
        "custom": ["9", "9"],
    }
    rows = table(opening("int"))
    assert {name: rows[name] for name in expected} == expected


@pytest.mark.parametrize("kind", KEY_TYPES)
def test_a_cell_is_what_its_scenario_gives_when_run_alone(kind, run):
    rows = Table(opening(kind)).run(shared_pool().run)
    assert set(rows) == {name for name, reducer in REDUCERS.items() if kind in reducer.suits}
    for outcome in (outcome for row in rows.values() for outcome in row):
        alone = run(outcome.scenario)
        if alone.error:
            assert outcome.error.type == alone.error.type
        else:
            assert (outcome.error, outcome.value) == (None, alone.runs[0].state[KEY])


def test_an_overwrite_tells_sequence_from_parallel():
    bench = replace(opening("list"), start="[0]", updates=("Overwrite([1])", "[2]"))
    assert table(bench)["add"] == ["[1, 2]", "[1]"]


def test_no_input_and_an_input_that_raises():
    assert table(replace(opening("int"), start=""))["first"] == ["-1", "-1"]
    assert table(replace(opening("int"), start="1 // 0"))["max"] == ["ZeroDivisionError"] * 2


def test_a_faulty_custom_expression_stops_only_itself():
    bench = with_custom(opening("int"), "open('x')")
    assert [problem.path for problem in bench.problems()] == [CUSTOM_PATH]
    assert set(table(opening("int"))) - set(table(bench)) == {"custom"}


def test_a_custom_expression_that_hits_a_limit_leaves_the_other_rows(monkeypatch):
    monkeypatch.setattr(limits, "DRAWN_CPU", limits.Limit(1, "seconds", ""))
    rows = table(with_custom(opening("int"), "sum(range(10**12))"))
    assert (rows["custom"], rows["zero_max"]) == (["TimeLimit"] * 2, ["0", "0"])


@pytest.mark.parametrize("text", ["", "word", 'state["value"]', "__import__('os')", "1)\nprint(2"])
def test_a_value_that_is_not_allowed_runs_nothing(text):
    bench = replace(opening("list"), updates=("[1]", text))
    assert [problem.path for problem in bench.problems()] == [update_path(1)]
    assert table(bench) == {}


def test_a_link_holds_a_bench_and_no_other_graph_is_taken_for_one():
    bench = replace(opening("dict"), start="").using("counter")
    assert Bench.read(links.unpack(links.pack(bench.scenario()))) == bench
    assert Bench.holds(bench.scenario())
    assert not Bench.holds(bench.scenario("parallel"))
    assert not Bench.holds(empty_scenario())


@pytest.mark.parametrize("count", [0, limits.UPDATES + 1])
def test_the_number_of_updates_is_limited(count):
    with pytest.raises(Refused, match=limits.UPDATES.text):
        replace(opening("int"), updates=("1",) * count)


@pytest.mark.parametrize("name", [name for name in REDUCERS if name != "bare_max"])
def test_the_code_to_copy_runs_alone_and_declares_the_reducer(name):
    from langgraph.graph import StateGraph

    names = {}
    exec(opening(REDUCERS[name].suits[0]).using(name).code(), names)
    channel = StateGraph(names["State"]).channels[KEY]
    assert type(channel).__name__ == ("LastValue" if name == "replace" else "BinaryOperatorAggregate")

import pathlib

import pytest
from langchain_core.messages import AIMessage

from core.scenario.reducers import REDUCERS
from tests.scenario.builders import final, in_line
from tests.scenario.plain_langgraph import canonical

MANUAL = pathlib.Path(__file__).parents[2] / "docs" / "reducers.md"


@pytest.mark.parametrize("style", ["typeddict", "pydantic", "dataclass"])
@pytest.mark.parametrize("with_input", [True, False])
@pytest.mark.parametrize("name", REDUCERS)
def test_each_sample_is_what_langgraph_gives(run, name, with_input, style):
    reducer = REDUCERS[name]
    old, update, result = reducer.sample
    key = {"type": reducer.suits[0], "reducer": name}
    updates, given = ([update], old) if with_input else ([old, update], None)
    trace = run(in_line(key, *updates, given=given, style=style))
    if result == "ValueError":
        assert (trace.error.type, trace.runs) == (result, [])
    else:
        assert canonical(final(trace)["x"]) == canonical(eval(result, {"AIMessage": AIMessage}))


EDGES = [
    ("max", "float", ["-5.0", "-3.0", "-1.0"], -1.0),
    ("max", "int", ["-1", "0", "-2"], 0),
    ("min", "int", ["5", "3", "4"], 3),
    ("min", "int", ["0", "3"], 0),
    ("all", "bool", ["True", "True"], True),
    ("all", "bool", ["False", "True"], False),
    ("any", "bool", ["False", "False"], False),
    ("first", "str", ['""', '"b"'], ""),
    ("first", "int", ["0", "1"], 0),
    ("first", "list", ["[1]", "[2]"], [1]),
    ("last", "any", ["1", "None"], None),
    ("add", "int", ["1", "2"], 3),
    ("add", "str", ['"a"', '"b"'], "ab"),
    ("add", "list", ["[1]", "[]"], [1]),
    ("add", "list", ["[1]", "Overwrite([])", "[2]"], [2]),
    ("append_one", "list", ["[]", '"ab"', "{1: 2}"], ["ab", {1: 2}]),
    ("append_safe", "list", ["None", "[1]", "None"], [1]),
    ("unique", "list", ["[1, 1, 2]", "[3, 3, 1]"], [1, 2, 3]),
    ("unique", "list", ['[{"a": 1}]', '[{"a": 1}, [2], [2]]'], [{"a": 1}, [2]]),
    ("keep_last", "list", ["[1, 2, 3, 4, 5, 6, 7]", "[]"], [3, 4, 5, 6, 7]),
    ("upsert", "list", ['[{"id": 1}, {"id": 2}]', '[{"id": 1, "v": 0}]'], [{"id": 1, "v": 0}, {"id": 2}]),
    ("upsert", "list", ["[]", '[{"id": 1}, {"id": 1, "v": 0}]'], [{"id": 1, "v": 0}]),
    ("sorted", "list", ["[3, 1]", "[1]"], [1, 1, 3]),
    ("union", "set", ["[1, 1]", "{2}"], [1, 2]),
    ("merge", "dict", ['{"u": {"a": 1}}', '{"u": {"b": 2}}'], {"u": {"b": 2}}),
    ("deep_merge", "dict", ['{"u": 1, "v": {}}', '{"u": {"b": 2}, "v": 3}'], {"u": {"b": 2}, "v": 3}),
    ("counter", "dict", ['"ab"', '["ab", "c"]', '{"c": -2}'], {"ab": 2, "c": -1}),
]


@pytest.mark.parametrize("with_input", [True, False])
@pytest.mark.parametrize(("name", "kind", "updates", "result"), EDGES)
def test_edges(run, name, kind, updates, result, with_input):
    given, rest = (updates[0], updates[1:]) if with_input else (None, updates)
    state = final(run(in_line({"type": kind, "reducer": name}, *rest, given=given)))
    assert canonical(state["x"]) == canonical(result)


def test_an_unsuitable_reducer_runs_and_fails_at_its_key(run):
    trace = run(in_line({"type": "dict", "reducer": "add"}, "{1: 2}"))
    assert (trace.runs[0].error.type, trace.runs[0].error.key) == ("TypeError", "x")


@pytest.mark.parametrize(("name", "result"), [("mutating", ["a", "a"]), ("impure", ["2. a"]), ("add", ["a"])])
def test_a_conditional_edge_shows_up_the_mistakes(run, name, result):
    scenario = in_line({"reducer": name}, '["a"]', routes=[{"source": "n0", "to": "END"}])
    assert final(run(scenario)) == final(run(scenario)) == {"x": result}


def catalogue_row(reducer):
    suits = "all" if "any" in reducer.suits else ", ".join(reducer.suits)
    sample = " | ".join(f"`{part}`" for part in reducer.sample)
    return f"| `{reducer.name}` | {reducer.label} | {suits} | {reducer.sentence} | {sample} |"


def test_the_manual_lists_the_catalogue():
    rows = [line for line in MANUAL.read_text(encoding="utf-8").splitlines() if line.count(" | ") == 6]
    listed, due = [row for row in rows if row.startswith("| `")], list(map(catalogue_row, REDUCERS.values()))
    assert listed == due, "\n".join(["The manual lacks:", *(row for row in due if row not in listed)])

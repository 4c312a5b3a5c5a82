import pytest

from core.errors import Refused
from core.scenario import drawing, edits, state_edits
from core.scenario.examples import examples
from core.scenario.generate import generate
from core.scenario.names import END, START
from tests.scenario.builders import final, in_line


def example(name):
    return examples()[name].scenario


def test_a_new_node_writes_at_once(run):
    scenario = drawing.add_next(drawing.empty_scenario(), (), START)
    assert set(scenario.edges) == {(START, "a"), ("a", END)}
    assert final(run(scenario)) == {"items": ["a"]}


def test_the_next_node_takes_over_edges_and_route():
    scenario = drawing.add_next(example("five-reducers"), (), "play")
    assert set(scenario.edges) == {(START, "play"), ("play", "a")}
    assert [route.source for route in scenario.routes] == ["a"]


def test_a_parallel_node_shares_its_siblings_edges_and_key(run):
    scenario = drawing.add_parallel(example("parallel-search"), (), "web")
    assert {edge for edge in scenario.edges if "a" in edge} == {("plan", "a"), ("a", "report")}
    assert final(run(scenario))["summary"] == "28 sources"


def test_deleting_one_of_several_branches_adds_no_shortcut():
    before = example("parallel-search")
    assert set(drawing.delete_node(before, (), "web").edges) == {e for e in before.edges if "web" not in e}


def test_deleting_a_routes_target_leads_there_to_the_end():
    scenario = drawing.delete_node(example("command-goto"), (), "revise")
    assert scenario.routes[0].to == '"publish" if state["score"] > 5 else END'
    assert drawing.delete_node(scenario, (), "publish").routes == ()


@pytest.mark.parametrize(
    "to", ['[Send("n1", x) for x in state["x"]]', '[Send("n0", 1), Send("n1", 2)]', 'Send("n1", 1)']
)
def test_deleting_a_sends_target_leaves_the_route_with_its_problem(to):
    before = in_line({}, "[1]", "[2]", edges=[], routes=[{"source": START, "to": to}])
    scenario = drawing.delete_node(before, (), "n1")
    assert scenario.routes == before.routes
    assert [problem.message for problem in generate(scenario).problems] == ["There is no node named `n1`."]
    with pytest.raises(Refused, match="`Send` to `n1`"):
        drawing.disconnect(before, (), START, "n1")


def test_a_route_that_is_more_than_a_condition_outlives_its_only_target():
    before = in_line({}, "[1]", "[2]", routes=[{"source": "n0", "to": '["n1" for x in state["x"]]'}])
    assert drawing.delete_node(before, (), "n1").routes[0].to == '[END for x in state["x"]]'


def test_a_conditional_edge_can_be_removed_and_made_again(run):
    scenario = drawing.disconnect(example("five-reducers"), (), "play", "play")
    assert scenario.routes == ()
    scenario = drawing.make_conditional(drawing.connect(scenario, (), "play", "play"), (), "play", "play")
    assert len(final(run(scenario))["messages"]) == 5


def test_edges_cannot_run_backwards():
    with pytest.raises(Refused, match="leave START"):
        drawing.connect(example("kept-topics"), (), "trends", START)


def test_a_subgraph_takes_over_the_nodes_writes(run):
    scenario = drawing.make_subgraph(example("kept-topics"), (), 1)
    assert final(run(scenario)) == {"topics": ["AI", "AI", "Crypto"]}


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        ("int", 1),
        ("float", 1.0),
        ("str", "a"),
        ("bool", True),
        ("dict", {"a": 1}),
        ("set", ["a"]),
        ("any", "a"),
    ],
)
def test_untouched_writes_follow_a_new_type(run, kind, value):
    scenario = drawing.add_next(drawing.empty_scenario(), (), START)
    assert final(run(state_edits.retype_key(scenario, (), 0, kind))) == {"items": value}


def test_a_typed_write_survives_a_new_type():
    scenario = state_edits.retype_key(example("kept-topics"), (), 0, "dict")
    assert (scenario.nodes[0].writes, scenario.keys[0].reducer) == ({"topics": '["AI"]'}, "replace")


def test_removing_a_key_takes_its_writes_and_input(run):
    assert final(run(state_edits.remove_key(example("append-vs-replace"), (), "log"))) == {"score": 2}


@pytest.mark.parametrize("path", [(), ("nodes", 9, "name"), ("title", 0), ("keys", "x", "name"), ("nope",)])
def test_a_path_to_nowhere_is_refused(path):
    with pytest.raises(Refused):
        edits.put(example("kept-topics"), path, "x")

import pytest

from core.errors import Refused
from core.scenario.examples import examples
from core.scenario.model import Scenario
from core.scenario.renaming import rename_key, rename_node
from core.trace.timeline import Timeline
from tests.scenario.builders import final, in_line


def history(trace):
    timeline = Timeline(trace)
    return [[timeline.printer.show(cell.new) for cell in row.cells.values()] for row in timeline.rows]


@pytest.mark.parametrize("name", examples())
def test_renaming_every_key_changes_no_value(run, name):
    renamed = original = examples()[name].scenario
    for index, key in enumerate(original.keys):
        renamed = rename_key(renamed, (), index, f"the {key.name} é")
    assert history(run(renamed)) == history(run(original))


@pytest.mark.parametrize("name", examples())
def test_renaming_every_node_keeps_the_path(run, name):
    renamed = original = examples()[name].scenario
    for index, node in enumerate(original.nodes):
        renamed = rename_node(renamed, (), index, f"{node.name}'s")
    paths = [[step.nodes for each in run(s).runs for step in each.steps] for s in (original, renamed)]
    assert [[node.removesuffix("'s") for node in nodes] for nodes in paths[1]] == paths[0]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('state["x"]  +  ["x"]', 'state["y"]  +  ["x"]'),
        ("f\"x={state['x']}\"", "f\"x={state['y']}\""),
        ('state.get("x", "x") if "x" in state else 0', 'state.get("y", "x") if "y" in state else 0'),
        ("state.x", "state.y"),
        ('state["x"] + [', 'state["x"] + ['),
    ],
)
def test_only_the_key_changes_in_an_expression(before, after):
    assert rename_key(in_line({}, before), (), 0, "y").nodes[0].writes == {"y": after}


def test_a_condition_that_mentions_a_nodes_name_is_left_alone():
    scenario = in_line({}, "1", routes=[{"source": "n0", "to": '"n0" if state["x"] == "n0" else END'}])
    assert rename_node(scenario, (), 0, "m").routes[0].to == '"m" if state["x"] == "n0" else END'


def test_a_computed_route_follows_a_renamed_node(run):
    scenario = Scenario(
        keys=[{"name": "next", "type": "str"}],
        nodes=[{"name": "a", "writes": {"next": '"b"'}}, {"name": "b", "writes": {"next": '"done"'}}],
        edges=[("__start__", "a")],
        routes=[{"source": "a", "to": 'state["next"]'}],
    )
    assert final(run(rename_node(scenario, (), 1, "c"))) == {"next": "done"}


def test_a_taken_name_is_refused():
    scenario = examples()["append-vs-replace"].scenario
    with pytest.raises(Refused, match="already a node named `b`"):
        rename_node(scenario, (), 0, "b")
    with pytest.raises(Refused, match="score"):
        rename_key(scenario, (), 0, "score")


def test_a_taken_key_name_is_refused_as_taken():
    both = {"keys": [{"name": "x"}, {"name": "y"}], "nodes": [{"name": "a", "writes": {"x": "1", "y": "2"}}]}
    with pytest.raises(Refused, match="There is already a key named `y`"):
        rename_key(Scenario(**both), (), 0, "y")
    outer = Scenario(keys=[{"name": "x"}], nodes=[{"name": "sub", "graph": both}])
    with pytest.raises(Refused, match="A subgraph that shares `x` already has a key named `y`"):
        rename_key(outer, (), 0, "y")

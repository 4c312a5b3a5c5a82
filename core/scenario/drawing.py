"""Edits to a graph's nodes and edges. `path` leads to the graph: () is the outer one."""

from collections.abc import Iterable
from contextlib import suppress

from ..errors import Refused
from .edits import graph_at, update
from .loops import loop_in
from .model import Graph, Key, Node, Path, Route, Scenario, Turn
from .names import END, START, unused_letter
from .presets import first_condition, first_write
from .routes import is_plain_condition, literal_for, retarget, targets_of
from .syntax import BadExpression

Edge = tuple[str, str]


def empty_scenario() -> Scenario:
    return Scenario(keys=(Key(name="items"),), turns=(Turn(values={"items": "[]"}),))


def _distinct(edges: Iterable[Edge]) -> list[Edge]:
    return list(dict.fromkeys(edges))


def _with_node(
    scenario: Scenario, path: Path, like: str, edges: Iterable[Edge], name: str, **changes: object
) -> Scenario:
    """The new node, last in the list, writes the first key that its neighbour `like` writes."""
    graph = graph_at(scenario, path)
    keys = graph.keys or (Key(name="items"),)
    neighbour = graph.node(like)
    written = [key for key in keys if neighbour and key.name in neighbour.writes]
    key = (written or keys)[0]
    node = Node(name=name, writes={key.name: first_write(key, name, len(graph.nodes) + 1)})
    return update(
        scenario, path, {"keys": keys, "nodes": [*graph.nodes, node], "edges": _distinct(edges), **changes}
    )


def _new_name(graph: Graph) -> str:
    return unused_letter({node.name for node in graph.nodes})


def add_next(scenario: Scenario, path: Path, after: str) -> Scenario:
    """A node that runs after `after` and takes over its edges."""
    graph = graph_at(scenario, path)
    name = _new_name(graph)
    edges = [(name if source == after else source, target) for source, target in graph.edges]
    routes = [r.model_copy(update={"source": name}) if r.source == after else r for r in graph.routes]
    ends = [] if graph.route(after) or any(source == name for source, _ in edges) else [(name, END)]
    return _with_node(scenario, path, after, [*edges, (after, name), *ends], name, routes=routes)


def add_parallel(scenario: Scenario, path: Path, beside: str) -> Scenario:
    """A node with the same edges as `beside`, so that both run in one step."""
    graph = graph_at(scenario, path)
    name = _new_name(graph)
    incoming = [(source, name) for source, target in graph.edges if target == beside and source != beside]
    outgoing = [(name, target) for source, target in graph.edges if source == beside and target != beside]
    if not incoming:
        raise Refused(f"No plain edge leads to `{beside}`. Drag from the node that should start the new one.")
    return _with_node(scenario, path, beside, [*graph.edges, *incoming, *(outgoing or [(name, END)])], name)


def add_branch(scenario: Scenario, path: Path, source: str) -> Scenario:
    """A node on a new branch from `source` to END."""
    graph = graph_at(scenario, path)
    name = _new_name(graph)
    edges = [edge for edge in graph.edges if edge != (source, END)]
    sibling = next((target for start, target in edges if start == source), source)
    return _with_node(scenario, path, sibling, [*edges, (source, name), (name, END)], name)


def connect(scenario: Scenario, path: Path, source: str, target: str) -> Scenario:
    if source == END or target == START:
        raise Refused("Edges leave START and lead to END, not the other way round.")
    # An edge to END says only that nothing follows, which no longer holds.
    edges = [edge for edge in graph_at(scenario, path).edges if edge != (source, END)]
    return update(scenario, path, {"edges": _distinct([*edges, (source, target)])})


def _routes_without(graph: Graph, target: str, source: str | None = None) -> list[Route]:
    """What led to `target` leads to END, and a plain condition with nowhere else to go is dropped.

    A `Send` cannot lead to END, so its route stays as it was written and shows its problem.
    """
    routes = []
    for route in graph.routes:
        targets = targets_of(route.to)
        if source not in (None, route.source) or target not in targets.names or target in targets.sent_to:
            routes.append(route)
        elif targets.open or set(targets.names) - {target, END} or not is_plain_condition(route.to):
            with suppress(BadExpression):
                route = route.model_copy(update={"to": retarget(route.to, target, None)})
            routes.append(route)
    return routes


def disconnect(scenario: Scenario, path: Path, source: str, target: str) -> Scenario:
    graph = graph_at(scenario, path)
    if (source, target) in graph.edges:
        return update(scenario, path, {"edges": [edge for edge in graph.edges if edge != (source, target)]})
    route = graph.route(source)
    if target == END or route is None or target not in targets_of(route.to).names:
        raise Refused("This edge comes from the condition. Change or remove the condition instead.")
    if target in targets_of(route.to).sent_to:
        raise Refused(f"This edge comes from a `Send` to `{target}`. Take that out of the condition instead.")
    return update(scenario, path, {"routes": _routes_without(graph, target, source)})


def make_conditional(scenario: Scenario, path: Path, source: str, target: str) -> Scenario:
    """Turn a plain edge into a branch of the source's route."""
    graph = graph_at(scenario, path)
    route = graph.route(source)
    to = f"{literal_for(target)} if {first_condition(graph)} else {route.to if route else 'END'}"
    routes = [other for other in graph.routes if other is not route]
    routes.append(Route(source=source, to=to, command=bool(route and route.command)))
    edges = [edge for edge in graph.edges if edge not in ((source, target), (source, END))]
    return update(scenario, path, {"edges": edges, "routes": routes})


def edge_that_closes_a_loop(scenario: Scenario) -> tuple[Path, str, str] | None:
    """The newest edge of a loop that has no condition anywhere, with the path to its graph."""
    for path, graph in scenario.graphs():
        if loop := loop_in(graph.edges):
            return path, *max(loop, key=graph.edges.index)
    return None


def delete_node(scenario: Scenario, path: Path, name: str) -> Scenario:
    """A node in a line leaves its neighbours joined; one of several branches just goes."""
    graph = graph_at(scenario, path)
    kept = [edge for edge in graph.edges if name not in edge]
    sources = [source for source, target in graph.edges if target == name and source != name]
    targets = [target for source, target in graph.edges if source == name and target != name]
    bridges = [
        (source, target)
        for source in sources
        for target in targets
        if (source, target) not in ((START, END), (source, source))
        and (all(s != source for s, _ in kept) or (target != END and all(t != target for _, t in kept)))
    ]
    changes: dict[str, object] = {
        "nodes": [node for node in graph.nodes if node.name != name],
        "edges": _distinct([*kept, *bridges]),
        "routes": [route for route in _routes_without(graph, name) if route.source != name],
    }
    if not path:
        changes["turns"] = [
            t.model_copy(update={"as_node": ""}) if t.as_node == name else t for t in scenario.turns
        ]
    return update(scenario, path, changes)


def make_subgraph(scenario: Scenario, path: Path, index: int) -> Scenario:
    """The node's work moves into a subgraph of one node, with a copy of the outer keys."""
    graph = graph_at(scenario, path)
    node = graph.nodes[index]
    name = unused_letter({other.name for _, each in scenario.graphs() for other in each.nodes})
    inner = Graph(
        style=graph.style,
        keys=graph.keys,
        nodes=(Node(name=name, writes=node.writes, in_place=node.in_place),),
        edges=((START, name), (name, END)),
    )
    return update(scenario, (*path, "nodes", index), {"graph": inner, "writes": {}, "in_place": []})

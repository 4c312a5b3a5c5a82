"""Reads a compiled graph's structure from its builder. `get_graph()` is far slower and misdraws some."""

import functools
from typing import Any

from langgraph.graph import START
from langgraph.graph.message import add_messages

from .places import Places


def state_keys(graph: Any) -> list[str]:
    builder = getattr(graph, "builder", None)
    # A builder can gain keys after it was compiled.
    return [
        key for key in (builder.channels if builder else graph.stream_channels_list) if key in graph.channels
    ]


def read_shape(graph: Any, places: Places) -> dict[str, Any]:
    """The fields of a Shape."""
    keys = [_key(name, graph.channels[name], places) for name in state_keys(graph)]
    builder = getattr(graph, "builder", None)
    if builder is None:
        return {"name": graph.name, "keys": keys, "nodes": [{"name": name} for name in graph.nodes]}

    edges = [(source, target, "plain") for source, target in builder.edges]
    edges += [(source, target, "join") for sources, target in builder.waiting_edges for source in sources]
    edges += [(name, target, "route") for name, node in builder.nodes.items() for target in node.ends or ()]
    open_routes = []
    for source, branches in builder.branches.items():
        for branch in branches.values():
            edges += [(source, target, "route") for target in (branch.ends or {}).values()]
            if branch.ends is None:
                open_routes.append(source)
    return {
        "name": getattr(builder.state_schema, "__name__", "") if graph.name == "LangGraph" else graph.name,
        "keys": keys,
        "nodes": [
            {
                "name": name,
                "place": places.of_function(node_function(node.runnable)),
                "defer": bool(node.defer),
                "subgraph": bool(graph.nodes[name].subgraphs),
            }
            for name, node in builder.nodes.items()
            if name != START
        ],
        "edges": [{"source": s, "target": t, "kind": kind} for s, t, kind in sorted(set(edges))],
        "open_routes": open_routes,
    }


def node_function(runnable: Any) -> Any:
    return getattr(runnable, "func", None) or getattr(runnable, "afunc", None)


def _key(name: str, channel: Any, places: Places) -> dict[str, Any]:
    reducer = getattr(channel, "operator", None) or getattr(channel, "reducer", None)
    return {
        "name": name,
        "channel": type(channel).__name__,
        "reducer": reducer_name(reducer) if reducer else None,
        "reducer_place": places.of_function(reducer),
    }


def reducer_name(reducer: Any) -> str:
    while isinstance(reducer, functools.partial):
        reducer = reducer.func
    if reducer is add_messages:
        return "add_messages"
    name: str = getattr(reducer, "__name__", type(reducer).__name__)
    return f"operator.{name}" if getattr(reducer, "__module__", None) == "_operator" else name.strip("<>")

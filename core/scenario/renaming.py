"""Renames a node or a key in every edge, write and expression that mentions it."""

import ast
from collections.abc import Callable
from typing import Any

from ..errors import Refused
from .edits import graph_at, part_at
from .files import validated
from .model import Key, Node, Path, Scenario
from .presets import first_write
from .routes import retarget, targets_of
from .syntax import BadExpression, is_name, parse, replace_parts, rewrite, state_key, string_in

Fields = dict[str, Any]


def _carefully(change: Callable[[str], str]) -> Callable[[str], str]:
    """An expression that does not parse is half typed, and stays as it is."""

    def changed(text: str) -> str:
        try:
            return change(text)
        except BadExpression:
            return text

    return changed


def _swap_strings(text: str, chosen: Callable[[ast.AST], list[Any]], old: str, new: str) -> str:
    """Replace the literals equal to `old` that `chosen` picks out of the tree."""
    literals = [node for node in chosen(parse(text).tree) if node and string_in(node) == old]
    return replace_parts(text, literals, ast.Constant(new))


def _key_literals(tree: ast.AST) -> list[Any]:
    """Where a key is read from the state, or named in a Send's payload."""
    found: list[Any] = [state_key(node) for node in ast.walk(tree)]
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and is_name(node.func, "Send"):
            found += [
                key for payload in node.args[1:] if isinstance(payload, ast.Dict) for key in payload.keys
            ]
    return found


def _other_literals(tree: ast.AST) -> list[Any]:
    keys = _key_literals(tree)
    return [node for node in ast.walk(tree) if node not in keys]


def _each_expression(graph: Fields, change: Callable[[str], str]) -> None:
    for node in graph["nodes"]:
        node["writes"] = {key: change(text) for key, text in node["writes"].items()}
        node["in_place"] = [change(text) for text in node["in_place"]]
    for route in graph["routes"]:
        route["to"] = change(route["to"])
    for turn in graph.get("turns", []):
        turn["values"] = {key: change(text) for key, text in turn["values"].items()}
        turn["answer"] = change(turn["answer"])


def rename_node(scenario: Scenario, path: Path, index: int, name: str) -> Scenario:
    before = graph_at(scenario, path)
    old, new = before.nodes[index].name, validated(Node, {"name": name}, say_where=False).name
    fields = scenario.model_dump(mode="json")
    graph = part_at(fields, path)
    node = graph["nodes"][index]
    node["name"] = new
    for key in before.keys:  # a write that the user has not touched follows the name
        if node["writes"].get(key.name) == first_write(key, old, index + 1):
            node["writes"][key.name] = first_write(key, new, index + 1)
    graph["edges"] = [[new if end == old else end for end in edge] for edge in graph["edges"]]
    for route in graph["routes"]:
        route["source"] = new if route["source"] == old else route["source"]
        route["to"] = _carefully(lambda text: retarget(text, old, new))(route["to"])
    if any(targets_of(route.to).open for route in before.routes):
        # A computed route may get the name from anywhere, such as a write to a `next` key.
        _each_expression(graph, _carefully(lambda text: _swap_strings(text, _other_literals, old, new)))
    for turn in graph.get("turns", []):
        turn["as_node"] = new if turn["as_node"] == old else turn["as_node"]
    return validated(Scenario, fields, say_where=False)


def rename_key(scenario: Scenario, path: Path, index: int, name: str) -> Scenario:
    """Subgraphs that share the key go on sharing it."""
    old, new = graph_at(scenario, path).keys[index].name, validated(Key, {"name": name}, say_where=False).name

    def attribute(node: ast.AST) -> ast.expr | None:
        if not (
            isinstance(node, ast.Attribute)
            and is_name(node.value, "state")
            and node.attr == old
            and old != "get"
        ):
            return None
        if new.isidentifier():
            return ast.Attribute(node.value, new, node.ctx)
        return ast.Subscript(node.value, ast.Constant(new), node.ctx)

    def renamed(entries: Fields) -> Fields:
        if old != new and old in entries and new in entries:
            raise Refused(
                f"Something already writes both `{old}` and `{new}`. Remove one of those writes first."
            )
        return {new if key == old else key: text for key, text in entries.items()}

    def carry_through(graph: Fields) -> None:
        if not any(key["name"] == old for key in graph["keys"]):
            return
        if old != new and any(key["name"] == new for key in graph["keys"]):
            owner = (
                "There is already" if graph is outermost else f"A subgraph that shares `{old}` already has"
            )
            raise Refused(f"{owner} a key named `{new}`. Choose another name.")
        for key in graph["keys"]:
            key["name"] = new if key["name"] == old else key["name"]
        _each_expression(
            graph, _carefully(lambda t: rewrite(_swap_strings(t, _key_literals, old, new), attribute))
        )
        for turn in graph.get("turns", []):
            turn["values"] = renamed(turn["values"])
        if (prediction := graph.get("prediction")) and prediction["key"] == old:
            prediction["key"] = new
        for node in graph["nodes"]:
            node["writes"] = renamed(node["writes"])
            if node["graph"]:
                carry_through(node["graph"])

    fields = scenario.model_dump(mode="json")
    outermost = part_at(fields, path)
    carry_through(outermost)
    return validated(Scenario, fields, say_where=False)

"""Edits to keys, writes and turns that take more than setting one field."""

from ..errors import Refused
from .edits import append, graph_at, put, remove, update
from .model import Key, Path, Scenario, Turn
from .names import unused
from .presets import EMPTY, first_input, first_write
from .reducers import REDUCERS


def add_key(scenario: Scenario, path: Path) -> Scenario:
    name = unused("key", {key.name for key in graph_at(scenario, path).keys})
    return append(scenario, (*path, "keys"), Key(name=name))


def remove_key(scenario: Scenario, path: Path, name: str) -> Scenario:
    """Its writes and inputs go with it. An expression that reads it is left to show its problem."""
    graph = graph_at(scenario, path)

    def without(entries: dict[str, str]) -> dict[str, str]:
        return {key: text for key, text in entries.items() if key != name}

    changes: dict[str, object] = {
        "keys": [key for key in graph.keys if key.name != name],
        "nodes": [node.model_copy(update={"writes": without(node.writes)}) for node in graph.nodes],
    }
    if not path:
        changes["turns"] = [
            turn.model_copy(update={"values": without(turn.values)}) for turn in scenario.turns
        ]
        if scenario.prediction and scenario.prediction.key == name:
            changes["prediction"] = None
    return update(scenario, path, changes)


def _reducer_after_retyping(key: Key, kind: str) -> str:
    suits = REDUCERS[key.reducer].suits
    no_longer_suits = key.type in suits and kind not in suits
    if kind != "messages":
        return "replace" if no_longer_suits else key.reducer
    # `operator.add` stays, since it is the mistake that people come to see on messages.
    return (
        "messages" if key.reducer == "replace" or (no_longer_suits and key.reducer != "add") else key.reducer
    )


def retype_key(scenario: Scenario, path: Path, index: int, kind: str) -> Scenario:
    """Untouched writes and inputs follow the type, and so does a reducer that suited the old one."""
    old = graph_at(scenario, path).keys[index]
    scenario = put(scenario, (*path, "keys", index, "type"), kind)
    scenario = put(scenario, (*path, "keys", index, "reducer"), _reducer_after_retyping(old, kind))
    graph = graph_at(scenario, path)
    new = graph.keys[index]
    for at, node in enumerate(graph.nodes):
        if node.writes.get(old.name) == first_write(old, node.name, at + 1):
            scenario = put(
                scenario, (*path, "nodes", at, "writes", old.name), first_write(new, node.name, at + 1)
            )
    if not path and scenario.turns[0].values.get(old.name) == EMPTY[old.type]:
        scenario = set_input(scenario, old.name, "" if new.type == "any" else EMPTY[new.type])
    return scenario


def set_input(scenario: Scenario, key: str, text: str) -> Scenario:
    """The first turn's value for a key. Empty text means no input."""
    path = ("turns", 0, "values", key)
    return put(scenario, path, text) if text.strip() else remove(scenario, path)


def add_write(scenario: Scenario, path: Path, index: int) -> Scenario:
    graph = graph_at(scenario, path)
    node = graph.nodes[index]
    key = next((key for key in graph.keys if key.name not in node.writes), None)
    if key is None:
        raise Refused(f"`{node.name}` already writes every key. Add a key first.")
    return put(scenario, (*path, "nodes", index, "writes", key.name), first_write(key, node.name, index + 1))


def add_turn_value(scenario: Scenario, index: int) -> Scenario:
    key = next((key for key in scenario.keys if key.name not in scenario.turns[index].values), None)
    if key is None:
        raise Refused("This turn already has a value for every key.")
    return put(scenario, ("turns", index, "values", key.name), first_input(key))


def add_turn(scenario: Scenario, kind: str) -> Scenario:
    """A second turn is about memory, so it switches the checkpointer on."""
    turn: dict[str, object] = {"kind": kind, "thread": scenario.turns[-1].thread}
    if kind == "resume":
        turn["answer"] = '"yes"'
    elif kind in ("input", "update"):
        turn["values"] = {key.name: first_input(key) for key in scenario.keys[:1]}
    remembers = scenario.checkpointer or kind != "input" or len(scenario.turns) == 1
    return update(scenario, (), {"turns": [*scenario.turns, turn], "checkpointer": remembers})


def remove_turn(scenario: Scenario, index: int) -> Scenario:
    return (
        remove(scenario, ("turns", index)) if len(scenario.turns) > 1 else put(scenario, ("turns", 0), Turn())
    )

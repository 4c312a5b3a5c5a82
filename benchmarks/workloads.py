"""Scenarios of any size. Each call holds a new tag, so that no cache has seen it."""

import uuid
from itertools import pairwise

from core.scenario.model import Scenario
from core.scenario.names import END, START


def _tag():
    return uuid.uuid4().hex[:6]


def _scenario(key, nodes, edges, **fields):
    nodes = [{"name": name, "writes": writes} for name, writes in nodes.items()]
    keys = [{"name": "log", "reducer": "add"} | key, {"name": "n", "type": "int"}]
    return Scenario(keys=keys, nodes=nodes, edges=edges, turns=[{"values": {"n": "0"}}], **fields)


def five_nodes(reducer="add"):
    tag, searches = _tag(), ("news", "papers", "web")
    nodes = {name: {"log": f'["{name} {tag}"]'} for name in ("plan", *searches, "report")}
    edges = [
        (START, "plan"),
        *(("plan", s) for s in searches),
        *((s, "report") for s in searches),
        ("report", END),
    ]
    return _scenario({"reducer": reducer}, nodes, edges)


def _loop(steps, item, key):
    route = {"source": "tick", "to": f'"tick" if state["n"] < {steps} else END'}
    return _scenario(
        key, {"tick": {"log": f"[{item}]", "n": 'state["n"] + 1'}}, [(START, "tick")], routes=[route]
    )


def string_loop(steps):
    return _loop(steps, f"f\"{_tag()} {{state['n']}}\"", {})


def dict_loop(steps):
    return _loop(steps, f'{{"n": state["n"], "by": "{_tag()}", "ok": True}}', {})


def messages(count):
    return _loop(
        count, f"AIMessage(f\"{_tag()} {{state['n']}}\")", {"type": "messages", "reducer": "messages"}
    )


def sends(count):
    route = {"source": START, "to": f'[Send("work", {{"i": i}}) for i in range({count})]'}
    return _scenario(
        {}, {"work": {"log": f"[f\"{_tag()} {{state['i']}}\"]"}}, [("work", END)], routes=[route]
    )


def chain(nodes):
    names = [f"{_tag()}_{index}" for index in range(nodes)]
    return _scenario(
        {}, {name: {"log": f'["{name}"]'} for name in names}, list(pairwise([START, *names, END]))
    )


def items(count):
    nodes = {name: {"log": f'[f"{_tag()} {{i}}" for i in range({count // 2})]'} for name in "ab"}
    return _scenario({}, nodes, [(START, "a"), ("a", "b")])


def endless():
    return _scenario({}, {"spin": {"log": f'["{_tag()}"]'}}, [(START, "spin"), ("spin", "spin")])

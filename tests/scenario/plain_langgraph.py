"""Runs an exported script on plain LangGraph, and reads each step from its public stream."""

import json
import re
import sys
from types import ModuleType
from unittest.mock import patch

from langchain_core.messages import BaseMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Overwrite

_GENERATED_ID = re.compile(r"(lc_run--|lc_)?[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}(-\d+)?")


def masked(text):
    return _GENERATED_ID.sub("generated", text)


def plain(value):
    """A deep copy, as JSON."""
    if isinstance(value, BaseMessage):
        value = {"type": value.type, "content": value.content, "id": value.id}
    if isinstance(value, Overwrite):
        return {"__overwrite__": plain(value.value)}
    if isinstance(value, dict):
        names = ("type", "content", "id") if {"type", "content", "id"} <= set(value) else value
        return {name: plain(value[name]) for name in names}
    if isinstance(value, list | tuple | set):
        return [plain(item) for item in (sorted(value) if isinstance(value, set) else value)]
    return masked(value) if isinstance(value, str) else value


def canonical(state):
    """As text, so that 1, 1.0 and True differ."""
    return json.dumps(plain(state), sort_keys=True)


class Forgetful(InMemorySaver):
    """LangGraph streams checkpoints only with a checkpointer. This one keeps none."""

    def put(self, config, checkpoint, *rest):
        return {"configurable": config["configurable"] | {"checkpoint_id": checkpoint["id"]}}

    def put_writes(self, *arguments, **options):
        pass


def run_plainly(source):
    """Each invocation's steps, the state after each `update_state`, and the name of any exception."""
    module, runs, updates = ModuleType("exported"), [], []
    invoke, update_state = CompiledStateGraph.invoke, CompiledStateGraph.update_state

    def streamed(graph, given, config=None, **options):
        if graph is not module.graph:
            return invoke(graph, given, config, **options)
        if not graph.checkpointer:
            graph, config = graph.copy({"checkpointer": Forgetful()}), {"configurable": {"thread_id": "1"}}
        runs.append(steps := [])
        due = None
        for event in graph.stream(given, config, stream_mode="checkpoints", **options):
            if due is not None:
                steps.append((event["metadata"]["step"], due, canonical(event["values"])))
            due = sorted(task["name"] for task in event["tasks"])
        return event["values"]

    def updated(graph, *arguments, **options):
        config = update_state(graph, *arguments, **options)
        updates.append(canonical(graph.get_state(config).values))
        return config

    with (
        patch.dict(sys.modules, exported=module),
        patch.multiple(CompiledStateGraph, invoke=streamed, update_state=updated),
    ):
        try:
            exec(compile(source, "exported.py", "exec"), vars(module))
        except Exception as error:
            return runs, updates, type(error).__name__
    return runs, updates, None

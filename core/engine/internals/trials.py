"""What only the probes need: a place to watch nodes from, and merges outside any run."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any

from langgraph._internal import _constants as names
from langgraph._internal._runnable import RunnableCallable
from langgraph._internal._typing import MISSING
from langgraph.checkpoint.base import empty_checkpoint
from langgraph.pregel._algo import PregelTaskWrites, apply_writes

from .inspection import task_id

UNSET: Any = MISSING
# Given a task's id and state, yields an object with the `state` to pass on and a `returned(result)` method.
Around = Callable[[str | None, Any], AbstractContextManager[Any]]


def is_plain_function(runnable: Any) -> bool:
    """Not a subgraph, a ToolNode or a chain."""
    return type(runnable) is RunnableCallable


def surround(runnable: Any, around: Around) -> None:
    """Run a node's or router's function inside `around`. LangGraph still sees the function itself."""
    if "invoke" in vars(runnable):
        return

    def invoke(input: Any, config: Any = None, **kwargs: Any) -> Any:
        with around(task_id(config), input) as call:
            return call.returned(RunnableCallable.invoke(runnable, call.state, config, **kwargs))

    async def ainvoke(input: Any, config: Any = None, **kwargs: Any) -> Any:
        with around(task_id(config), input) as call:
            return call.returned(await RunnableCallable.ainvoke(runnable, call.state, config, **kwargs))

    runnable.invoke = invoke
    if runnable.afunc:
        runnable.ainvoke = ainvoke


def merged(channel: Any, held: Any, updates: Sequence[Any]) -> Any:
    """What LangGraph makes of `held` when parallel tasks write `updates` in this order."""
    channels = {"key": channel.from_checkpoint(held)}
    tasks = [
        PregelTaskWrites((names.PUSH, position, False), "", [("key", update)], [])
        for position, update in enumerate(updates)
    ]
    apply_writes(empty_checkpoint(), channels, tasks, None, {})
    return channels["key"].get()

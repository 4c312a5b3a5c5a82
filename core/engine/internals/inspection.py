"""Reads LangGraph's tasks, loops and channels."""

import asyncio
import traceback
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from langgraph._internal import _constants as names
from langgraph.channels import BaseChannel, BinaryOperatorAggregate
from langgraph.channels.binop import _get_overwrite
from langgraph.pregel import _algo
from langgraph.types import Send


def in_merge_order(tasks: Iterable[Any]) -> list[Any]:
    algo: Any = _algo
    return sorted(tasks, key=lambda task: algo.writes_sort_key(algo.task_path_str(task.path)))


def is_overwrite(update: Any) -> bool:
    return _get_overwrite(update)[0]


def was_sent(task: Any) -> bool:
    return len(task.path) == 3 and task.path[0] == names.PUSH and isinstance(task.path[1], int)


def targets(task: Any) -> list[str]:
    """The nodes that a task's edges, router or Command led to."""
    found = []
    for channel, value in task.writes:
        if channel == names.TASKS and isinstance(value, Send):
            found.append(str(value.node))
        elif channel.startswith(("branch:to:", "join:")):
            found.append(channel.rpartition(":")[2])
    return list(dict.fromkeys(found))


def has_failed(task: Any) -> bool:
    return any(
        channel == names.ERROR and not isinstance(error, asyncio.CancelledError)
        for channel, error in task.writes
    )


def payloads(task: Any) -> list[Any]:
    """What the task's Sends carry."""
    return [send.arg for channel, send in task.writes if channel == names.TASKS and isinstance(send, Send)]


def interrupts(loop: Any) -> dict[str, list[Any]]:
    """What each task passed to `interrupt`, by task id."""
    return {
        task: [item.value for item in value]
        for task, channel, value in loop.checkpoint_pending_writes
        if channel == names.INTERRUPT
    }


def task_id(config: Mapping[str, Any] | None) -> str | None:
    found: str | None = (config or {}).get(names.CONF, {}).get(names.CONFIG_KEY_TASK_ID)
    return found


def starts_from_earlier_step(loop: Any) -> bool:
    return bool(loop.is_replaying and not loop.is_nested)


def failing_key(error: BaseException) -> str | None:
    """The key whose channel was merging when `error` was raised."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_name == "update" and isinstance(frame.f_locals.get("self"), BaseChannel):
            caller = frame.f_back.f_locals if frame.f_back else {}
            return str(frame.f_locals["self"].key or caller.get("chan", "")) or None
    return None


def spy_on_reducer(
    channel: BinaryOperatorAggregate[Any], spy: Callable[[Any, Any, Callable[[], Any]], Any]
) -> Callable[[], None]:
    """Route each reducer call through `spy(old, new, call)`, until the returned function is called."""
    operator, indexed = channel.operator, channel._indexed_reducer

    def indexed_spy(old: Any, new: Any, cache: Any) -> Any:
        # add_messages has a fast form that also returns an index of ids.
        outcome: list[Any] = []

        def call() -> Any:
            outcome.extend(indexed(old, new, cache))
            return outcome[0]

        spy(old, new, call)
        return outcome

    def restore() -> None:
        channel.operator, channel._indexed_reducer = operator, indexed

    if indexed is None:
        channel.operator = lambda old, new: spy(old, new, lambda: operator(old, new))
    else:
        channel._indexed_reducer = indexed_spy
    return restore


def refused_key(error: BaseException) -> str | None:
    """The key whose reducer `StateGraph` would not take."""
    frames = {frame.f_code.co_name: frame for frame, _ in traceback.walk_tb(error.__traceback__)}
    if {"_is_field_binop", "_get_channel"} <= frames.keys():
        return str(frames["_get_channel"].f_locals["name"])
    if "_add_schema" in frames and "already exists with a different type" in str(error):
        return str(frames["_add_schema"].f_locals["key"])
    return None

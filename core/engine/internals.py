"""Every private part of LangGraph and langchain-core that the recorder touches.

The public streams show no reducer calls, report tasks in finishing order and hand out live objects,
so the recorder wraps these instead. Each wrapper calls the original once and returns its result.
"""

import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType
from typing import TYPE_CHECKING, Any

from langchain_core.language_models import BaseChatModel
from langchain_core.runnables.config import var_child_runnable_config
from langgraph._internal import _constants as names
from langgraph.channels import BaseChannel, BinaryOperatorAggregate
from langgraph.channels.binop import _get_overwrite
from langgraph.errors import GraphRecursionError
from langgraph.graph import StateGraph
from langgraph.pregel import Pregel, _algo, _loop, main
from langgraph.pregel._write import ChannelWrite, ChannelWriteTupleEntry
from langgraph.types import Command, Send

if TYPE_CHECKING:
    from .recorder import Recorder

_recorder: "Recorder | None" = None
# The loop whose next apply_writes is the real merge, and whether that is a super-step.
_merging: ContextVar[tuple[Any, bool] | None] = ContextVar("merging", default=None)


@contextmanager
def recording(recorder: "Recorder | None") -> Iterator[None]:
    """Send what LangGraph does to `recorder`; with None, to nobody."""
    global _recorder
    outer, _recorder = _recorder, recorder
    try:
        yield
    finally:
        _recorder = outer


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
    return any(channel == names.ERROR for channel, _ in task.writes)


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


def _wrap(owner: Any, name: str) -> Callable[[Callable[..., Any]], None]:
    """Replace `owner.name` with `wrapper(recorder, original, ...)` for as long as a recorder is active."""

    def install(wrapper: Callable[..., Any]) -> None:
        original = getattr(owner, name)

        def wrapped(*args: Any, **kwargs: Any) -> Any:
            if _recorder is None:
                return original(*args, **kwargs)
            return wrapper(_recorder, original, *args, **kwargs)

        is_static = isinstance(vars(owner).get(name), staticmethod)
        setattr(owner, name, staticmethod(wrapped) if is_static else wrapped)

    return install


def _running_graph(frame: FrameType | None) -> Any:
    while frame and not (frame.f_globals is vars(main) and isinstance(frame.f_locals.get("self"), Pregel)):
        frame = frame.f_back
    return frame.f_locals["self"] if frame else None


@_wrap(StateGraph, "compile")
def _compile(recorder: "Recorder", original: Any, *args: Any, **kwargs: Any) -> Any:
    graph = original(*args, **kwargs)
    recorder.graph_compiled(graph)
    return graph


@_wrap(_loop.PregelLoop, "_first")
def _first(recorder: "Recorder", original: Any, loop: Any, **kwargs: Any) -> Any:
    frame = sys._getframe()
    recorder.loop_entered(loop, _running_graph(frame), frame)
    token = _merging.set((loop, False) if isinstance(loop.input, Command) else None)
    try:
        result = original(loop, **kwargs)
    except Exception as error:
        recorder.loop_ended(loop, error)
        raise
    finally:
        _merging.reset(token)
    recorder.loop_started(loop)
    return result


@_wrap(_loop.PregelLoop, "after_tick")
def _after_tick(recorder: "Recorder", original: Any, loop: Any) -> None:
    token = _merging.set((loop, True))
    try:
        original(loop)
    finally:
        _merging.reset(token)


@_wrap(_loop, "apply_writes")
def _merge(
    recorder: "Recorder", original: Any, checkpoint: Any, channels: Any, tasks: Any, *rest: Any
) -> Any:
    merging = _merging.get()
    if merging is None or merging[0].channels is not channels:
        return original(checkpoint, channels, tasks, *rest)
    return recorder.merge(*merging, tasks, lambda: original(checkpoint, channels, tasks, *rest))


@_wrap(main, "apply_writes")
def _update(
    recorder: "Recorder", original: Any, checkpoint: Any, channels: Any, tasks: Any, *rest: Any
) -> Any:
    caller = sys._getframe(2)
    # get_state merges too, only to show pending writes.
    if not caller.f_code.co_name.endswith("perform_superstep"):
        return original(checkpoint, channels, tasks, *rest)
    scope = caller.f_locals
    return recorder.update_state(
        graph=scope["self"],
        config=scope["config"],
        number=scope["step"] + 1,
        channels=channels,
        tasks=tasks,
        frame=caller,
        apply=lambda: original(checkpoint, channels, tasks, *rest),
    )


@_wrap(_loop.PregelLoop, "_suppress_interrupt")
def _exit(recorder: "Recorder", original: Any, loop: Any, kind: Any, error: Any, trace: Any) -> Any:
    # First, since the original merges an interrupted step's writes just to build its output.
    recorder.loop_ended(loop, error)
    return original(loop, kind, error, trace)


@_wrap(GraphRecursionError, "__init__")
def _out_of_steps(recorder: "Recorder", original: Any, error: Exception, *args: Any) -> None:
    # Raised only after the loop has been left.
    original(error, *args)
    recorder.ran_out_of_steps(error)


@_wrap(ChannelWrite, "do_write")
def _do_write(
    recorder: "Recorder", original: Any, config: Any, writes: Any, *args: Any, **kwargs: Any
) -> Any:
    if writes and isinstance(writes[0], ChannelWriteTupleEntry):
        recorder.node_returned(task_id(config), _returned_keys(writes[0].value))
    return original(config, writes, *args, **kwargs)


def _returned_keys(value: Any) -> list[Any]:
    if isinstance(value, Command):
        return [] if value.graph == Command.PARENT else _returned_keys(value.update)
    if isinstance(value, list | tuple):
        return [key for item in value if isinstance(item, Command) for key in _returned_keys(item)]
    return list(value) if isinstance(value, dict) else []


@_wrap(BaseChatModel, "_generate_with_cache")
def _generate(
    recorder: "Recorder", original: Any, model: Any, messages: Any, *args: Any, **kwargs: Any
) -> Any:
    result = original(model, messages, *args, **kwargs)
    recorder.model_called(task_id(var_child_runnable_config.get()), model, messages, result)
    return result


@_wrap(BaseChatModel, "_agenerate_with_cache")
async def _agenerate(
    recorder: "Recorder", original: Any, model: Any, sent: Any, *args: Any, **kw: Any
) -> Any:
    result = await original(model, sent, *args, **kw)
    recorder.model_called(task_id(var_child_runnable_config.get()), model, sent, result)
    return result

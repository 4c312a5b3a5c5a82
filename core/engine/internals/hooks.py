"""Wrappers that tell the recorder what happens. Each calls the original once and returns its result."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType, SimpleNamespace
from typing import TYPE_CHECKING, Any

from langchain_core.language_models import BaseChatModel
from langchain_core.runnables.config import var_child_runnable_config
from langgraph.errors import GraphRecursionError
from langgraph.graph import StateGraph
from langgraph.pregel import Pregel, _algo, _loop, main
from langgraph.pregel._write import ChannelWrite, ChannelWriteTupleEntry
from langgraph.types import Command

from .inspection import refused_key, task_id

if TYPE_CHECKING:
    from ..recorder import Recorder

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


@_wrap(StateGraph, "_add_schema")
def _add_schema(recorder: "Recorder", original: Any, builder: Any, schema: Any, **kwargs: Any) -> None:
    try:
        original(builder, schema, **kwargs)
    except (ValueError, TypeError) as error:
        if key := refused_key(error):
            recorder.reducer_refused(schema, key, error)
        raise


@_wrap(StateGraph, "compile")
def _compile(recorder: "Recorder", original: Any, *args: Any, **kwargs: Any) -> Any:
    graph = original(*args, **kwargs)
    recorder.graph_compiled(graph)
    return graph


@_wrap(_loop.PregelLoop, "_first")
def _first(recorder: "Recorder", original: Any, loop: Any, **kwargs: Any) -> Any:
    frame = sys._getframe()
    recorder.loop_entered(loop, _running_graph(frame), frame)
    # Whatever the input, it merges the update of an earlier Command whose step never completed.
    token = _merging.set((loop, False))
    try:
        result = original(loop, **kwargs)
    except Exception as error:
        with recorder.loop_ending(loop, error):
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
    # These tasks do not carry the ids under which their writers ran.
    ids = scope["run_task_ids"] if tasks is scope.get("run_tasks") else [""] * len(tasks)
    known = [
        SimpleNamespace(id=getattr(t, "id", id), name=t.name, path=t.path, writes=t.writes)
        for t, id in zip(tasks, ids, strict=True)
    ]
    return recorder.update_state(
        graph=scope["self"],
        config=scope["config"],
        number=scope["step"] + 1,
        channels=channels,
        tasks=known,
        frame=caller,
        apply=lambda: original(checkpoint, channels, tasks, *rest),
    )


@_wrap(_algo, "local_read")
def _local_read(
    recorder: "Recorder",
    original: Any,
    pad: Any,
    channels: Any,
    managed: Any,
    task: Any,
    *args: Any,
    **kw: Any,
) -> Any:
    values = original(pad, channels, managed, task, *args, **kw)
    if kw.get("fresh", args[1:2] == (True,)) and isinstance(values, dict):
        recorder.merged_for_router(task.writes, channels, values)
    return values


@_wrap(_loop.SyncPregelLoop, "__exit__")
def _exit(recorder: "Recorder", original: Any, loop: Any, kind: Any, error: Any, trace: Any) -> Any:
    with recorder.loop_ending(loop, error):
        return original(loop, kind, error, trace)


@_wrap(_loop.AsyncPregelLoop, "__aexit__")
async def _aexit(recorder: "Recorder", original: Any, loop: Any, kind: Any, error: Any, trace: Any) -> Any:
    with recorder.loop_ending(loop, error):
        return await original(loop, kind, error, trace)


@_wrap(GraphRecursionError, "__init__")
def _out_of_steps(recorder: "Recorder", original: Any, error: Exception, *args: Any) -> None:
    # Raised only after the loop has been left.
    original(error, *args)
    caller = sys._getframe(2)
    if caller.f_globals is vars(main):
        recorder.ran_out_of_steps(caller.f_locals["loop"], error)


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

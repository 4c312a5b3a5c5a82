"""Turns what LangGraph does into the events that trace/reader.py reads."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from langgraph.errors import GraphInterrupt, ParentCommand
from langgraph.types import Command

from . import internals
from .freezer import Series
from .merges import Fields, StateLog
from .outbox import Outbox
from .places import Places
from .shapes import read_shape, state_keys


@dataclass
class LiveRun:
    number: int
    graph: Any
    log: StateLog
    # The fields of its "run" event, until that is sent.
    opening: Fields | None
    loop: Any = None
    failed_merge: Fields | None = None
    merged_tasks: Any = None
    # The ids of the tasks inside which a graph ran.
    hosts: set[str] = field(default_factory=set)
    # What the last step's Sends carried, before a node could edit it. By its id, which holding it keeps.
    payloads: dict[int, tuple[Any, int]] = field(default_factory=dict)


class Recorder:
    def __init__(self, outbox: Outbox, places: Places) -> None:
        self.graphs: list[Any] = []
        self._outbox = outbox
        self._freezer = outbox.freezer
        self._places = places
        self._numbers = itertools.count()
        self._live: dict[int, LiveRun] = {}
        self._returned: dict[str | None, list[Any]] = {}
        self._model_calls: dict[str | None, list[Fields]] = {}
        self._prompts = Series(self._freezer)
        self._shapes: dict[int, int] = {}

    def script_ended(self) -> None:
        """Called once the user's code has run, whether or not it raised."""

    def reducer_refused(self, schema: Any, key: str, error: Exception) -> None:
        """Called when `StateGraph` raises over one key of a state class."""

    def merged_for_router(self, writes: Any, channels: Any, values: dict[str, Any]) -> None:
        """Called when a task's writes have been merged on trial, to show its router the state."""

    def graph_compiled(self, graph: Any) -> int:
        """The graph's place among the shapes sent."""
        # `with_config` copies a graph but shares its nodes.
        identity = id(next(iter(graph.nodes.values()), graph))
        with self._outbox.lock:
            if identity not in self._shapes:
                self._shapes[identity] = len(self.graphs)
                self.graphs.append(graph)
                self._outbox.send("shape", **self._shape(graph))
            return self._shapes[identity]

    def loop_entered(self, loop: Any, graph: Any, frame: FrameType) -> None:
        if isinstance(loop.input, Command) and loop.input.resume is not None:
            kind = "resume"
        else:
            kind = "continue" if loop.input is None or isinstance(loop.input, Command) else "input"
        with self._outbox.lock:
            run = self._new_run(graph, kind, loop.config if loop.checkpointer else {}, loop.channels, frame)
            assert run.opening is not None
            run.opening["parent"] = self._owner(internals.task_id(loop.config))
            run.loop = loop
            self._live[id(loop)] = run

    def loop_started(self, loop: Any) -> None:
        run = self._live[id(loop)]
        if run.opening and run.opening["kind"] == "continue" and internals.starts_from_earlier_step(loop):
            run.opening["kind"] = "fork"
        self._announce(run)

    def merge(self, loop: Any, superstep: bool, tasks: Iterable[Any], apply: Callable[[], Any]) -> Any:
        run = self._live[id(loop)]
        tasks = internals.in_merge_order(tasks)
        if not superstep and not any(key in run.log.channels for task in tasks for key, _ in task.writes):
            outcome = apply()
            if run.opening:  # new input discards waiting tasks, which clears what lasts for one step
                run.opening["start"] = run.log.start()
            return outcome
        run.merged_tasks = getattr(loop, "tasks", None)
        return self._merge(run, {"number": loop.step, "superstep": superstep}, tasks, apply)

    def update_state(
        self,
        *,
        graph: Any,
        config: Any,
        number: int,
        channels: Any,
        tasks: Iterable[Any],
        frame: FrameType,
        apply: Callable[[], Any],
    ) -> Any:
        with self._outbox.lock:
            run = self._new_run(graph, "update", config, channels, frame)
        try:
            outcome = self._merge(run, {"number": number}, internals.in_merge_order(tasks), apply)
        except Exception as error:
            self._end(run, "failed", error, run.failed_merge)
            raise
        self._end(run, "done")
        return outcome

    @contextmanager
    def loop_ending(self, loop: Any, error: BaseException | None) -> Iterator[None]:
        """Surrounds the loop's exit, which can still fail: it waits for checkpoints to be saved."""
        run = self._live.get(id(loop))
        # First, since the exit merges an interrupted step's writes just to build its output.
        unfinished = None
        if run and error is not None:
            unfinished = run.failed_merge or self._unfinished(run, error)
        try:
            yield
        except Exception as late:
            error = late
            raise
        finally:
            if run and (error is not None or loop.status != "out_of_steps"):
                self._close(run, error, unfinished)

    def ran_out_of_steps(self, loop: Any, error: Exception) -> None:
        if run := self._live.get(id(loop)):
            self._close(run, error, None)

    def _close(self, run: LiveRun, error: BaseException | None, unfinished: Fields | None) -> None:
        with self._outbox.lock:
            del self._live[id(run.loop)]
        if isinstance(error, GraphInterrupt):
            self._end(run, "interrupted", None, unfinished)
        elif isinstance(error, ParentCommand):
            self._end(run, "parent", None, unfinished)
        elif isinstance(error, Exception):
            self._end(run, "failed", error, unfinished)
        elif error is None and run.loop.status == "done":
            self._end(run, "done")
        else:  # the caller left a stream, or the script is exiting
            self._end(run, "stopped", None, unfinished)

    def node_returned(self, task: str | None, keys: list[Any]) -> None:
        self._returned[task] = keys

    def model_called(self, task: str | None, model: Any, messages: list[Any], result: Any) -> None:
        with self._outbox.lock:
            call = {
                "sent": self._prompts.freeze(messages),
                "reply": self._freezer.freeze(result.generations[0].message),
                "stand_in": model._llm_type == "stand-in",
            }
            self._model_calls.setdefault(task, []).append(call)

    def _shape(self, graph: Any) -> Fields:
        return read_shape(graph, self._places)

    def _new_run(self, graph: Any, kind: str, config: Any, channels: Any, frame: FrameType) -> LiveRun:
        log = StateLog(self._freezer, state_keys(graph), channels)
        thread = config.get("configurable", {}).get("thread_id")
        opening = {
            "shape": self.graph_compiled(graph),
            "parent": None,
            "kind": kind,
            "thread": None if thread is None else str(thread),
            "place": self._places.of_caller(frame),
            "start": log.start(),
        }
        return LiveRun(next(self._numbers), graph, log, opening)

    def _owner(self, task: str | None) -> tuple[int, str] | None:
        """The run and task inside which a graph was invoked."""
        for run in self._live.values():
            if task and task in getattr(run.loop, "tasks", ()):
                run.hosts.add(task)
                return run.number, task
        return None

    def _announce(self, run: LiveRun) -> None:
        if run.opening:
            opening, run.opening = run.opening, None
            self._outbox.send("run", number=run.number, **opening)

    def _merge(self, run: LiveRun, step: Fields, tasks: list[Any], apply: Callable[[], Any]) -> Any:
        self._announce(run)
        step["tasks"] = [self._task(task, run) for task in tasks]
        run.failed_merge = step
        outcome = run.log.merge(tasks, step, apply)
        run.failed_merge = None
        sent = [payload for task in tasks for payload in internals.payloads(task)]
        run.payloads = {id(payload): (payload, self._freezer.freeze(payload)) for payload in sent}
        self._outbox.send("step", run=run.number, step=step)
        return outcome

    def _task(self, task: Any, run: LiveRun) -> Fields:
        task_id = getattr(task, "id", "")
        fields = {"node": task.name, "id": task_id, "goto": internals.targets(task)}
        if internals.was_sent(task):
            sent = run.payloads.get(id(task.input))
            fields["payload"] = sent[1] if sent else self._freezer.freeze(task.input)
        if internals.has_failed(task):
            fields["failed"] = True
        elif (returned := self._returned.pop(task_id, None)) and "__root__" not in run.log.channels:
            written = {key for key, _ in task.writes}
            if unknown := [str(key) for key in returned if key not in written]:
                fields["unknown_keys"] = unknown
        if calls := self._model_calls.pop(task_id, None):
            fields["model_calls"] = calls
        return fields

    def _unfinished(self, run: LiveRun, error: BaseException) -> Fields | None:
        current = getattr(run.loop, "tasks", None)
        if not current or current is run.merged_tasks:
            return None
        tasks = internals.in_merge_order(current.values())
        if not isinstance(error, Exception) and not any(t.writes or t.id in run.hosts for t in tasks):
            return None  # left before the step began
        described = [self._task(task, run) for task in tasks]
        waiting = internals.interrupts(run.loop)
        for fields in described:
            fields["interrupts"] = [self._freezer.freeze(value) for value in waiting.get(fields["id"], [])]
        return {
            "number": run.loop.step,
            "tasks": described,
            "writes": [fields for _, fields in run.log.writes(tasks)],
            "edited": run.log.edits(),
        }

    def _end(
        self, run: LiveRun, ending: str, error: Exception | None = None, unfinished: Fields | None = None
    ) -> None:
        self._announce(run)
        failure = None
        if error is not None:
            key = internals.failing_key(error)
            failure = self._places.failure(error) | {"key": key, "nodes": _blamed(unfinished, key)}
        self._outbox.send("end", run=run.number, ending=ending, error=failure, unfinished=unfinished)


def _blamed(step: Fields | None, key: str | None) -> list[str]:
    """The nodes that raised, else the one whose update the reducer choked on, else the key's writers."""
    if step is None:
        return []
    tasks, writes = step["tasks"], [write for write in step.get("writes", []) if write["key"] == key]
    blamed = (
        [task for task in tasks if task.get("failed")]
        or [tasks[write["task"]] for write in writes if write["how"] == "raised"]
        or [tasks[write["task"]] for write in writes]
    )
    return list(dict.fromkeys(task["node"] for task in blamed))

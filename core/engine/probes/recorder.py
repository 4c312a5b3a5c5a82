"""A recorder that also watches nodes, and tries reducers again after the script."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from langgraph.channels import BinaryOperatorAggregate, LastValue

from .. import internals
from ..merges import Fields, calls_reducer
from ..outbox import Outbox
from ..places import Places
from ..recorder import LiveRun, Recorder
from ..shapes import node_function, state_keys
from . import declarations
from .sampling import Sampler
from .source import Source
from .trials import Sample, Samples, is_unknown_reducer, try_again
from .watcher import Watcher


class ProbingRecorder(Recorder):
    def __init__(self, outbox: Outbox, places: Places) -> None:
        super().__init__(outbox, places)
        self._source = Source(places)
        self._watcher = Watcher(outbox, self._source)
        self._samples = Samples()
        self._kept: list[tuple[int, Fields, Sample]] = []
        self._sampler = Sampler()
        # By the id of a task's writes, which are held so that the id stays theirs.
        self._routed_on: dict[int, tuple[Any, dict[str, int]]] = {}
        self._steps_done: Counter[int] = Counter()

    def reducer_refused(self, schema: Any, key: str, error: Exception) -> None:
        self._outbox.send(
            "refusal",
            key=key,
            reducer=declarations.last_in(declarations.hints(schema).get(key)),
            declaration=self._source.of_key(schema, key),
            message=self._places.failure(error)["message"],
        )

    def merged_for_router(self, writes: Any, channels: Any, values: dict[str, Any]) -> None:
        with self._outbox.lock:
            for key in {key for key, _ in writes} & values.keys():
                if is_unknown_reducer(channels.get(key)) and self._sampler.takes(key):
                    _, seen = self._routed_on.setdefault(id(writes), (writes, {}))
                    seen[key] = self._freezer.freeze(values[key])

    def script_ended(self) -> None:
        with internals.recording(None):
            defaults = self._send_defaults()
            for shape, where, sample in self._kept:
                # The user's own __deepcopy__ or reducer may do anything.
                with suppress(Exception, SystemExit):
                    default = defaults.get((shape, where["key"]), internals.UNSET)
                    self._outbox.send("trials", **where, **try_again(sample, default, self._freezer))

    def _send_defaults(self) -> dict[tuple[int, str], Any]:
        defaults = {}
        for shape, graph in enumerate(self.graphs):
            for position, key in enumerate(state_keys(graph) if hasattr(graph, "builder") else ()):
                if isinstance(graph.channels[key], BinaryOperatorAggregate):
                    with suppress(Exception, SystemExit):
                        default = declarations.default_of(_schema_of(graph.builder, key), key)
                        if default is not internals.UNSET:
                            defaults[shape, key] = default
                            value = self._freezer.freeze(default)
                            self._outbox.send("default", shape=shape, key=position, value=value)
        return defaults

    def _shape(self, graph: Any) -> Fields:
        shape = super()._shape(graph)
        builder = getattr(graph, "builder", None)
        if builder is None:
            return shape
        self._watcher.watch(builder)
        hints = {schema: declarations.hints(schema) for schema in builder.schemas}
        for key in shape["keys"]:
            name = key["name"]
            schema = _schema_of(builder, name)
            key["declaration"] = self._source.of_key(schema, name)
            if type(graph.channels[name]) is LastValue:
                key["declaration"] |= declarations.hidden_reducer(hints[schema].get(name))
        for node in shape["nodes"]:
            if found := self._source.of_function(node_function(builder.nodes[node["name"]].runnable)):
                file, syntax = found
                node["sites"] = [
                    {"key": one.key, "place": self._source.place(file, one.value), "form": syntax.form(one)}
                    for one in syntax.writes()
                ]
        return shape

    def _task(self, task: Any, run: LiveRun) -> Fields:
        fields = super()._task(task, run)
        if routed_on := self._routed_on.pop(id(task.writes), None):
            fields["routed_on"] = routed_on[1]
        builder = getattr(run.graph, "builder", None)
        return fields | self._watcher.take(fields["id"], task.name, builder) if builder else fields

    def _merge(self, run: LiveRun, step: Fields, tasks: list[Any], apply: Callable[[], Any]) -> Any:
        writes: dict[str, list[tuple[int, Any]]] = {}
        for index, task in enumerate(tasks):
            for key, update in task.writes:
                if key in run.log.channels and calls_reducer(run.log.channels[key]):
                    writes.setdefault(key, []).append((index, update))
        with self._outbox.lock:
            kept = []
            for key, written in writes.items():
                parallel = written[0][0] != written[-1][0]
                updates = [update for _, update in written]
                if sample := self._samples.take(key, run.log.channels[key], updates, parallel):
                    where = {"run": run.number, "step": self._steps_done[run.number], "key": key}
                    kept.append((self.graph_compiled(run.graph), where, sample))
        outcome = super()._merge(run, step, tasks, apply)
        self._kept.extend(kept)
        self._steps_done[run.number] += 1
        return outcome


def _schema_of(builder: Any, key: str) -> Any:
    """The first class to declare a key decides its channel."""
    return next(schema for schema, keys in builder.schemas.items() if key in keys)

"""Watches each node and router at work: what it reads, and what it changes in place."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from .. import internals
from ..merges import Fields
from ..outbox import Outbox
from ..shapes import node_function
from .reads import Reads, WatchedDict, fields_of, is_record, watching_record
from .sampling import Sampler
from .source import Source


class _Call:
    def __init__(self, given: Any, state: Any) -> None:
        self._given, self.state = given, state

    def returned(self, result: Any) -> Any:
        if result is self.state:
            return self._given
        if isinstance(self.state, WatchedDict) and type(result) is dict:
            self.state.reads.whole |= any(value is self.state for value in result.values())
        return result


class Watcher:
    def __init__(self, outbox: Outbox, source: Source) -> None:
        self._outbox, self._source = outbox, source
        self._sampler = Sampler()
        self._schemas: set[type] = set()
        # The fields of a Task, by its id.
        self._seen: dict[str, dict[str, Fields]] = {}

    def watch(self, builder: Any) -> None:
        self._schemas.update(builder.schemas)
        nodes = [("access", node.runnable) for node in builder.nodes.values()]
        routers = [("routing", way.path) for ways in builder.branches.values() for way in ways.values()]
        for role, runnable in nodes + routers:
            if internals.is_plain_function(runnable):
                internals.surround(runnable, partial(self._around, role, node_function(runnable)))

    def take(self, task: str, node: str, builder: Any) -> dict[str, Fields]:
        seen = self._seen.pop(task, {})
        if not all(internals.is_plain_function(way.path) for way in builder.branches.get(node, {}).values()):
            seen.setdefault("routing", {})["whole"] = True
        return seen

    @contextmanager
    def _around(self, role: str, function: Any, task: str | None, given: Any) -> Iterator[_Call]:
        if task is None:
            yield _Call(given, given)
            return
        access = self._seen.setdefault(task, {}).setdefault(role, {})
        if not (isinstance(given, dict) or is_record(given)):
            access["whole"] = True
            yield _Call(given, given)
            return
        before = fields_of(given)
        frozen = self._freeze(before) if self._sampler.takes((role, id(function))) else None
        with self._reading(given) as (state, reads):
            yield _Call(given, state)
        access["reads"] = sorted({*access.get("reads", ()), *reads.keys})
        access["whole"] = access.get("whole", False) or reads.whole
        if frozen is not None:
            changes = self._changes(function, before, frozen, fields_of(given))
            access["changes"] = access.get("changes", []) + changes

    @contextmanager
    def _reading(self, given: Any) -> Iterator[tuple[Any, Reads]]:
        # Any other class may be a library's, which outlives the run.
        if is_record(given) and type(given) in self._schemas:
            with watching_record(given) as reads:
                yield given, reads
        elif type(given) in (dict, WatchedDict) and not self._source.tests_for_dict():
            start = fields_of(given)
            state = WatchedDict(start)
            try:
                yield state, state.reads
            finally:
                # A retry, or another Send with the same payload, must find what this call left.
                end = fields_of(state)
                given.update({k: v for k, v in end.items() if k not in start or start[k] is not v})
                for key in start.keys() - end.keys():
                    given.pop(key, None)
        else:
            unknown = Reads()
            unknown.whole = True
            yield given, unknown

    def _freeze(self, values: dict[Any, Any]) -> dict[str, int]:
        with self._outbox.lock:
            return {k: self._outbox.freezer.freeze(v) for k, v in values.items() if isinstance(k, str)}

    def _changes(
        self, function: Any, before: dict[Any, Any], frozen: dict[str, int], after: dict[Any, Any]
    ) -> list[Fields]:
        changes = []
        for key, ref in self._freeze(after).items():
            if ref != frozen.get(key):
                assigned = key not in before or before[key] is not after[key]
                change: Fields = {"key": key, "before": frozen.get(key), "after": ref, "assigned": assigned}
                found = self._source.of_function(function)
                if found and (edits := found[1].edits(key)):
                    change["place"] = self._source.place(found[0], edits[0])
                changes.append(change)
        return changes

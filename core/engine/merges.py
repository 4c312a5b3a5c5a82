"""Records one run's state and what each real merge does to it."""

import operator
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from langgraph.channels import AnyValue, BinaryOperatorAggregate, EphemeralValue, LastValue, UntrackedValue

from . import internals
from .freezer import Freezer, Series

Fields = dict[str, Any]
# By method, since a subclass with its own `update` may do anything.
_REPLACING = (LastValue.update, AnyValue.update, EphemeralValue.update, UntrackedValue.update)


def calls_reducer(channel: Any) -> bool:
    """Whether the channel hands each update to its reducer, and holds just what that returns."""
    return type(channel).update is BinaryOperatorAggregate.update and (
        type(channel).get is BinaryOperatorAggregate.get
    )


def is_one_of(reducer: Any, known: Iterable[Any]) -> bool:
    """Not `in`, which would ask a callable object's own `__eq__`."""
    return any(reducer is each for each in known)


class StateLog:
    def __init__(self, freezer: Freezer, keys: list[str], channels: Mapping[str, Any]) -> None:
        self.channels = {key: channels[key] for key in keys}
        self._values = {key: Series(freezer) for key in keys}
        self._updates = {key: Series(freezer) for key in keys}
        self.refs: dict[str, int | None] = {}

    def start(self) -> dict[str, int]:
        """Takes the state as it stands for the one that the run starts from."""
        self.refs = {key: self._freeze(key) for key in self.channels}
        return {key: ref for key, ref in self.refs.items() if ref is not None}

    def _freeze(self, key: str) -> int | None:
        channel = self.channels[key]
        return self._values[key].freeze(channel.get()) if channel.is_available() else None

    def _replaces(self, key: str) -> bool:
        return type(self.channels[key]).update in _REPLACING

    def edits(self) -> dict[str, int]:
        """Keys that no longer hold what was last recorded, though nothing was merged."""
        now = {key: self._freeze(key) for key in self.channels}
        return {key: ref for key, ref in now.items() if ref != self.refs[key] and ref is not None}

    def writes(self, tasks: list[Any]) -> list[tuple[Any, Fields]]:
        """Each live update to a state key, with the fields of its Write before any merge."""
        return [
            (
                update,
                {"task": index, "key": key, "update": self._updates[key].freeze(update), "how": "unmerged"},
            )
            for index, task in enumerate(tasks)
            for key, update in task.writes
            if key in self.channels
        ]

    def merge(self, tasks: list[Any], step: Fields, apply: Callable[[], Any]) -> Any:
        """Run LangGraph's own merge, filling in `step` even if it raises."""
        step["edited"] = self.edits()
        held = self.refs | step["edited"]
        writes = self.writes(tasks)
        step["writes"] = [fields for _, fields in writes]
        by_key: dict[str, list[tuple[Any, Fields]]] = {}
        for write in writes:
            by_key.setdefault(write[1]["key"], []).append(write)

        spies = {
            key: _ReducerSpy(self.channels[key], self._values[key], held[key], key_writes)
            for key, key_writes in by_key.items()
            if calls_reducer(self.channels[key])
        }
        try:
            outcome = apply()
        finally:
            for spy in spies.values():
                spy.finish()

        # A user's reducer may have edited an object that another key shares.
        harmless = all(spies[key].harmless if key in spies else self._replaces(key) for key in by_key)
        now = {}
        for key, channel in self.channels.items():
            if harmless and key in spies and spies[key].last_result is channel.get():
                now[key] = spies[key].held
            elif harmless and key not in by_key and type(channel) in (LastValue, BinaryOperatorAggregate):
                now[key] = held[key]
            else:
                now[key] = self._freeze(key)
        for key, key_writes in by_key.items():
            if key in spies:
                spies[key].settle(now[key])
            elif self._replaces(key):
                old = held[key]
                for _, fields in key_writes:
                    fields.update(how="replaced", old=old, result=fields["update"])
                    old = fields["update"]
                fields["result"] = now[key]
            else:
                for _, fields in key_writes:
                    fields.update(how="channel", old=held[key], result=now[key])
        step["changed"] = {key: ref for key, ref in now.items() if ref != self.refs[key]}
        self.refs = now
        return outcome


class _ReducerSpy:
    """Pairs each reducer call that LangGraph makes with the write that caused it."""

    def __init__(
        self, channel: Any, series: Series, held: int | None, writes: list[tuple[Any, Fields]]
    ) -> None:
        self.held = held
        self.last_result: Any = self
        self.harmless = is_one_of(channel.operator, (operator.add, operator.or_))
        self._adds = channel.operator is operator.add
        self._series = series
        self._writes = writes
        if not channel.is_available():
            self.held = writes[0][1]["update"]
            writes[0][1].update(how="stored", result=self.held)
            self._writes = writes[1:]
        self._waiting = iter(self._writes)
        self.finish = internals.spy_on_reducer(channel, self._called)

    def _called(self, old: Any, new: Any, call: Callable[[], Any]) -> Any:
        fields = next((fields for update, fields in self._waiting if update is new), {})
        fields.update(how="raised", old=self.held)
        self.last_result = call()
        extended = self._adds and type(old) is list and type(new) is list
        self.held = self._series.freeze(self.last_result, items_untouched=self.harmless, extended=extended)
        fields.update(how="reduced", result=self.held)
        return self.last_result

    def settle(self, result: int | None) -> None:
        """Account for the writes that reached no reducer in a merge that completed."""
        for update, fields in self._waiting:
            if internals.is_overwrite(update):
                fields.update(how="overwrite", old=self.held, result=result)
            else:
                fields.update(how="dropped", old=result, result=result)

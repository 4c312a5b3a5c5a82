"""Records one run's state and what each real merge does to it."""

import operator
from collections.abc import Callable, Mapping
from typing import Any

from langgraph.channels import AnyValue, BinaryOperatorAggregate, EphemeralValue, LastValue, UntrackedValue

from . import internals
from .freezer import Freezer, Series

Fields = dict[str, Any]
_REPLACING = (LastValue, AnyValue, EphemeralValue, UntrackedValue)


class StateLog:
    def __init__(self, freezer: Freezer, keys: list[str], channels: Mapping[str, Any]) -> None:
        self.channels = {key: channels[key] for key in keys}
        self._values = {key: Series(freezer) for key in keys}
        self._updates = {key: Series(freezer) for key in keys}
        self.refs: dict[str, int | None] = {key: self._freeze(key) for key in keys}

    def _freeze(self, key: str) -> int | None:
        channel = self.channels[key]
        return self._values[key].freeze(channel.get()) if channel.is_available() else None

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
            if isinstance(self.channels[key], BinaryOperatorAggregate)
        }
        try:
            outcome = apply()
        finally:
            for spy in spies.values():
                spy.finish()

        # A user's reducer may have edited an object that another key shares.
        harmless = all(spy.harmless for spy in spies.values())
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
                continue
            how = "replaced" if isinstance(self.channels[key], _REPLACING) else "channel"
            for _, fields in key_writes:
                fields.update(how=how, old=held[key], result=now[key])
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
        self.harmless = channel.operator in (operator.add, operator.or_)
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
        self.held = self._series.freeze(self.last_result, items_untouched=self.harmless)
        fields.update(how="reduced", result=self.held)
        return self.last_result

    def settle(self, result: int | None) -> None:
        """Account for the writes that reached no reducer in a merge that completed."""
        for update, fields in self._waiting:
            if internals.is_overwrite(update):
                fields.update(how="overwrite", old=self.held, result=result)
            else:
                fields.update(how="dropped", old=result, result=result)

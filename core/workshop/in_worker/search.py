"""Looks for the simplest values on which a reducer shows a behaviour. LangGraph's own channel merges them.

Each use of a sample builds it anew, so no call sees what another did to its arguments.
"""

import json
import re
from collections.abc import Callable, ItemsView, Iterable, KeysView, Sized, ValuesView
from contextlib import suppress
from itertools import combinations, product
from typing import Any

from langchain_core.messages import BaseMessage
from langgraph.channels import LastValue
from langgraph.graph import StateGraph
from langgraph.types import Overwrite

Case = tuple[int, ...]
# What a counter-example showed, or None if the case was not one.
Evidence = dict[str, Any] | None

_UNSET: Any = LastValue(object).checkpoint()
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def plain(value: Any) -> Any:
    """A copy to compare, without what differs between equal runs: generated ids, addresses and NaN."""
    if isinstance(value, str):
        return None if _UUID.fullmatch(value[-36:]) else value
    if value is None or isinstance(value, int | float | complex | bytes | range):
        return value if value == value else "nan"
    if isinstance(value, list | ValuesView | ItemsView):
        return [plain(item) for item in value]
    if isinstance(value, tuple):
        return tuple(plain(item) for item in value)
    if isinstance(value, set | frozenset | KeysView):
        return frozenset(plain(item) for item in value)
    if isinstance(value, dict):
        return {plain(key): plain(item) for key, item in value.items()}
    return plain(vars(value)) if isinstance(value, BaseMessage) else type(value).__name__


def size(value: Any) -> int:
    """In items and characters. A number counts as one until it outgrows a machine word."""
    if isinstance(value, str | bytes):
        return 1 + len(value)
    if isinstance(value, BaseMessage):
        return size(value.content)
    if isinstance(value, dict):
        return 1 + sum(size(key) + size(item) for key, item in value.items())
    if isinstance(value, list | tuple | set | frozenset):
        return 1 + sum(map(size, value))
    return 1 + (value.bit_length() // 64 if isinstance(value, int) else 0)


class Subject:
    def __init__(self, state: str, samples: list[Callable[[], Any]]) -> None:
        self._state, self._samples = compile(state, "state.py", "exec"), samples
        self._declared = self._declare()

    def _declare(self) -> Any:
        names: dict[str, Any] = {"__name__": "__main__"}
        exec(self._state, names)
        (channel,) = StateGraph(names["State"]).channels.values()
        return channel

    def after(self, case: Case, *, afresh: bool = False) -> Any:
        """The channel after these samples, one a step. `afresh` also resets the reducer's own globals."""
        channel = (self._declare() if afresh else self._declared).from_checkpoint(_UNSET)
        for index in case:
            channel.update([self._samples[index]()])
        return channel

    def _differ(self, *cases: Case) -> Evidence:
        for afresh in (False, True):
            one, other = (plain(self.after(case, afresh=afresh).get()) for case in cases)
            if one == other:
                return None
        return {}

    def order(self, start: int, first: int, second: int) -> Evidence:
        return self._differ((start, first, second), (start, second, first))

    def repeat(self, start: int, update: int) -> Evidence:
        return self._differ((start, update), (start, update, update))

    def mutation(self, start: int, update: int) -> Evidence:
        channel = self.after((start,))
        arguments = {"old": channel.get(), "new": self._samples[update]()}
        before = plain(arguments)
        channel.update([arguments["new"]])
        changed = [name for name, value in arguments.items() if plain(value) != before[name]]
        return {"changed": changed} if changed else None

    def none(self, start: int) -> Evidence:
        channel = self.after((start,))
        try:
            channel.update([None])
        except Exception:
            return {}
        return None

    def growth(self, nth: Callable[[int], Any], updates: int, most_parts: int) -> Evidence:
        """Growing: each of the last two quarters of the updates sets a new record for size."""
        channel, sizes, lengths = self.after(()), [], []
        too_large = most_parts + updates * size(nth(1))
        for number in range(1, updates + 1):
            channel.update([nth(number)])
            value = channel.get()
            sizes.append(size(value))
            lengths.append(len(value) if isinstance(value, Sized) else 0)
            if sizes[-1] > too_large:
                break
        else:
            if not max(sizes[: updates // 2]) < max(sizes[: updates * 3 // 4]) < max(sizes):
                return None
        return {"lengths": {number: lengths[number - 1] for number in (len(sizes) // 2 or 1, len(sizes))}}


def _report(cases: Iterable[Case], attempt: Callable[..., Evidence]) -> None:
    tries, simplest = 0, None
    for case in cases:
        try:
            evidence = attempt(*case)
        except Exception:  # says nothing either way, so it is not a try
            continue
        tries, simplest = tries + 1, simplest or case
        if evidence is not None:
            print(json.dumps({"tries": tries, "found": True, "case": case, **evidence}))
            return
    print(json.dumps({"tries": tries, "found": False, "case": simplest or ()}))


def _usable(samples: list[Callable[[], Any]], largest: int) -> list[int]:
    """None has a test of its own, and an Overwrite never reaches the reducer."""
    usable = []
    for index, sample in enumerate(samples):
        with suppress(Exception):
            if not isinstance(sample(), Overwrite | None) and size(sample()) <= largest:
                usable.append(index)
    return usable


def main(state: str, values: str, weights: list[int], largest: int, updates: int, most_parts: int) -> None:
    """Prints a line for each of order, repeat, mutation, None and growth."""
    names: dict[str, Any] = {}
    exec(values, names)
    samples = names["samples"]
    subject, usable = Subject(state, samples), _usable(samples, largest)
    streams = [lambda _, sample=sample: sample() for sample in samples] + names["streams"]

    def simplest_first(cases: Iterable[Case]) -> list[Case]:
        return sorted(cases, key=lambda case: sum(weights[index] for index in case))

    pairs = simplest_first(product(usable, usable))
    _report(simplest_first((s, *two) for s in usable for two in combinations(usable, 2)), subject.order)
    _report(pairs, subject.repeat)
    _report(pairs, subject.mutation)
    _report(simplest_first(product(usable)), subject.none)
    _report(
        [*simplest_first(product(usable)), *product(range(len(samples), len(streams)))],
        lambda index: subject.growth(streams[index], updates, most_parts),
    )

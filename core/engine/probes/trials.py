"""Keeps copies of some merges, and has LangGraph do them again once the script has ended."""

import copy
import inspect
import itertools
import operator
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, get_args, get_origin

from langgraph.graph.message import add_messages

from ... import limits
from .. import internals
from ..freezer import Freezer
from ..internals import UNSET
from ..merges import Fields, calls_reducer, is_one_of
from .sampling import Sampler

# Known neither to change their arguments nor to depend on anything else.
_PURE = (operator.add, operator.or_, operator.concat, add_messages)
_REPLAYS = 3
_CONTAINERS = (list, dict, set)


@dataclass
class Sample:
    channel: Any
    held: Any
    updates: list[Any]
    # Objects that the reducer may recognise with `is`, by id. They are never copied.
    sentinels: dict[int, Any]

    def copied(self, memo: dict[int, Any] | None = None) -> tuple[Any, list[Any]]:
        memo = {} if memo is None else memo
        memo.update(self.sentinels)
        return copy.deepcopy((self.held, self.updates), memo)


class Samples:
    def __init__(self) -> None:
        self._sampler = Sampler()
        self._room: int = limits.PROBED_PARTS

    def take(self, key: str, channel: Any, updates: list[Any], parallel: bool) -> Sample | None:
        """None when trying this merge again could tell nothing, or would cost too much."""
        if self._room <= 0 or any(map(internals.is_overwrite, updates)):
            return None
        held = channel.get() if channel.is_available() else UNSET
        if is_one_of(channel.operator, _PURE) and not parallel and held is not UNSET:
            return None
        situation = (key, id(channel.operator), parallel, _is_blank(held), all(map(_is_blank, updates)))
        if not self._sampler.takes(situation):
            return None
        sample = Sample(channel, held, updates, {id(UNSET): UNSET} | _sentinels(channel.operator, updates))
        memo: dict[int, Any] = {}
        try:
            sample.held, sample.updates = sample.copied(memo)
        except Exception:  # such as a lock or an open file
            return None
        self._room -= len(memo) + (len(held) // 10 if type(held) in _CONTAINERS else 0)
        return sample


def is_unknown_reducer(channel: Any) -> bool:
    return channel is not None and calls_reducer(channel) and not is_one_of(channel.operator, _PURE)


def _is_blank(value: Any) -> bool:
    return value is UNSET or (type(value) in (*_CONTAINERS, str, int, float, bool, tuple) and not value)


def _sentinels(reducer: Any, updates: list[Any]) -> dict[int, Any]:
    if not inspect.isfunction(reducer):
        return {}
    known = [reducer.__globals__.get(name) for name in reducer.__code__.co_names]
    with suppress(ValueError):  # a cell that is still empty
        known += [cell.cell_contents for cell in reducer.__closure__ or ()]
    written = {id(update) for update in updates}
    return {id(value): value for value in known if type(value) is object or id(value) in written}


def _orders(count: int) -> Sequence[Sequence[int]]:
    same = list(range(count))
    if count <= 3:
        return list(itertools.permutations(same))[1:]
    return [same[::-1], same[1:] + same[:1], same[-1:] + same[:-1]]


def try_again(sample: Sample, default: Any, freezer: Freezer) -> Fields:
    """The fields of a Trials."""

    def attempt(held: Any, updates: list[Any]) -> int | None:
        try:
            return freezer.freeze(internals.merged(sample.channel, held, updates))
        except Exception:
            return None

    def in_order(order: Sequence[int]) -> int | None:
        held, updates = sample.copied()
        return attempt(held, [updates[position] for position in order])

    fields: Fields = {"replays": []}
    for _ in range(1 if is_one_of(sample.channel.operator, _PURE) else _REPLAYS):
        held, updates = sample.copied()
        if (result := attempt(held, updates)) is None:
            return {}
        fields["replays"].append(result)
        if held is not UNSET and "old_afterwards" not in fields:
            fields["old_afterwards"] = freezer.freeze(held)
    fields["orders"] = [{"writes": list(o), "result": in_order(o)} for o in _orders(len(sample.updates))]

    def first() -> Any:
        return sample.copied()[1][0]

    if sample.held is UNSET:
        # A reducer that takes None expects to see the first write. Otherwise it expects an empty container.
        result = attempt(None, [first()])
        if result is None and (container := _container(sample.channel.ValueType, sample.updates[0])):
            result = attempt(container(), [first()])
        fields["through_reducer"] = result
    elif _is_blank(sample.held):
        fields["from_itself"] = attempt(first(), [first()])
        if default is not UNSET:
            fields["from_default"] = attempt(copy.deepcopy(default), sample.copied()[1])
    return fields


def _container(annotation: Any, update: Any) -> Any:
    if annotation is Any:
        annotation = type(update)
    if (origin := get_origin(annotation) or annotation) in _CONTAINERS:
        return origin
    return next(filter(None, (_container(inner, update) for inner in get_args(annotation)[:2])), None)

"""Turns live values into table entries (see trace/values.py), without changing them.

A value may be edited in place at any time, so having seen an object proves nothing. Each frozen
object keeps a shallow copy of every container inside it: comparing those at C speed says whether
anything changed, and only what did is walked again.
"""

import dataclasses
import datetime
import decimal
import enum
import math
import pathlib
import threading
import uuid
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain, compress, count
from operator import is_not
from types import MemberDescriptorType
from typing import Any

from langchain_core.messages import BaseMessage
from langgraph.types import Overwrite
from pydantic import BaseModel

from .. import limits

_IMMUTABLE = (
    *(bytes, complex, float, range, type, enum.Enum, uuid.UUID, decimal.Decimal, pathlib.PurePath),
    *(datetime.date, datetime.time, datetime.timedelta),
)
_LONGEST_INT_BITS = 10_000  # Python refuses to print much longer ones
_LONGEST_REPR = 2_000


class Watch:
    """Live containers beside their copies."""

    __slots__ = ("copies", "live")

    def __init__(self) -> None:
        self.live: list[Any] = []
        self.copies: list[Any] = []

    def add(self, container: Any) -> Any:
        copy = container.copy()
        self.live.append(container)
        self.copies.append(copy)
        return copy

    def distrust(self) -> None:
        """For a value whose changes cannot be seen: it is frozen afresh every time."""
        self.live.append([True])
        self.copies.append([False])

    def extend(self, other: "Watch") -> None:
        self.live += other.live
        self.copies += other.copies

    def unchanged(self) -> bool:
        if not self.live:
            return True
        try:
            if len(self.live) > limits.EXACT_WATCH:
                return self.live == self.copies
            # Slower than `==`, which takes True for 1, ignores a dict's order and asks the user's `__eq__`.
            return not any(map(is_not, _contents(self.live), _contents(self.copies))) and (
                list(map(len, self.live)) == list(map(len, self.copies))
            )
        except Exception:  # a replaced item's own __eq__, or another thread's edit
            return False


def _contents(containers: list[Any]) -> Iterator[Any]:
    return chain(*containers, *[each.values() for each in containers if type(each) is dict])


class Freezer:
    def __init__(self, user_modules: set[str]) -> None:
        # Parallel nodes share the table of values.
        self.lock = threading.RLock()
        self._user_modules = user_modules
        self._pending: list[Any] = []
        self._count = 0
        self._interned: dict[Any, int] = {}
        self._seen: dict[int, tuple[Any, int, Watch]] = {}
        self._ancestors: set[int] = set()
        self._budget = 0

    def take_entries(self) -> list[Any]:
        entries, self._pending = self._pending, []
        return entries

    def add(self, entry: Any) -> int:
        self._pending.append(entry)
        self._count += 1
        return self._count - 1

    def freeze(self, value: Any, watch: Watch | None = None) -> int:
        """The value's place in the table. `watch` gains what shows whether it still holds."""
        with self.lock:
            if type(value) is str:
                return self._intern(value, value)
            seen = self._seen.get(id(value))
            if seen is None or not seen[2].unchanged():
                own = Watch()
                self._budget = limits.VALUE_SIZE // 4
                seen = (value, self._walk(value, own), own)
                if own.live:
                    self._seen[id(value)] = seen
        if watch is not None:
            watch.extend(seen[2])
        return seen[1]

    def _intern(self, identity: Any, entry: Any) -> int:
        ref = self._interned.get(identity)
        if ref is None:
            ref = self._interned[identity] = self.add(entry)
        return ref

    def _compound(self, kind: str, label: str, refs: list[int]) -> int:
        return self._intern((kind, label, *refs), [kind, label, refs])

    def _walk(self, value: Any, watch: Watch) -> int:
        cls = type(value)
        if cls is str:
            return self._intern(value, value)
        if value is None or cls is bool or (cls is float and math.isfinite(value)):
            return self._intern((cls, repr(value)), value)  # by its text, as 0.0 == -0.0
        if cls is int:
            if value.bit_length() > _LONGEST_INT_BITS:
                return self._compound("opaque", f"<an integer of {value.bit_length():,} bits>", [])
            return self._intern(value, value)
        self._budget -= 1
        if id(value) in self._ancestors:
            return self._compound("opaque", "<itself>", [])
        if len(self._ancestors) >= limits.VALUE_DEPTH or self._budget < 0:
            return self._compound("opaque", "…", [])
        self._ancestors.add(id(value))
        try:
            kind, label, parts = self._open(value, watch)
            if kind == "scalar":
                return self._walk(parts, watch)
            return self._compound(kind, label, [self._walk(part, watch) for part in parts])
        except MemoryError:
            raise
        except Exception:  # the user's own __repr__ or __iter__
            return self._compound("opaque", f"<{cls.__name__}>", [])
        finally:
            self._ancestors.discard(id(value))

    def _open(self, value: Any, watch: Watch) -> tuple[str, str, Any]:
        """The value's kind, label and parts."""
        cls = type(value)
        if cls is dict:
            return "dict", "", flatten(watch.add(value))
        if cls is list:
            return "list", "", watch.add(value)
        if cls is set or cls is frozenset:
            return "set", "", in_order(watch.add(value))
        if isinstance(value, tuple):
            return "tuple", "", value
        if isinstance(value, BaseMessage):
            return "message", value.type, flatten(_message_fields(value, watch))
        if isinstance(value, BaseModel):
            return "object", cls.__name__, flatten(watch.add(value.__dict__) | _extras(value, watch))
        for plain, convert in ((str, str.__str__), (int, int.__int__), (float, float.__float__)):
            if isinstance(value, plain) and cls is not plain:
                return "scalar", "", convert(value)  # type: ignore[arg-type]
        if isinstance(value, _IMMUTABLE):
            return "opaque", repr(value)[:_LONGEST_REPR], ()
        is_record = dataclasses.is_dataclass(value) or cls.__module__ in self._user_modules
        if is_record and not isinstance(value, dict | list | set | deque | Overwrite):
            return "object", cls.__name__, flatten(_attributes(value, watch))
        watch.distrust()
        if isinstance(value, Overwrite):
            return "overwrite", "", [value.value]
        if isinstance(value, dict):
            return "dict", "", flatten(dict(value))
        if isinstance(value, list | deque):
            return "list", "", list(value)
        if isinstance(value, set | frozenset):
            return "set", "", in_order(value)
        has_own_repr = "__repr__" in chain(*map(vars, cls.__mro__[:-1]))
        return "opaque", repr(value)[:_LONGEST_REPR] if has_own_repr else f"<{cls.__name__}>", ()


def _attributes(value: Any, watch: Watch) -> dict[str, Any]:
    fields = {"args": value.args} if isinstance(value, BaseException) else {}
    slots = _slots(value.__class__)
    if fields or slots:
        watch.distrust()
    for slot in slots:
        with suppress(AttributeError):  # never set
            fields[slot.__name__] = slot.__get__(value)
    return fields | watch.add(value.__dict__) if hasattr(value, "__dict__") else fields


@lru_cache(maxsize=256)
def _slots(cls: type) -> list[MemberDescriptorType]:
    owners = [vars(owner) for owner in reversed(cls.__mro__) if "__slots__" in vars(owner)]
    slots = {
        name: found
        for owner in owners
        for name, found in owner.items()
        if isinstance(found, MemberDescriptorType)
    }
    declared = [name for name in getattr(cls, "__dataclass_fields__", ()) if name in slots]
    return [slots[name] for name in dict.fromkeys([*declared, *slots])]


def _extras(model: BaseModel, watch: Watch) -> dict[str, Any]:
    return {} if model.model_extra is None else watch.add(model.model_extra)


def _message_fields(message: BaseMessage, watch: Watch) -> dict[str, Any]:
    fields = {}
    for name, value in watch.add(message.__dict__).items():
        if name in ("content", "id"):
            fields[name] = value
        elif type(value) in (dict, list) and not value:
            watch.add(value)
        elif value is not None and name != "type":
            fields[name] = value
    return fields


def flatten(mapping: dict[Any, Any]) -> list[Any]:
    return list(chain.from_iterable(mapping.items()))


def in_order(items: Any) -> list[Any]:
    """Never by the user's own `__lt__` or `__repr__`, which may count their calls, or raise."""
    if all(map(_is_plain, items)):
        with suppress(TypeError):
            return sorted(items)
    return sorted(items, key=_sort_text)


def _is_plain(item: Any) -> bool:
    return type(item) in (str, int, float) or (type(item) is tuple and all(map(_is_plain, item)))


def _sort_text(item: Any, depth: int = 3) -> str:
    if type(item) in (str, int, float, bool, bytes):
        return f"{type(item).__name__} {item!r}"
    parts = item if isinstance(item, tuple) else getattr(item, "__dict__", {}).values()
    return " ".join([type(item).__name__, *(_sort_text(part, depth - 1) for part in parts if depth)])


class Series:
    """Freezes one key's successive values, each as a change to the one before."""

    def __init__(self, freezer: Freezer) -> None:
        self._freezer = freezer
        self._kind = ""
        self._ref = -1
        self._parts: list[Any] = []
        self._refs: list[int] = []
        self._watch = Watch()
        self._watched_upto = [0]

    def freeze(self, value: Any, *, items_untouched: bool = False, extended: bool = False) -> int:
        """`extended` vouches that the value begins with all the items of the one before."""
        cls = type(value)
        if cls is list:
            kind, parts = "list", value
        elif cls is dict:
            kind, parts = "dict", flatten(value)
        elif cls is set:
            kind, parts = "set", in_order(value)
        else:
            return self._freezer.freeze(value)

        kept = min(len(parts), len(self._parts))
        if not (items_untouched or self._watch.unchanged()):
            kept = 0
        elif not extended:
            kept = next(compress(count(), map(is_not, parts, self._parts)), kept)
        if kind == self._kind and kept == len(parts) == len(self._parts):
            return self._ref

        earlier, watch, added = self._refs[kept:], self._watch, parts[kept:]
        del self._parts[kept:], self._refs[kept:], self._watched_upto[kept + 1 :]
        del watch.live[self._watched_upto[-1] :], watch.copies[self._watched_upto[-1] :]
        self._parts += added
        for part in added:
            self._refs.append(self._freezer.freeze(part, watch))
            self._watched_upto.append(len(watch.live))

        refs = self._refs[kept:]
        if kind == self._kind and refs == earlier:
            return self._ref
        # Equal copies, as a checkpoint gives back, extend the part that is kept.
        equal = next(compress(count(), map(int.__ne__, refs, earlier)), min(len(refs), len(earlier)))
        base = [self._ref, kept + equal] if kept + equal else []
        with self._freezer.lock:
            self._kind, self._ref = kind, self._freezer.add([kind, "", refs[equal:], *base])
        return self._ref

"""Notes which keys a function reads from the state that it is handed."""

import copy
import dataclasses
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from pydantic import BaseModel


class Reads:
    def __init__(self) -> None:
        self.keys: set[str] = set()
        self.whole = False


class WatchedDict(dict[Any, Any]):
    """A dict in all but its exact type. Its copies are plain."""

    __slots__ = ("_spreading", "reads")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.reads = Reads()
        # `{**state}` asks for the keys and then for each value, which is not reading each by name.
        self._spreading: deque[Any] = deque()

    def __getitem__(self, key: Any) -> Any:
        if self._spreading and self._spreading[0] is key:
            self._spreading.popleft()
        elif isinstance(key, str):
            self.reads.keys.add(key)
        return super().__getitem__(key)

    def keys(self) -> Any:
        self.reads.whole = True
        self._spreading = deque(super().keys())
        return super().keys()

    def __reduce_ex__(self, protocol: Any) -> Any:
        return dict, (self.copy(),)

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        return copy.deepcopy(self.copy(), memo)


def _by_name(method: Callable[..., Any]) -> Callable[..., Any]:
    def noting(self: WatchedDict, key: Any, *args: Any) -> Any:
        if isinstance(key, str):
            self.reads.keys.add(key)
        return method(self, key, *args)

    return noting


def _as_whole(method: Callable[..., Any]) -> Callable[..., Any]:
    def noting(self: WatchedDict, *args: Any) -> Any:
        self.reads.whole = True
        return method(self, *args)

    return noting


for _name in ("get", "pop", "setdefault", "__contains__"):
    setattr(WatchedDict, _name, _by_name(getattr(dict, _name)))
for _name in ("items", "values", "copy", "popitem", "__iter__", "__repr__", "__eq__", "__or__", "__ror__"):
    setattr(WatchedDict, _name, _as_whole(getattr(dict, _name)))
WatchedDict.__name__ = WatchedDict.__qualname__ = "dict"

# By the id of a Pydantic or dataclass state. Parallel Send tasks can share one.
_watched: dict[int, list[Reads]] = {}


def is_record(state: Any) -> bool:
    return isinstance(state, BaseModel) or (dataclasses.is_dataclass(state) and not isinstance(state, type))


def fields_of(state: Any) -> dict[Any, Any]:
    """A shallow copy, taken without counting as a read."""
    if isinstance(state, dict):
        return dict(dict.items(state))
    if isinstance(state, BaseModel):
        return dict(object.__getattribute__(state, "__dict__"))
    return {field.name: getattr(state, field.name, None) for field in dataclasses.fields(state)}


def _watch_class(cls: Any) -> None:
    original = cls.__getattribute__
    if hasattr(original, "notes_reads"):
        return

    def noting(state: Any, name: str) -> Any:
        for reads in _watched.get(id(state), ()):
            if name == "__dict__":
                reads.whole = True
            elif not name.startswith("__"):
                reads.keys.add(name)
        return original(state, name)

    noting.notes_reads = True  # type: ignore[attr-defined]
    cls.__getattribute__ = noting


@contextmanager
def watching_record(state: Any) -> Iterator[Reads]:
    _watch_class(type(state))
    reads = Reads()
    watchers = _watched.setdefault(id(state), [])
    watchers.append(reads)
    try:
        yield reads
    finally:
        watchers.remove(reads)
        if not watchers:
            _watched.pop(id(state), None)

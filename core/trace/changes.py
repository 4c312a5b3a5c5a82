"""What became of each item of a list, set, dict or conversation between two values."""

from collections import defaultdict, deque
from collections.abc import Hashable
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from .. import limits
from .values import SEQUENCES, Value

Mark = Literal["added", "replaced", "removed", "kept"]
# Beyond this many pairs, items are matched by equality alone: aligning them is quadratic.
_ALIGNED_PAIRS = 40_000
_ALWAYS_COMPARED = 10


class Item(NamedTuple):
    value: Value
    # In a dict.
    key: Value | None = None


class Edit(NamedTuple):
    """One item's fate, by its positions among the old and the new items."""

    mark: Mark
    old: int | None
    new: int | None


def is_collection(value: Value | None) -> bool:
    return value is not None and (value.kind in SEQUENCES or value.kind == "dict")


def count_items(value: Value | None) -> int:
    if value is None or not is_collection(value):
        return 0
    return value.length // 2 if value.kind == "dict" else value.length


def items_of(value: Value | None, start: int = 0, stop: int | None = None) -> list[Item]:
    if value is None or not is_collection(value):
        return []
    if value.kind != "dict":
        return [Item(part) for part in value.slice(start, stop)]
    parts = value.slice(2 * start, None if stop is None else 2 * stop)
    return [Item(item, key) for key, item in zip(parts[::2], parts[1::2], strict=True)]


def only_appends(old: Value | None, new: Value | None) -> bool:
    return new is not None and (not count_items(old) or (old is not None and new.extends(old)))


def _identity(item: Item) -> Hashable:
    """What makes two items versions of one thing: a dict's key, an id, or else the whole value."""
    if item.key is not None:
        return item.key
    found = item.value.field("id") if item.value.kind in ("message", "dict", "object") else None
    return item.value if found is None or found.data is None else ("id", found)


def compare(old: Value | None, new: Value | None) -> list[Edit]:
    """Every item of both values, in reading order."""
    before, after = items_of(old), items_of(new)
    head, tail, shorter = 0, 0, min(len(before), len(after))
    while head < shorter and before[head] == after[head]:
        head += 1
    while tail < shorter - head and before[-1 - tail] == after[-1 - tail]:
        tail += 1
    matches = _match(
        [_identity(item) for item in before[head : len(before) - tail]],
        [_identity(item) for item in after[head : len(after) - tail]],
    )
    source = {index: index for index in range(head)}
    source |= {head + new_at: head + old_at for new_at, old_at in matches.items()}
    source |= {len(after) - back: len(before) - back for back in range(1, tail + 1)}

    gone = deque(sorted(set(range(len(before))) - set(source.values())))
    edits, reached = [], 0
    for index, item in enumerate(after):
        origin = source.get(index)
        while gone and (gone[0] <= reached or (origin is not None and gone[0] < origin)):
            reached = gone[0] + 1
            edits.append(Edit("removed", gone.popleft(), None))
        if origin is None:
            edits.append(Edit("added", None, index))
        else:
            reached = origin + 1
            edits.append(Edit("kept" if before[origin] == item else "replaced", origin, index))
    return edits + [Edit("removed", index, None) for index in gone]


class Comparer:
    """`compare` for one timeline, whose time it bounds. None: there is no time left for this pair."""

    def __init__(self) -> None:
        self._items_left = int(limits.COMPARED)
        self._last: tuple[Value | None, Value | None, list[Edit] | None] = (None, None, [])

    def __call__(self, old: Value | None, new: Value | None) -> list[Edit] | None:
        # A step with one write asks about the same pair for its origins and for its cell.
        if old is not self._last[0] or new is not self._last[1]:
            size = max(count_items(old), count_items(new))
            affordable = size <= max(self._items_left, _ALWAYS_COMPARED)
            self._items_left -= size * affordable
            self._last = (old, new, compare(old, new) if affordable else None)
        return self._last[2]


def _match(before: list[Hashable], after: list[Hashable]) -> dict[int, int]:
    """For positions in `after`, the position in `before` of the same thing."""
    matches: dict[int, int] = {}
    if len(before) * len(after) <= _ALIGNED_PAIRS:
        for old_at, new_at, size in SequenceMatcher(
            None, before, after, autojunk=False
        ).get_matching_blocks():
            matches.update(zip(range(new_at, new_at + size), range(old_at, old_at + size), strict=True))
    # What is left may only have moved, as under a sorting reducer.
    taken = set(matches.values())
    free: dict[Hashable, deque[int]] = defaultdict(deque)
    for index, identity in enumerate(before):
        if index not in taken:
            free[identity].append(index)
    for index, identity in enumerate(after):
        if index not in matches and free.get(identity):
            matches[index] = free[identity].popleft()
    return matches

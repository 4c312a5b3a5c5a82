"""Follows each item of a key through the merges: who wrote it, and which step removed it."""

from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass

from .changes import Comparer, Item, count_items, items_of, only_appends
from .values import Value


@dataclass(slots=True)
class Origin:
    # None: nobody's write, as for an edit in place or what a thread already held.
    node: str | None
    step: int | None
    removed_by: str | None = None
    removed_in: int | None = None


UNKNOWN = Origin(None, None)


class Origins:
    """One key's items, in order. Appending extends `items`; any other change makes a new list."""

    def __init__(self, compare: Comparer | None = None) -> None:
        self.compare = compare or Comparer()
        self.items: list[Origin] = []
        self._value: Value | None = None

    def advance(self, value: Value | None, node: str | None, step: int | None) -> None:
        old, self._value = self._value, value
        if value is old:
            return
        if only_appends(old, value):
            self.items.extend(Origin(node, step) for _ in range(count_items(value) - len(self.items)))
            return
        edits = self.compare(old, value)
        if edits is None:
            self.items = [UNKNOWN] * count_items(value)
            return
        items = []
        for mark, old_at, _ in edits:
            if old_at is not None and mark == "kept":
                items.append(self.items[old_at])
                continue
            if old_at is not None and step is not None and self.items[old_at] is not UNKNOWN:
                self.items[old_at].removed_by, self.items[old_at].removed_in = node, step
            if mark != "removed":
                items.append(Origin(node, step))
        self.items = items

    def advance_together(self, value: Value | None, updates: Iterable[tuple[str, Value]], step: int) -> None:
        """For a channel that takes all of a step's updates at once. A new item is looked for in those;
        one that the channel made itself goes to the last writer."""
        writers: dict[Item, deque[str]] = defaultdict(deque)
        for node, update in updates:
            for item in (Item(update), *items_of(update)):
                writers[item].append(node)
        earlier = list(self.items)  # held, so that their ids stay theirs
        known = set(map(id, [*earlier, UNKNOWN]))
        self.advance(value, node, step)
        for origin, item in zip(self.items, items_of(value), strict=True):
            if id(origin) not in known and writers[item]:
                origin.node = writers[item].popleft()

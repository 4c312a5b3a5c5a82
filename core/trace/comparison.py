"""Two timelines side by side, aligned step for step."""

from dataclasses import dataclass

from .text import Printer
from .timeline import Row, Timeline
from .values import Value


@dataclass(frozen=True)
class Pair:
    """The rows at one address. A side that has no such step is None."""

    pinned: Row | None
    current: Row | None
    differing_keys: frozenset[str]

    @property
    def row(self) -> Row:
        row = self.current or self.pinned
        assert row is not None
        return row

    @property
    def differs(self) -> bool:
        if self.pinned is None or self.current is None:
            return True
        ran = [(row.step.nodes, row.status) for row in (self.pinned, self.current)]
        return bool(self.differing_keys) or ran[0] != ran[1]


class _Canon:
    """Numbers values by content, across both traces, with generated ids standing as their labels."""

    def __init__(self) -> None:
        self._numbers: dict[object, int] = {}
        self._known: dict[int, int] = {}

    def __call__(self, value: Value | None, printer: Printer) -> int | None:
        if value is None:
            return None
        if id(value) not in self._known:
            known = self._known
            parts = [known[id(part)] if id(part) in known else self(part, printer) for part in value.parts]
            data = printer.label(value.data) if type(value.data) is str else value.data
            content = hash(tuple(parts)) if len(parts) > 100 else tuple(parts)
            known[id(value)] = self._numbers.setdefault(
                (value.kind, type(data), data, content), len(self._numbers)
            )
        return self._known[id(value)]


def align(pinned: Timeline, current: Timeline) -> list[Pair]:
    sides = [{row.address: row for row in timeline.rows} for timeline in (pinned, current)]
    canon, pairs = _Canon(), []
    for address in sorted(
        sides[0] | sides[1], key=lambda address: [int(part) for part in address.split(".")]
    ):
        before, after = sides[0].get(address), sides[1].get(address)
        old, new = (row.step.state if row else {} for row in (before, after))
        keys = [
            k for k in old | new if canon(old.get(k), pinned.printer) != canon(new.get(k), current.printer)
        ]
        pairs.append(Pair(before, after, frozenset(keys if before and after else ())))
    return pairs

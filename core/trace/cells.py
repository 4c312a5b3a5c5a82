"""One key in one step: how it changed, with long collections folded."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, NamedTuple

from .changes import Edit, Item, Mark, count_items, is_collection, items_of, only_appends
from .model import Step
from .origins import Origin, Origins
from .values import Value

# A collection up to this long shows whole. A longer one shows a few items of each run of changes.
_UNFOLDED = 6
_PER_RUN = 3
_MOST_RUNS = 8


class Chip(NamedTuple):
    """An item, or with `item` None, `folded` items that are not shown."""

    mark: Mark
    item: Item | None
    origin: Origin | None
    was: Value | None = None
    folded: int = 0


@dataclass(slots=True)
class Cell:
    old: Value | None
    new: Value | None
    mark: Literal["unset", "unchanged", "added", "replaced", "removed", "changed"]
    chips: list[Chip] = field(default_factory=list)
    counts: dict[Mark, int] = field(default_factory=dict)

    @property
    def summary(self) -> str:
        """As in "2 added, 1 removed"."""
        return ", ".join(f"{count:,} {mark}" for mark, count in self.counts.items()) or self.mark


def build_cell(step: Step, key: str, origins: Origins, *, whole: bool = False) -> Cell:
    """Also moves `origins` on past the step."""
    old, new = step.before.get(key), step.state.get(key)
    origins.advance(old, None, None)
    before = origins.items
    if key in step.edited:
        origins.advance(step.edited[key], None, step.number)
    writes = step.writes_to(key)
    if len(writes) > 1 and writes[0].how == "channel":
        origins.advance_together(new, [(step.tasks[w.task].node, w.update) for w in writes], step.number)
    else:
        for write in writes:
            if write.result is not None:
                origins.advance(write.result, step.tasks[write.task].node, step.number)
    origins.advance(new, None, step.number)

    if old is None or new is None:
        cell = Cell(old, new, "unset" if old is new else "added" if old is None else "removed")
    elif old == new:
        cell = Cell(old, new, "unchanged")
    else:
        cell = Cell(old, new, "changed" if is_collection(new) and new.kind == old.kind else "replaced")
    if new is None or not is_collection(new):
        return cell

    base = None if cell.mark == "replaced" else old
    skipped = 0
    if only_appends(base, new):
        held, total = count_items(base), count_items(new)
        skipped = 0 if whole else max(0, held - _UNFOLDED)
        edits = [Edit("kept" if at < held else "added", at, at) for at in range(skipped, total)]
    elif (compared := origins.compare(base, new)) is not None:
        edits = compared
    else:
        cell.mark, cell.chips = "replaced", [Chip("replaced", None, None, folded=count_items(new))]
        return cell
    cell.counts = dict(Counter(edit.mark for edit in edits if edit.mark != "kept"))
    if cell.mark == "changed" and not cell.counts:
        cell.mark = "replaced"  # the same items in another order

    def origin(edit: Edit) -> Origin:
        return before[edit.old or 0] if edit.new is None else origins.items[edit.new]

    def chip(edit: Edit) -> Chip:
        source, at = (old, edit.old or 0) if edit.new is None else (new, edit.new)
        was = items_of(old, edit.old or 0, (edit.old or 0) + 1)[0].value if edit.mark == "replaced" else None
        return Chip(edit.mark, items_of(source, at, at + 1)[0], origin(edit), was)

    if whole or skipped + len(edits) <= _UNFOLDED:
        cell.chips = [chip(edit) for edit in edits]
        return cell
    runs = [list(run) for _, run in groupby(edits, lambda e: (e.mark, e.mark == "kept" or origin(e).node))]
    for index, run in enumerate(runs[:_MOST_RUNS]):
        mark, earlier = run[0].mark, skipped if index == 0 else 0
        count = len(run) if earlier + len(run) <= _PER_RUN else _PER_RUN - 1
        hidden = earlier + len(run) - count
        fold = [Chip(mark, None, None if mark == "kept" else origin(run[0]), folded=hidden)] if hidden else []
        cell.chips += (
            [*fold, *map(chip, run[-count:])] if mark == "kept" else [*map(chip, run[:count]), *fold]
        )
    rest = Counter(edit.mark for run in runs[_MOST_RUNS:] for edit in run)
    cell.chips += [Chip(mark, None, None, folded=count) for mark, count in rest.items()]
    return cell

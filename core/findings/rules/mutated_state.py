from collections.abc import Iterator
from typing import Any

from ...trace.model import Task
from ...trace.probed import Change
from ...trace.timeline import Row
from ..likeness import alike, is_blank
from ..model import Hit, Rule
from ..scan import Scan, is_from_caller, place_of, who


def _suspects(row: Row) -> Iterator[tuple[Task, Change, bool]]:
    """Each change, with the task that saw it happen and whether that was in its router."""
    step = row.step
    for task in step.tasks:
        for access in filter(None, (task.access, task.routing)):
            for change in access.changes or ():
                yield task, change, access is task.routing
                if task.payload and change.key not in step.edited and not change.assigned:
                    # A payload can hold part of a key under another name.
                    for key in step.edited:
                        yield task, change.model_copy(update=_edit(row, key)), False
    # Last, since these may not even have run: a resumed step keeps the writes of tasks that had finished.
    for task in step.tasks:
        unwatched = task.access is None or task.access.changes is None
        if unwatched and not task.subruns and not is_from_caller(row, task):
            for key in step.edited:
                if task.access is None or task.access.may_have_read(key):
                    yield task, Change.model_construct(assigned=False, **_edit(row, key)), False


def _edit(row: Row, key: str) -> dict[str, Any]:
    return {"key": key, "before": row.step.before.get(key), "after": row.step.edited[key]}


def _hit(scan: Scan, row: Row, task: Task, change: Change, in_router: bool) -> Hit | None:
    key, step = change.key, row.step
    if alike(change.before, change.after) or change.after.kind == "opaque" or key not in row.cells:
        return None
    returned = any(step.tasks[write.task] is task for write in step.writes_to(key))
    actor = f"the conditional edge after {who(row, task)}" if in_router else who(row, task)
    before, after = scan.contrast(change.before, change.after)
    what = f"{actor} changed `{key}` in place, from {before} to {after}."
    if not change.assigned and (key in step.edited or in_router):
        outcome = "No reducer saw that, and a checkpoint may or may not keep it."
    elif (
        (returned and not in_router)
        or task.subruns
        or task.payload
        or (change.before is None and is_blank(change.after))
    ):
        return None  # It worked on its own copy, and passed that on.
    elif row.status != "done":
        return None
    else:
        outcome = "The change was made to a copy of the state, and is lost."
    return Hit(
        row=row,
        key=key,
        node=task.node,
        place=change.place or place_of(row, task, key),
        message=f"{what} {outcome}",
        advice="A conditional edge only chooses the way. Make the change in a node, and return it."
        if in_router
        else "Leave the state as it is, and return the change as an update.",
        variant="router" if in_router else "",
    )


def find(scan: Scan) -> Iterator[Hit]:
    # A router's trial merge runs such a reducer while the step's nodes are still at work.
    by_reducer = {merge.key for merge in scan.merges_that_change_old()}
    found: set[tuple[tuple[str, ...], str]] = set()
    for row in scan.rows:
        blamed: set[str] = set()
        # Parallel tasks all see one task's change. The one whose source makes it comes first.
        for task, change, in_router in sorted(_suspects(row), key=lambda suspect: suspect[1].place is None):
            if change.place is None and (change.key in blamed or change.key in by_reducer):
                continue
            if (row.inside, task.node) in found:
                blamed.add(change.key)
            elif hit := _hit(scan, row, task, change, in_router):
                blamed.add(change.key)
                found.add((row.inside, task.node))
                yield hit


RULE = Rule(
    kind="mutated-state",
    severity="warning",
    description="A node or conditional edge changed the state in place.",
    find=find,
    one_for_each="node",
    explains=("message-not-merged",),
)

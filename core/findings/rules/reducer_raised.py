from collections.abc import Iterator

from ...trace.text import clipped
from ...trace.values import Value
from ..likeness import items
from ..model import Hit, Rule
from ..scan import Merge, Scan
from .parallel_conflict import rivals


def _is_none(value: Value | None) -> bool:
    return value is not None and value.kind == "scalar" and value.data is None


def _advice(merge: Merge, old: Value | None) -> tuple[str, str]:
    """The variant, and what to change."""
    update, error = merge.write.update, merge.row.run.error
    if _is_none(update):
        return (
            "none",
            f"None is a real write. Leave `{merge.key}` out of the update when there is nothing to add.",
        )
    if _is_none(old):
        return (
            "old-none",
            "The key held None. Make the reducer return the merged value, and accept None as `old`.",
        )
    if error and "ID that doesn't exist" in error.message and any(i.data == "remove" for i in items(update)):
        return "absent-id", "Remove only messages that are still in the state, and each one once."
    if old and old.kind == "list" and update.kind in ("tuple", "set"):
        return "other-sequence", "Write a list."
    if old and old.kind == "set" and update.kind in ("list", "tuple"):
        return "not-a-set", "Write a set."
    if old and old.kind == "list" and update.kind != "list":
        return "bare-item", "Put the item in a list, or use a reducer that appends one item."
    return "", "Write the type that the reducer expects, or make the reducer accept this one."


def find(scan: Scan) -> Iterator[Hit]:
    for group in scan.failed_merges():
        error = group[0].row.run.error
        if error is None or rivals(group):
            continue
        # A router's trial merge fails inside its task, before the real merge.
        suspects = [m for m in group if m.write.how == "raised"] or [m for m in group if m.task.failed]
        merge = (suspects or group)[0]
        old = merge.write.old or merge.held
        variant, advice = _advice(merge, old)
        yield merge.hit(
            f"{merge.reducer} could not merge {scan.show(merge.write.update)} from {merge.who} into "
            f"`{merge.key}`, which held {scan.show(old)}. {error.type}: "
            f"{clipped(error.message, 160).rstrip('.')}.",
            advice,
            variant=variant,
            form="empty" if variant == "none" else "",
        )


RULE = Rule(
    kind="reducer-raised",
    severity="error",
    description="A reducer raised on an update, such as a string for a list, `None` or an absent message id.",
    find=find,
)

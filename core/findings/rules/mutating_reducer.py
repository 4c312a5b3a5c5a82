from collections.abc import Iterator

from ..likeness import alike
from ..model import Hit, Rule
from ..scan import Merge, Scan

_ADVICE = "Build and return a new value, such as `old + new`, and leave `old` as it is."


def _applied_twice(merge: Merge) -> bool:
    """A router's trial merge had changed the key already, and the real merge changed it again."""
    edited = merge.row.step.edited.get(merge.key)
    by_node = any(
        change.key == merge.key for change in (merge.task.access and merge.task.access.changes) or ()
    )
    return (
        edited is not None
        and merge.task.routing is not None
        and not by_node
        and not alike(merge.row.step.state.get(merge.key), edited)
    )


def find(scan: Scan) -> Iterator[Hit]:
    mutating = set()
    for merge in scan.merges_that_change_old():
        mutating.add((id(merge.row.run.shape), merge.key))
        yield merge.hit(
            f"{merge.reducer} changes `old` in place when it merges `{merge.key}`. "
            "That did no harm here, but a conditional edge makes LangGraph merge a write twice.",
            _ADVICE,
            severity="note",
            place=merge.reducer_place,
        )
    for merge in scan.merges:
        if (id(merge.row.run.shape), merge.key) in mutating and _applied_twice(merge):
            yield merge.hit(
                f"{merge.reducer} changes `old` in place, "
                f"and the conditional edge after {merge.who} calls it once "
                f"more. So {scan.show(merge.write.update)} counted twice, and `{merge.key}` went from "
                f"{scan.show(merge.held)} to {scan.show(merge.row.step.state.get(merge.key))}.",
                _ADVICE,
                place=merge.reducer_place,
            )


RULE = Rule(
    kind="mutating-reducer",
    severity="warning",
    description="A reducer changes `old`, so a write was applied twice; a note where no harm was done.",
    find=find,
    one_for_each="key",
    explains=("replayed-input", "message-not-merged", "repeated-system-message", "order-dependent"),
)

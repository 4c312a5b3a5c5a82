from collections.abc import Iterator

from ...scenario.names import START
from ...trace.model import Task
from ..model import Hit, Rule
from ..scan import Scan, is_from_caller, nearest_key, place_of, who


def _passed_through(task: Task) -> set[str]:
    """Keys that belong to a subgraph, to a Send's payload or to the router, which does see them."""
    keys = {key.name for inner in task.subruns for key in inner.shape.keys}
    keys |= {str(name.data) for name, _ in (task.payload.pairs if task.payload else ())}
    return keys | set(task.routing.reads if task.routing else ()) | {"__interrupt__"}


def find(scan: Scan) -> Iterator[Hit]:
    for row in scan.rows:
        for task in row.step.tasks:
            # A subgraph is handed its parent's state, and takes the keys that it has.
            if not task.unknown_keys or (task.node == START and row.inside):
                continue
            expected = _passed_through(task)
            for key in (key for key in task.unknown_keys if key not in expected):
                close = nearest_key(key, row)
                is_filtered = close == key
                if is_filtered:
                    why, advice = (
                        "the input schema leaves that key out",
                        f"To pass it in, add `{key}` to the input schema.",
                    )
                else:
                    why = "the state has no such key"
                    advice = (
                        f"Did you mean `{close}`?" if close else f"Add `{key}` to the state, or leave it out."
                    )
                yield Hit(
                    row=row,
                    key=key,
                    node=START if is_from_caller(row, task) else task.node,
                    place=place_of(row, task, key),
                    message=f"{who(row, task)} wrote `{key}`, but {why}. LangGraph dropped the write.",
                    advice=advice,
                    severity="note" if is_filtered else None,
                )


RULE = Rule(
    kind="unknown-key",
    severity="warning",
    description="A write was dropped because the state has no such key.",
    find=find,
)

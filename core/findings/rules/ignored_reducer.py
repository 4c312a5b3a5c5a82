from collections.abc import Iterator

from ...trace.model import KeyShape
from ..likeness import is_blank
from ..model import Hit, Rule
from ..scan import Merge, Scan


def _lost_something(merge: Merge, field: str | None) -> bool:
    old, new = merge.write.old, merge.write.update
    if field is None:
        return not is_blank(old) and old != new
    inner_old, inner_new = old and old.field(field), new.field(field)
    return bool(inner_old and inner_old.length and not (inner_new and inner_new.extends(inner_old)))


def _hit(scan: Scan, key: KeyShape, harmed: Merge | None) -> Hit:
    declared = key.declaration
    name = declared.hidden_reducer
    if declared.hidden_in_field:
        message = (
            f"LangGraph ignores `{name}` on `{declared.hidden_in_field}`, "
            f"which is a field inside `{key.name}`."
        )
        advice = (
            f"Only the state's own keys have reducers. Move the field up, or give `{key.name}` a reducer."
        )
    else:
        written = f" in `{declared.annotation}`" if declared.annotation else ""
        message = f"LangGraph does not see `{name}`{written}, so `{key.name}` has no reducer."
        advice = "Make `Annotated[...]` the outermost part, with the reducer as its last item."
    if harmed:
        message += (
            f" {scan.show(harmed.write.update)} from {harmed.who} replaced {scan.show(harmed.write.old)}."
        )
    return Hit(
        row=harmed.row if harmed else None,
        key=key.name,
        node=harmed.task.node if harmed else None,
        place=declared.place,
        message=message,
        advice=advice,
        variant="nested" if declared.hidden_in_field else "",
    )


def find(scan: Scan) -> Iterator[Hit]:
    for shape in scan.trace.shapes:
        for key in shape.keys:
            if key.declaration.hidden_reducer:
                field = key.declaration.hidden_in_field
                merges = (m for m in scan.merges if m.row.run.shape is shape and m.key == key.name)
                harmed = next((merge for merge in merges if _lost_something(merge, field)), None)
                # The inner class may be a subgraph's state, where its reducers do work.
                serves_elsewhere = any(
                    k.name == field and k.reducer for s in scan.trace.shapes for k in s.keys
                )
                if field is None or (harmed and not serves_elsewhere):
                    yield _hit(scan, key, harmed)


RULE = Rule(
    kind="ignored-reducer",
    severity="warning",
    description="A reducer is declared where LangGraph does not look, so the key has none.",
    find=find,
    one_for_each="key",
    explains=("parallel-conflict", "lost-update", "lost-system-message", "message-not-merged"),
)

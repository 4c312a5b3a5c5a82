from collections.abc import Iterator

from ...trace.changes import is_collection
from ..likeness import is_blank
from ..model import Hit, Rule, Severity
from ..scan import Merge, Scan


def _verdict(merge: Merge) -> Severity | None:
    """An empty update is also how a search says that it found nothing, so intent needs evidence."""
    task, step = merge.task, merge.row.step
    is_container = is_collection(merge.write.update)
    if merge.from_caller:
        alone = all(is_blank(write.update) for write in step.writes)
        if merge.row.run.kind == "update" and alone:
            return "warning"
        return "note" if is_container and not merge.row.inside else None

    forms = {site.form for site in merge.sites}
    read = task.access is not None and merge.key in task.access.reads
    if forms and "empty" not in forms:
        return "note" if "carried" in forms and is_container else None
    if not is_container:
        return None
    if not forms:
        return "note" if read else None
    siblings = [write for write in step.writes if write.task == merge.write.task and write.key != merge.key]
    moved = any(write.update == merge.held or write.update.parts == [merge.held] for write in siblings)
    resets_others = any(
        write.how == "replaced"
        and is_blank(write.update)
        and is_collection(write.update)
        and not is_blank(write.old)
        for write in siblings
    )
    always = forms == {"empty"}
    return "warning" if moved or (always and (read or resets_others)) else "note"


def find(scan: Scan) -> Iterator[Hit]:
    for merge in scan.merges:
        write = merge.write
        if write.how != "reduced" or not is_blank(write.update) or is_blank(merge.held):
            continue
        is_nothing = write.update.kind == "scalar" and write.update.data is None
        if not is_nothing and write.result == write.old and (severity := _verdict(merge)):
            empty = scan.show(write.update)
            yield merge.hit(
                f"{merge.who} wrote {empty} to `{merge.key}`. That clears nothing: "
                f"{merge.reducer} kept {scan.show(write.old)}.",
                f"To clear it, write `Overwrite({empty})`."
                + (" If there was nothing to add, all is well." if severity == "note" else ""),
                severity=severity,
                form="empty",
            )


RULE = Rule(
    kind="empty-does-not-clear",
    severity="warning",
    description="`[]` is written to clear an appending key; a note where it may mean that nothing was found.",
    find=find,
)

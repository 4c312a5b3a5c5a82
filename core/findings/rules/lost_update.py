from collections.abc import Iterator

from ...scenario.names import START
from ...trace.changes import is_collection
from ...trace.model import Step, Task
from ...trace.values import Value
from ..likeness import essence, is_blank, is_number, items
from ..model import Hit, Rule, Severity
from ..scan import Merge, Scan, hands_back_everything


def _reads(task: Task, step: Step, key: str) -> bool:
    """Whether the task's node looked at the key. Copying the state just to return it is not looking."""
    if task.access is None:
        inner = [(t, s) for run in task.subruns for s in run.all_steps for t in s.tasks if t.node != START]
        return not inner or any(_reads(t, s, key) or _routes_on(t, key) for t, s in inner)
    return key in task.access.reads or (task.access.whole and not hands_back_everything(step, task))


def _routes_on(task: Task, key: str) -> bool:
    return task.routing is not None and task.routing.may_have_read(key)


def _keeps_nothing(old: Value, new: Value) -> bool:
    if old.kind != new.kind or is_blank(new):
        return False
    if old.kind == "dict":
        return dict(old.pairs).keys().isdisjoint(dict(new.pairs))
    return set(map(essence, items(old))).isdisjoint(map(essence, items(new)))


def _verdict(lost: Merge, merge: Merge) -> Severity | None:
    """A retry or a poll means to replace its own result. A loop that counts through pages does not."""
    if lost.task.node != merge.task.node:
        return "warning"
    if merge.write.update.kind == "dict":
        return None
    step, routing = lost.row.step, lost.task.routing
    beside = {write.key for write in step.writes if write.task == lost.write.task} - {lost.key}
    steering = beside.union(routing.reads if routing else ())
    only_counts = bool(beside) and all(is_number(step.state.get(key)) for key in steering)
    return "warning" if only_counts else "note"


def find(scan: Scan) -> Iterator[Hit]:
    # For each run, the latest write to each key, while nothing has read it.
    runs: dict[int, dict[str, Merge]] = {}
    for row in scan.rows:
        step, unread = row.step, runs.setdefault(id(row.run), {})
        writers = {write.key: step.tasks[write.task] for write in step.writes}
        for key in list(unread):
            # A router sees its own node's write, not the value before it.
            if any(
                _reads(t, step, key) or (t is not writers.get(key) and _routes_on(t, key)) for t in step.tasks
            ):
                del unread[key]
        for write in step.writes:
            if write.how != "replaced" or row.status != "done":
                continue
            merge = Merge(row, step.tasks[write.task], write)
            if write.update == write.old:
                if _routes_on(merge.task, write.key):
                    unread.pop(write.key, None)
                continue
            lost = unread.pop(write.key, None)
            if (
                lost
                and _keeps_nothing(lost.write.update, write.update)
                and (severity := _verdict(lost, merge))
            ):
                yield merge.hit(
                    f"{lost.who} wrote {scan.show(lost.write.update)} to `{write.key}` in step "
                    f"{lost.row.step.number}. "
                    f"Before anything read it, {merge.who} replaced it with {scan.show(write.update)}.",
                    f"To keep both, give `{write.key}` a reducer."
                    + (" If only the last result matters, all is well." if severity == "note" else ""),
                    severity=severity,
                )
            worth_keeping = (
                is_collection(write.update) and write.update.kind != "tuple" and not is_blank(write.update)
            )
            is_read = merge.from_caller or _routes_on(merge.task, write.key)
            if worth_keeping and not is_read and merge.shape.channel == "LastValue":
                unread[write.key] = merge


RULE = Rule(
    kind="lost-update",
    severity="warning",
    description="A node's list or dict was replaced, before anything read it, "
    "by one that keeps nothing of it.",
    find=find,
    one_for_each="key",
)

from collections.abc import Iterator

from ...scenario.names import START
from ...trace.changes import is_collection
from ...trace.timeline import Row
from ..likeness import alike, is_blank, is_number
from ..model import Hit, Rule
from ..scan import Merge, Scan, lifetime_of


def _life(row: Row, key: str) -> tuple[object, ...]:
    return lifetime_of(row), id(row.run.shape), key


def _made_no_difference(first: Merge) -> bool:
    """Nothing read the key before its first write, which gives the same from either start."""
    step, key = first.row.step, first.key
    trials = step.trials.get(key)
    tasks = [
        task for s in first.row.run.steps if s.number <= step.number for task in s.tasks if task.node != START
    ]
    is_read = any(task.access is None or task.access.may_have_read(key) for task in tasks)
    return not is_read and trials is not None and alike(trials.from_default, step.state.get(key))


def _ignored_defaults(scan: Scan, lives: dict[tuple[object, ...], list[Merge]]) -> Iterator[Hit]:
    for row in scan.rows:
        if row.step.nodes != [START]:
            continue
        for key in row.run.shape.keys:
            default, start = key.declaration.default, row.step.before.get(key.name)
            merges = lives.get(_life(row, key.name))
            if start and is_blank(start) and not is_blank(default) and not (merges and merges[0].from_caller):
                yield Hit(
                    row=row,
                    key=key.name,
                    node=None,
                    place=key.declaration.place,
                    message=f"`{key.name}` started at {scan.show(start)}, "
                    f"not at its default {scan.show(default)}. "
                    "LangGraph ignores the default of a key that has a reducer.",
                    advice="Pass the start value in the input.",
                    variant="default",
                    severity="note" if merges and _made_no_difference(merges[0]) else None,
                )


def _skipped_reducer(scan: Scan, merges: list[Merge]) -> Hit | None:
    first = merges[0]
    update, trials = first.write.update, first.row.step.trials.get(first.key)
    if first.write.how != "stored":
        return None
    stored = f"`{first.key}` starts unset, so {scan.show(update)} from {first.who} was stored as it is"
    expected = trials.through_reducer if trials else None
    if update.kind == "overwrite":
        message = f"{stored}, wrapper and all."
    elif is_blank(update) or is_blank(expected) or alike(expected, update, ordered=False):
        return None
    elif expected and is_collection(update) and update in expected.parts:
        return None  # Starting unset is the cure for a reducer that appends one item.
    else:
        message = f"{stored}. Through {first.reducer} it would be {scan.show(expected)}."
    advice = "Declare the key with a plain type such as `list`, without `None`, so that it starts empty."
    return first.hit(message, advice, variant="skipped", place=first.shape.declaration.place)


def _empty_value_wins(scan: Scan, merges: list[Merge]) -> Hit | None:
    first = merges[0]
    write, trials = first.write, first.row.step.trials.get(first.key)
    start, update = write.old, write.update
    if write.how != "reduced" or start is None or not is_blank(start) or write.result is None:
        return None
    place = first.shape.declaration.place
    advice = "Add `| None` to the key's type. It then starts unset, and the first write is stored as it is."
    began = f"`{first.key}` starts at {scan.show(start)}, which nobody wrote"
    if is_collection(start) and update == start and write.result.parts == [start]:
        message = (
            f"{began}, so {first.reducer} turned {scan.show(update)} from {first.who} into "
            f"{scan.show(write.result)}."
        )
        return first.hit(message, advice, variant="empty", place=place)
    # A reducer that only clamps or filters gives the same result from any start.
    if (
        is_blank(update)
        or trials is None
        or trials.from_itself is None
        or alike(trials.from_itself, write.result)
    ):
        return None
    if not alike(write.result, start):
        if is_number(update) and alike(trials.from_itself, update) and not alike(write.result, update):
            message = f"{began}, so {scan.show(update)} from {first.who} became {scan.show(write.result)}."
            return first.hit(message, advice, variant="empty", place=place, severity="note")
        return None
    if start.kind in ("list", "dict") and sum(not is_blank(merge.write.update) for merge in merges) < 2:
        return None
    lasts = all(alike(merge.write.result, start) and not alike(merge.write.update, start) for merge in merges)
    if start.kind in ("list", "dict") and not lasts:
        return None
    message = f"{began}, and {first.reducer} kept that over {scan.show(update)} from {first.who}."
    return first.hit(message, advice, variant="empty", place=place, severity=None if lasts else "note")


def find(scan: Scan) -> Iterator[Hit]:
    lives: dict[tuple[object, ...], list[Merge]] = {}
    for merge in scan.merges:
        if merge.write.how in ("reduced", "stored", "overwrite"):
            lives.setdefault(_life(merge.row, merge.key), []).append(merge)
    yield from _ignored_defaults(scan, lives)
    for merges in lives.values():
        if hit := _skipped_reducer(scan, merges) or _empty_value_wins(scan, merges):
            yield hit


RULE = Rule(
    kind="surprising-start",
    severity="warning",
    description="A key's empty start value wins, its default is ignored, "
    "or its first write skips the reducer.",
    find=find,
    one_for_each="key",
    explains=("order-dependent",),
)

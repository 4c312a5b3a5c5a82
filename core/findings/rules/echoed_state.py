import math
from collections import Counter
from collections.abc import Iterator

from ...scenario.names import START
from ...trace.text import named
from ...trace.values import Value
from ..likeness import added, is_blank, is_number, items
from ..model import Hit, Rule
from ..scan import Merge, Scan, hands_back_everything


def _contains(update: Value, held: Value) -> bool:
    """Whether the update has all that the key held."""
    if type(held.data) is str and held.kind == "scalar":
        return held.data in str(update.data) if update.kind == "scalar" else False
    if held.kind == "dict":
        return all((part := update.field(str(name.data))) and _covers(part, was) for name, was in held.pairs)
    return (
        bool(items(held))
        and update.length >= held.length
        and not Counter(items(held)) - Counter(items(update))
    )


def _is_selection(update: Value | None, held: Value | None) -> bool:
    """Whether the update has some of the key's items, and nothing else."""
    return bool(items(update)) and Counter(items(update)) < Counter(items(held))


def _covers(part: Value, was: Value) -> bool:
    return part == was or (is_number(part) and is_number(was)) or _contains(part, was)


def _doubles(held: Value, update: Value, old: Value, result: Value) -> bool:
    """Whether the reducer added the held part of the update on top of `old`."""
    if isinstance(old.data, int | float) and isinstance(update.data, int | float):
        is_sum = isinstance(result.data, int | float) and math.isclose(old.data + update.data, result.data)
        return is_sum and is_number(result) and bool(held.data and update.data)
    if held.kind == "scalar":
        was, now, text = str(old.data), str(result.data), str(held.data)
        return (
            type(held.data) is str
            and now.count(text) > was.count(text)
            and len(now) >= len(was) + len(str(update.data))
        )
    if held.kind == "dict":
        entries = [dict(value.pairs) for value in (held, update, old, result)]
        shared = set(entries[0]).intersection(*entries[1:])
        return any(
            _covers(entries[1][k], entries[0][k]) and _doubles(*(e[k] for e in entries)) for k in shared
        )
    new = added(old, result) if held.kind in ("list", "tuple") else []
    return (
        bool(new)
        and len(repeats := Counter(new) & Counter(items(held))) > 0
        and repeats.total() >= min(2, held.length, update.length)
    )


def _through_subgraph(merge: Merge, held: Value) -> bool:
    """Whether a subgraph was given the key's value, built on it and handed it back."""
    for inner in merge.task.subruns:
        writes = [(step.tasks[w.task], w) for step in inner.steps for w in step.writes_to(merge.key)]
        if inner.state.get(merge.key) == merge.write.update:
            given = inner.start.get(merge.key) == held or any(
                t.node == START and w.update == held for t, w in writes
            )
            builds_on = all(
                w.how in ("reduced", "stored")
                or t.node == START
                or (t.access and merge.key in t.access.reads)
                for t, w in writes
                if w.how != "overwrite"
            )
            if given and builds_on and all(w.how != "overwrite" for _, w in writes):
                return True
    return False


def _is_echo(scan: Scan, merge: Merge, held: Value) -> bool:
    """A loop can append an equal item by chance, so there has to be a way that the value got there."""
    task, update, key = merge.task, merge.write.update, merge.key
    if _through_subgraph(merge, held):
        return is_number(held) or _contains(update, held)
    given = [value for _, value in task.payload.pairs] if task.payload else None
    if given is not None and held not in given:
        return False
    hands_back_all = any(site.key is None for site in merge.sites)
    if given is None and task.access and not task.access.may_have_read(key) and not hands_back_all:
        return False
    forms = {site.form for site in merge.sites} - {"empty"}
    if forms == {"carried"}:
        return update == held or not is_number(held) or any(site.key for site in merge.sites)
    if forms == {"fresh"}:
        return False
    if is_number(held):
        return update == held and hands_back_everything(merge.row.step, task)
    if _is_selection(update, held):
        # As from a helper that filters. One equal item, or a node that also brings new ones, can be chance.
        only_selects = all(_is_selection(other.write.update, other.held) for other in scan.like(merge))
        was_read = task.access is not None and key in task.access.reads
        return was_read and len(set(items(update))) > 1 and only_selects and _varies(scan, merge)
    if not _contains(update, held) or (held.kind != "list" and update != held and "carried" not in forms):
        return False
    if held.length <= 1 and update == held and forms == {"computed"}:
        return False
    return _varies(scan, merge)


def _varies(scan: Scan, merge: Merge) -> bool:
    """Not so for a node that writes the same whatever the key holds."""
    update = merge.write.update
    return not any(other.write.update == update and other.held != merge.held for other in scan.like(merge))


def _advice(is_subgraph: bool, is_selection: bool) -> str:
    if is_subgraph:
        return (
            "A subgraph returns the whole of a shared key. Pass on only what it added, "
            "or use a reducer that skips repeats."
        )
    if is_selection:
        return "Leaving an item out of an update does not remove it. To keep only these, use `Overwrite`."
    return (
        "Return only what is new, and leave out the keys that do not change. "
        "To replace the value, use `Overwrite`."
    )


def find(scan: Scan) -> Iterator[Hit]:
    echoes: dict[int, list[Merge]] = {}
    found: set[tuple[int, str, str]] = set()
    for merge in scan.merges:
        write, writer = merge.write, (id(merge.row.run.shape), merge.task.node, merge.key)
        held = merge.held
        is_merged = write.how in ("reduced", "channel") and merge.row.status == "done"
        if not is_merged or merge.from_caller or writer in found or is_blank(held) or is_blank(write.update):
            continue
        old, result = write.old, write.result
        if (
            held
            and old
            and result
            and _is_echo(scan, merge, held)
            and _doubles(held, write.update, old, result)
        ):
            found.add(writer)
            echoes.setdefault(id(merge.task), []).append(merge)
    for merge, *others in echoes.values():
        also = tuple(other.key for other in others)
        is_subgraph = _through_subgraph(merge, merge.held or merge.write.update)
        is_selection = _is_selection(merge.write.update, merge.held)
        part, shown = ("part of ", merge.write.update) if is_selection else ("", merge.held)
        yield merge.hit(
            f"{merge.who} returned {part}what `{merge.key}` already held, {scan.show(shown)}, "
            f"so {merge.reducer} added it again: {scan.show(merge.write.result)}."
            + (f" The same goes for {named(also)}." if also else ""),
            _advice(is_subgraph, is_selection),
            variant="subgraph" if is_subgraph else "",
            form="carried",
            also=also,
        )


RULE = Rule(
    kind="echoed-state",
    severity="warning",
    description="A node or subgraph returns what a key already held, so the reducer doubles it.",
    find=find,
    one_for_each="node",
    explains=("message-not-merged", "repeated-system-message", "order-dependent"),
)

from collections import Counter
from collections.abc import Hashable, Iterator

from ...trace.text import plural
from ...trace.values import Value
from ..likeness import added, essence, is_blank, items, role_and_text, string_of, system_text
from ..model import Hit, Rule
from ..scan import Merge, Scan


def _gist(values: list[Value]) -> list[Hashable]:
    """A system prompt that comes with every turn is another rule's business."""
    return [role_and_text(value) or essence(value) for value in values if system_text(value) is None]


def _repeated(merge: Merge, earlier: Merge | None) -> int:
    """How many of the update's items are the thread's history over again."""
    write = merge.write
    if held := string_of(write.old):
        differs = earlier is None or earlier.write.update != write.update
        resent = (string_of(write.update) or "").startswith(held)
        return int(resent and differs and (string_of(write.result) or "").count(held) > 1)
    new = _gist(added(write.old, write.result))
    last_turn = _gist(added(earlier.write.old, earlier.write.result)) if earlier else []
    if len(new) < 2 or new == last_turn:
        return 0
    history = _gist(items(write.old))
    remaining = iter(history)
    count = next((index for index, item in enumerate(new) if item not in remaining), len(new))
    is_chat = all(role_and_text(item) for item in items(write.old))
    return count if count == len(history) or (is_chat and last_turn and last_turn[-1] in new[:count]) else 0


def _resent_with_edits(merge: Merge, earlier: Merge | None) -> list[Value]:
    """The held items in an `update_state` that is the key's list with a few taken out, changed or moved."""
    write = merge.write
    if merge.row.run.kind != "update" or (earlier and earlier.write.update == write.update):
        return []
    new = added(write.old, write.result)
    shared = Counter(_gist(new)) & Counter(_gist(items(write.old)))
    is_most = 2 * shared.total() >= max(len(new), len(items(write.old)))
    return [item for item in new if shared.keys() & _gist([item])] if len(shared) > 1 and is_most else []


def _sent_again(scan: Scan, merge: Merge, what: str, first: Value | None) -> str:
    return (
        f"{merge.who} sent {what} that the thread already held in `{merge.key}`, starting with "
        f"{scan.show(first)}, and {merge.reducer} added the copy."
    )


def find(scan: Scan) -> Iterator[Hit]:
    latest: dict[tuple[str, tuple[str, ...], str], Merge] = {}
    for merge in scan.merges:
        thread = merge.row.run.thread
        if not merge.from_caller or thread is None:
            continue
        earlier = latest.get((thread, merge.row.inside, merge.key))
        latest[thread, merge.row.inside, merge.key] = merge
        if merge.write.how != "reduced" or is_blank(merge.write.old):
            continue
        if count := _repeated(merge, earlier):
            repeats = [
                item for item in added(merge.write.old, merge.write.result) if system_text(item) is None
            ]
            what = plural(count, "item") if repeats else "text"
            yield merge.hit(
                _sent_again(scan, merge, what, repeats[0] if repeats else merge.write.old),
                "The checkpointer keeps the history. Send only what is new in each turn.",
                amount=len(_gist(added(merge.write.old, merge.write.result))) - count,
            )
        elif repeats := _resent_with_edits(merge, earlier):
            yield merge.hit(
                _sent_again(scan, merge, plural(len(repeats), "item"), repeats[0]),
                "`update_state` goes through the reducer too. To replace the value, use `Overwrite`.",
                variant="edited",
            )


RULE = Rule(
    kind="replayed-input",
    severity="warning",
    description="A turn sends history that the thread already holds.",
    find=find,
    one_for_each="key",
    explains=("message-not-merged", "repeated-system-message"),
)

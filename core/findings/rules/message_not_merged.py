from collections import Counter
from collections.abc import Iterator
from functools import cache

from ...trace.values import Value
from ..likeness import added, items, role_and_text
from ..model import Hit, Rule
from ..scan import Scan

_ADVICE = "Use `add_messages`, which replaces and removes messages by id."


def _id(item: Value) -> object:
    found = item.field("id")
    return found.data if found and found.data is not None and role_and_text(item) else None


def find(scan: Scan) -> Iterator[Hit]:
    id_of = cache(_id)
    for merge in scan.merges:
        write = merge.write
        if write.result is None or not any(map(id_of, items(write.update))) or write.how == "dropped":
            continue
        if merge.shape.reducer == "add_messages" and write.how == "reduced":
            continue
        times = Counter(map(id_of, items(write.result)))
        for message in added(write.old, write.result):
            if (found := id_of(message)) is None:
                continue
            is_removal = message.kind == "message" and message.data == "remove"
            # A key with no reducer may just be a list of removals to make later.
            if is_removal and (write.how == "reduced" or found in map(id_of, items(write.old))):
                yield merge.hit(
                    f"{merge.who} wrote {scan.show(message)} to `{merge.key}`, "
                    "and it was stored as one more message.",
                    _ADVICE,
                )
            elif write.how == "reduced" and times[found] > 1:
                yield merge.hit(
                    f"{merge.who} wrote {scan.show(message)}, and `{merge.key}` already had that id. "
                    f"It now holds both, since {merge.reducer} does not merge by id.",
                    _ADVICE,
                )


RULE = Rule(
    kind="message-not-merged",
    severity="warning",
    description="A message id repeats, or a `RemoveMessage` is stored, under a plain append.",
    find=find,
    one_for_each="key",
    explains=("repeated-system-message",),
)

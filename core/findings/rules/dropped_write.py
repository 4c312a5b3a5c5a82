from collections.abc import Iterator

from ..likeness import is_blank, items
from ..model import Hit, Rule
from ..scan import Scan


def find(scan: Scan) -> Iterator[Hit]:
    for group in scan.groups:
        reset = next((merge for merge in group if merge.write.how == "overwrite"), None)
        if reset is None:
            continue
        kept = set(items(reset.write.result))
        for merge in group:
            update = merge.write.update
            survives = update == reset.write.result or (items(update) and kept.issuperset(items(update)))
            if merge.task is not reset.task and not is_blank(update) and not survives:
                yield reset.hit(
                    f"{reset.who} wrote {scan.show(reset.write.update)} to `{merge.key}`, which discarded "
                    f"{scan.show(update)} from {merge.who} in the same step.",
                    "Reset the key in a step of its own, before the other writes.",
                )
                break


RULE = Rule(
    kind="dropped-write",
    severity="warning",
    description="An `Overwrite` discarded another node's write in the same step.",
    find=find,
)

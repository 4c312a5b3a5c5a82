from collections.abc import Iterator

from ..likeness import alike
from ..model import Hit, Rule
from ..scan import Scan


def find(scan: Scan) -> Iterator[Hit]:
    for merge, *others in scan.groups:
        step = merge.row.step
        real, trials = step.state.get(merge.key), step.trials.get(merge.key)
        repeats = list(trials.replays) if trials else []
        # A reducer with a memory may answer only its very first call differently, and that can be a router's.
        if not others and merge.write.how == "reduced" and merge.key not in step.edited:
            repeats += filter(None, [merge.task.routed_on.get(merge.key)])
        if not repeats or merge.row.status != "done":
            continue
        # A set of objects is ordered by their addresses, which copies do not share.
        ordered = real is None or all(part.kind != "object" for part in real.parts)
        other = next((repeat for repeat in repeats if not alike(repeat, real, ordered)), None)
        if other is not None:
            first, second = scan.contrast(real, other)
            yield merge.hit(
                f"{merge.reducer} made `{merge.key}` {first}. "
                f"Another call with the same arguments gave {second}.",
                "LangGraph calls a reducer again for each conditional edge and replay. "
                "Keep counters, clocks and random values in nodes.",
                place=merge.reducer_place,
            )


RULE = Rule(
    kind="impure-reducer",
    severity="warning",
    description="A reducer gives another result for the same arguments, generated message ids aside.",
    find=find,
    one_for_each="key",
    explains=("order-dependent", "surprising-start"),
)

from collections.abc import Iterator

from ..likeness import alike
from ..model import Hit, Rule
from ..scan import Scan


def find(scan: Scan) -> Iterator[Hit]:
    for (merge, *_), trials in scan.tried():
        real = merge.row.step.state.get(merge.key)
        # A set of objects is ordered by their addresses, which copies do not share.
        ordered = real is None or all(part.kind != "object" for part in real.parts)
        other = next((replay for replay in trials.replays if not alike(replay, real, ordered)), None)
        if other is not None:
            first, second = scan.contrast(real, other)
            yield merge.hit(
                f"{merge.reducer} made `{merge.key}` {first}. "
                f"Called again with the same arguments, it gave {second}.",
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

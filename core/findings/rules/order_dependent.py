from collections.abc import Iterator

from ...trace.text import named
from ..likeness import alike
from ..model import Hit, Rule
from ..orders import orders_of
from ..scan import Scan


def find(scan: Scan) -> Iterator[Hit]:
    for group, trials in scan.tried():
        last = group[-1]
        real = last.row.step.state.get(last.key)
        others = [order for order in orders_of(group, trials) if not order.same]
        serious = [order for order in others if not alike(order.result, real, ordered=False)]
        if not others:
            continue
        other = (serious or others)[0].result
        first, second = scan.contrast(real, other)
        by_send = all(merge.task.payload for merge in group)
        decided = (
            "Tasks merge in the order they were sent."
            if by_send
            else "Nodes merge in the order of their names."
        )
        yield Hit(
            row=last.row,
            key=last.key,
            node=None,
            place=last.shape.declaration.place,
            message=f"The parallel writes of {named(merge.task.node for merge in group)} made `{last.key}` "
            f"{first}. Another merge order {'raises' if other is None else f'gives {second}'}.",
            advice=f"{decided} "
            + (
                "Keep every value, or have the reducer choose by a rule."
                if serious
                else "If order matters, sort in the reducer."
            ),
            severity="warning" if serious else None,
        )


RULE = Rule(
    kind="order-dependent",
    severity="note",
    description="Parallel writes give another result in another order; a warning if the contents differ too.",
    find=find,
    one_for_each="key",
)

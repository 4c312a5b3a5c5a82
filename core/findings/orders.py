"""What a parallel step would have given in other merge orders."""

from dataclasses import dataclass

from ..trace.probed import Trials
from ..trace.values import Value
from .likeness import alike
from .model import Diagnosis
from .scan import Merge, Scan


@dataclass(frozen=True)
class OtherOrder:
    address: str
    key: str
    nodes: tuple[str, ...]
    # None: the merge raised.
    result: Value | None
    same: bool


def orders_of(group: list[Merge], trials: Trials) -> list[OtherOrder]:
    """Nothing unless the real order, on the same copies, gave the real result."""
    row, key = group[0].row, group[0].key
    real = row.step.state.get(key)
    if not trials.orders or not all(alike(replay, real) for replay in trials.replays):
        return []
    return [
        OtherOrder(
            row.address,
            key,
            tuple(group[position].task.node for position in order.writes),
            order.result,
            alike(order.result, real),
        )
        for order in trials.orders
        # One task's own writes keep their order.
        if len({merge.write.task for merge in group}) == len(group)
    ]


def other_orders(diagnosis: Diagnosis) -> list[OtherOrder]:
    return [order for group, trials in Scan(diagnosis.trace).tried() for order in orders_of(group, trials)]

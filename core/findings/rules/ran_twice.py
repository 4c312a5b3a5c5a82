from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...trace.text import named
from ...trace.timeline import Row
from ..model import Hit, Rule
from ..scan import Scan, lifetime_of, node_shape


@dataclass
class _Arrival:
    """The branches that lead to one run of a node."""

    sources: set[str] = field(default_factory=set)
    # For each node upstream, the latest step in which it ran on the way here.
    lineage: dict[str, int] = field(default_factory=dict)

    def add(self, source: str, lineage: dict[str, int]) -> None:
        self.sources.add(source)
        for node, step in lineage.items():
            self.lineage[node] = max(step, self.lineage.get(node, step))


class _Flow:
    def __init__(self) -> None:
        self._arriving: dict[str, _Arrival] = defaultdict(_Arrival)
        self._last: dict[str, tuple[int, set[str]]] = {}
        self._doubled: set[str] = set()

    def advance(self, row: Row) -> Iterator[Hit]:
        step = row.step
        arrived = {node: self._arriving.pop(node, _Arrival()) for node in dict.fromkeys(step.nodes)}
        sent = {task.node for task in step.tasks if task.payload}
        for node, arrival in arrived.items():
            earlier, sources = self._last.get(node, (None, set()))
            # In a loop, a node's second run follows from its first.
            if earlier is not None and arrival.lineage.get(node) != earlier and node not in sent:
                is_join = sources and arrival.sources - sources and not arrival.sources & self._doubled
                self._doubled.add(node)
                if is_join and not node_shape(row.run.shape, node).defer:
                    yield _hit(row, node, earlier, sources, arrival.sources)
            if node not in sent:
                self._last[node] = (step.number, arrival.sources)
        for node, target in {(task.node, target) for task in step.tasks for target in task.goto}:
            self._arriving[target].add(node, arrived[node].lineage | {node: step.number})


def _hit(row: Row, node: str, earlier: int, first: set[str], second: set[str]) -> Hit:
    step = row.step
    return Hit(
        row=row,
        key=None,
        node=node,
        place=node_shape(row.run.shape, node).place,
        message=f"`{node}` ran twice: in step {earlier} after {named(sorted(first))}, "
        f"and in step {step.number} after {named(sorted(second))}.",
        advice="The branches differ in length. To wait for all, join them with one edge from a list, "
        "or set `defer=True`.",
        also=tuple(write.key for write in step.writes if step.tasks[write.task].node == node),
    )


def find(scan: Scan) -> Iterator[Hit]:
    flows: dict[object, _Flow] = defaultdict(_Flow)
    for row in scan.rows:
        run = row.run
        which = lifetime_of(row)
        if run.kind in ("input", "fork", "update") and run.steps and row.step is run.steps[0]:
            flows.pop(which, None)
        if row.status == "done" and row.step.superstep:
            yield from flows[which].advance(row)


RULE = Rule(
    kind="ran-twice",
    severity="warning",
    description="A node that joins branches of unequal length ran once for each.",
    find=find,
    one_for_each="node",
    explains=("lost-update", "repeated-system-message", "order-dependent"),
)

"""The timeline: a row for each super-step and a column for each key."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from ..scenario.names import END
from .cells import Cell, build_cell
from .changes import Comparer, only_appends
from .model import Run, Step, Task, Trace
from .origins import Origins
from .text import Printer

if TYPE_CHECKING:
    import pandas as pd

Edge = tuple[str, str]


@dataclass(slots=True)
class Row:
    # The run's place in the trace and the step's in the run; for a subgraph, the same again after it.
    address: str
    run: Run
    step: Step
    # The nodes that hold this row's subgraph, outermost first.
    inside: tuple[str, ...]
    cells: dict[str, Cell]
    edges: list[Edge]
    children: list["Row"] = field(default_factory=list)

    @property
    def status(self) -> Literal["done", "failed", "interrupted", "parent", "stopped"]:
        return self.run.ending if self.step is self.run.unfinished else "done"


@dataclass
class Section:
    """One top-level run. `rows` has each subgraph's rows after the row that ran it."""

    index: int
    run: Run
    rows: list[Row]


def subruns(step: Step) -> list[tuple[Task, Run]]:
    return [(task, run) for task in step.tasks for run in task.subruns]


class _Thread:
    """What carries over from one run on a thread to the next."""

    def __init__(self, compare: Comparer) -> None:
        self.origins: dict[str, Origins] = defaultdict(lambda: Origins(compare))
        self.arrivals: dict[str, set[str]] = defaultdict(set)


class Timeline:
    def __init__(
        self, trace: Trace, only: Iterable[int] | None = None, whole: tuple[str, str] | None = None
    ) -> None:
        """`only` picks runs by index. `whole` is the address and key of a cell not to fold."""
        self.printer = Printer()
        self.sections: list[Section] = []
        self._whole = whole
        self._compare = Comparer()
        self._keys: dict[str, None] = {}
        threads: dict[str, _Thread] = defaultdict(lambda: _Thread(self._compare))
        for index in range(len(trace.runs)) if only is None else only:
            run = trace.runs[index]
            thread = _Thread(self._compare) if run.thread is None else threads[run.thread]
            self.sections.append(Section(index, run, self._rows(run, str(index), (), thread)))
        self.keys = list(self._keys)
        self.rows = [row for section in self.sections for row in section.rows]

    def row(self, address: str) -> Row | None:
        return next((row for row in self.rows if row.address == address), None)

    def frame(self) -> "pd.DataFrame":
        """Cells by row address and key. A key that a row's graph lacks holds None."""
        import pandas as pd  # slow to import, and most commands need no table

        return pd.DataFrame(
            [[row.cells.get(key) for key in self.keys] for row in self.rows],
            index=pd.Index([row.address for row in self.rows], dtype=object),
            columns=pd.Index(self.keys, dtype=object),
            dtype=object,
        )

    def _rows(self, run: Run, prefix: str, inside: tuple[str, ...], thread: _Thread) -> list[Row]:
        keys = [key.name for key in run.shape.keys]
        self._keys |= dict.fromkeys(keys)
        exits = _Exits(run)
        if run.kind in ("input", "fork"):
            thread.arrivals.clear()
        rows = []
        for index, step in enumerate(run.all_steps):
            address = f"{prefix}.{index}"
            self._label_ids(step)
            cells = {
                key: build_cell(step, key, thread.origins[key], whole=self._whole == (address, key))
                for key in keys
            }
            row = Row(address, run, step, inside, cells, _edges_taken(step, run, thread, exits))
            rows.append(row)
            for number, (task, inner) in enumerate(subruns(step)):
                inner_rows = self._rows(
                    inner, f"{address}.{number}", (*inside, task.node), _Thread(self._compare)
                )
                row.children += [child for child in inner_rows if child.run is inner]
                rows += inner_rows
        return rows

    def _label_ids(self, step: Step) -> None:
        """In merge order, so that a label is the same on every rerun and in every view."""
        for key, value in step.changed.items():
            old = step.before.get(key)
            if value is not None:
                self.printer.learn_ids(value, old.length if old and only_appends(old, value) else 0)


class _Exits:
    """LangGraph writes nothing for an edge to END, so taking one is read off the graph's shape."""

    def __init__(self, run: Run) -> None:
        self._kinds = {edge.source: edge.kind for edge in run.shape.edges if edge.target == END}
        self._kinds |= dict.fromkeys(run.shape.open_routes, "route")
        self._fixed = {(edge.source, edge.target) for edge in run.shape.edges if edge.kind != "route"}

    def taken_by(self, task: Task) -> bool:
        if task.failed:
            return False
        if (task.node, END) in self._fixed:
            return True
        return task.node in self._kinds and all((task.node, target) in self._fixed for target in task.goto)


def _edges_taken(step: Step, run: Run, thread: _Thread, exits: _Exits) -> list[Edge]:
    """The edges that led to the step's nodes, and those from them to END."""
    nodes = dict.fromkeys(step.nodes)
    edges = [(source, node) for node in nodes for source in sorted(thread.arrivals.get(node, ()))]
    # Before a fork's first step the way is not recorded, but a node with one way in came by that.
    for node in nodes if not edges and run.kind not in ("input", "update") else ():
        ways_in = {(edge.source, node) for edge in run.shape.edges if edge.target == node}
        edges += ways_in if len(ways_in) == 1 else ()
    if step is run.unfinished:
        return edges
    for node in nodes:
        thread.arrivals.pop(node, None)
    for task in step.tasks:
        for target in task.goto:
            thread.arrivals[target].add(task.node)
    return edges + list(dict.fromkeys((task.node, END) for task in step.tasks if exits.taken_by(task)))

"""A trace laid out for the rules to walk."""

from collections import defaultdict
from dataclasses import dataclass
from difflib import get_close_matches

from ..scenario.names import START
from ..trace.changes import items_of
from ..trace.failure import Place
from ..trace.model import KeyShape, NodeShape, Shape, Step, Task, Trace, Write
from ..trace.probed import Site, Trials
from ..trace.text import named
from ..trace.timeline import Row, Timeline
from ..trace.values import Value
from .likeness import alike
from .model import Hit, Severity

_VALUE_WIDTH = 60


def node_shape(shape: Shape, name: str) -> NodeShape:
    return next((node for node in shape.nodes if node.name == name), NodeShape(name=name))


def nearest_key(key: str, row: Row) -> str | None:
    names = {known.name.lower(): known.name for known in row.run.shape.keys}
    close = get_close_matches(key.lower(), names, n=1)
    return names[close[0]] if close else None


def lifetime_of(row: Row) -> object:
    """Equal for rows that build on one state. That lasts for a run, unless a thread keeps it."""
    return row.run.thread if row.run.thread and not row.inside else id(row.run)


def hands_back_everything(step: Step, task: Task) -> bool:
    """Whether the task took the state as a whole and wrote each of its keys."""
    if task.access is None or not task.access.whole:
        return False
    written = {write.key for write in step.writes if step.tasks[write.task] is task}
    return len(written) > 1 and written >= set(step.before)


def is_from_caller(row: Row, task: Task) -> bool:
    """The input, an `update_state` or a `Command` given as input."""
    return task.node == START or row.run.kind == "update" or not row.step.superstep


def author_of(row: Row, task: Task) -> NodeShape:
    """The node whose code made the task's writes. A `Command.PARENT` comes from one inside its subgraph."""
    for inner in task.subruns:
        if inner.ending == "parent" and inner.unfinished and len(set(inner.unfinished.nodes)) == 1:
            return node_shape(inner.shape, inner.unfinished.nodes[0])
    return node_shape(row.run.shape, task.node)


def only_passed_through(task: Task, key: str) -> bool:
    """Whether the task's subgraph was given the key, and no node of it writes that key."""
    if task.access is not None or not task.subruns:
        return False
    inner = task.subruns[-1]
    writers = {step.tasks[write.task].node for step in inner.steps for write in step.writes_to(key)}
    could_write = any(site.key == key for node in inner.shape.nodes for site in node.sites)
    return writers == {START} and not could_write


def who(row: Row, task: Task) -> str:
    if row.run.kind == "update":
        return "`update_state`"
    if is_from_caller(row, task):
        return named([START])
    author = author_of(row, task).name
    return named([author]) + ("" if author == task.node else f" in {named([task.node])}")


def sites_of(row: Row, task: Task, key: str) -> list[Site]:
    """Where the task's source writes the key, or else hands back the whole state."""
    sites = [] if is_from_caller(row, task) else author_of(row, task).sites
    return [site for site in sites if site.key == key] or [site for site in sites if site.key is None]


def place_of(row: Row, task: Task, key: str, form: str = "") -> Place | None:
    """The line of a write. Of several, one of that form, or else one that writes something."""
    if is_from_caller(row, task):
        return row.run.place
    sites = sorted(sites_of(row, task, key), key=lambda site: (site.form != form, site.form == "empty"))
    if sites:
        return sites[0].place
    return author_of(row, task).place or row.run.shape.key(key).declaration.place


@dataclass(frozen=True, slots=True)
class Merge:
    """One write, with everything around it."""

    row: Row
    task: Task
    write: Write

    @property
    def key(self) -> str:
        return self.write.key

    @property
    def shape(self) -> KeyShape:
        return self.row.run.shape.key(self.key)

    @property
    def reducer(self) -> str:
        name = self.shape.reducer
        return "the reducer" if name in (None, "lambda") else f"`{name}`"

    @property
    def held(self) -> Value | None:
        """What the key held when the step began."""
        return self.row.step.before.get(self.key)

    @property
    def from_caller(self) -> bool:
        return is_from_caller(self.row, self.task)

    @property
    def who(self) -> str:
        return who(self.row, self.task)

    @property
    def sites(self) -> list[Site]:
        return sites_of(self.row, self.task, self.key)

    @property
    def reducer_place(self) -> Place | None:
        return self.shape.reducer_place or self.shape.declaration.place

    def hit(
        self,
        message: str,
        advice: str,
        *,
        severity: Severity | None = None,
        variant: str = "",
        place: Place | None = None,
        form: str = "",
        amount: int = 0,
        also: tuple[str, ...] = (),
    ) -> Hit:
        return Hit(
            row=self.row,
            key=self.key,
            node=START if self.from_caller else self.task.node,
            place=place or place_of(self.row, self.task, self.key, form),
            message=message,
            advice=advice,
            severity=severity,
            variant=variant,
            amount=amount,
            also=also,
        )


class Scan:
    def __init__(self, trace: Trace) -> None:
        timeline = Timeline(trace)
        self.trace, self.rows = trace, timeline.rows
        self.printer = timeline.printer
        self.merges: list[Merge] = []
        # Each step's writes to one key, in merge order.
        self.groups: list[list[Merge]] = []
        self._by_writer: dict[tuple[int, str, str], list[Merge]] = defaultdict(list)
        for row in self.rows:
            by_key: dict[str, list[Merge]] = defaultdict(list)
            for write in row.step.writes:
                merge = Merge(row, row.step.tasks[write.task], write)
                self.merges.append(merge)
                by_key[write.key].append(merge)
                self._by_writer[id(row.run.shape), merge.task.node, write.key].append(merge)
            self.groups += by_key.values()

    def show(self, value: Value | None) -> str:
        # Backticks mark names in our sentences, so a value's own must not open one.
        return self.printer.show(value, _VALUE_WIDTH).replace("`", "ˋ")

    def contrast(self, one: Value | None, other: Value | None) -> tuple[str, str]:
        """Two values, cut down to the first item that differs where they are too long to show whole."""
        shown = self.show(one), self.show(other)
        if one and other and one.kind == other.kind and one.length == other.length and "…" in "".join(shown):
            pairs = zip(items_of(one), items_of(other), strict=True)
            for first, second in (pair for pair in pairs if pair[0].key == pair[1].key):
                if not alike(first.value, second.value):
                    name = f"{self.show(first.key)}: " if first.key else ""
                    opening, closing = "{}" if name else "[]"
                    left, right = self.contrast(first.value, second.value)
                    return f"{opening}… {name}{left} …{closing}", f"{opening}… {name}{right} …{closing}"
        return shown

    def like(self, merge: Merge) -> list[Merge]:
        """Every write by the same node to the same key."""
        return self._by_writer[id(merge.row.run.shape), merge.task.node, merge.key]

    def tried(self) -> list[tuple[list[Merge], Trials]]:
        return [
            (group, trials) for group in self.groups if (trials := group[0].row.step.trials.get(group[0].key))
        ]

    def merges_that_change_old(self) -> list[Merge]:
        """The first write of each group whose reducer, tried again, changed its first argument."""
        return [
            merge
            for (merge, *_), trials in self.tried()
            if trials.old_afterwards and not alike(trials.old_afterwards, merge.write.old)
        ]

    def failed_merges(self) -> list[list[Merge]]:
        """The writes to each key whose channel raised, in the run where it happened."""
        return [
            group
            for group in self.groups
            if (row := group[0].row).status == "failed"
            and row.run.error
            and row.run.error.key == group[0].key
            and not any(inner.error for task in row.step.tasks for inner in task.subruns)
        ]

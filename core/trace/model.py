"""The Trace: plain data about a run. Views and findings depend on this alone."""

from collections.abc import Iterator
from typing import Literal

from pydantic import BaseModel, Field

from .failure import Failure, Place
from .probed import Access, Declaration, Refusal, Site, Trials
from .refs import Ref
from .script_facts import ScriptFacts
from .values import Value

State = dict[str, Value]


class KeyShape(BaseModel):
    name: str
    channel: str
    reducer: str | None = None
    reducer_place: Place | None = None
    declaration: Declaration = Field(default_factory=Declaration)


class NodeShape(BaseModel):
    name: str
    place: Place | None = None
    defer: bool = False
    subgraph: bool = False
    sites: list[Site] = Field(default_factory=list)


class EdgeShape(BaseModel):
    source: str
    target: str
    kind: Literal["plain", "route", "join"] = "plain"


class Shape(BaseModel):
    """A graph's keys, nodes and edges."""

    name: str = ""
    keys: list[KeyShape] = Field(default_factory=list)
    nodes: list[NodeShape] = Field(default_factory=list)
    edges: list[EdgeShape] = Field(default_factory=list)
    # Nodes whose router does not declare where it can lead.
    open_routes: list[str] = Field(default_factory=list)

    def key(self, name: str) -> KeyShape:
        """A key that the graph lacks has no channel and no reducer."""
        return next((key for key in self.keys if key.name == name), None) or KeyShape(name=name, channel="")


class ModelCall(BaseModel):
    sent: Ref
    reply: Ref
    stand_in: bool


class Task(BaseModel):
    """One node running once. `Send` gives a node several tasks in a step, each with a payload."""

    node: str
    id: str = ""
    payload: Ref | None = None
    goto: list[str] = Field(default_factory=list)
    # Keys that it returned and LangGraph dropped.
    unknown_keys: list[str] = Field(default_factory=list)
    model_calls: list[ModelCall] = Field(default_factory=list)
    interrupts: list[Ref] = Field(default_factory=list)
    failed: bool = False
    access: Access | None = None
    routing: Access | None = None
    # What the trial merge for its router made of some keys.
    routed_on: dict[str, Ref] = Field(default_factory=dict)
    subruns: list["Run"] = Field(default_factory=list, max_length=0)


class Write(BaseModel):
    """One task's update to one key, and what LangGraph did with it.

    reduced: the reducer was called with `old` and gave `result`. raised: that call raised.
    replaced: the key has no reducer. stored: the first write to an unset key skips the reducer.
    overwrite: an Overwrite took effect. dropped: an earlier Overwrite in the step discarded it.
    channel: another kind of channel took all the step's updates at once. unmerged: the step stopped first.
    """

    task: int = Field(ge=0)
    key: str
    update: Ref
    how: Literal["reduced", "raised", "replaced", "stored", "overwrite", "dropped", "channel", "unmerged"]
    old: Ref | None = None
    result: Ref | None = None


class Step(BaseModel):
    """A super-step. Tasks and writes are in merge order."""

    number: int
    tasks: list[Task]
    writes: list[Write] = Field(default_factory=list)
    # Keys that changed in place while the tasks ran, with their values before the merge.
    edited: dict[str, Ref] = Field(default_factory=dict)
    # None: the key became unset.
    changed: dict[str, Ref | None] = Field(default_factory=dict)
    # False for `Command(update=...)` given as input, which is merged between super-steps.
    superstep: bool = True
    trials: dict[str, Trials] = Field(default_factory=dict)
    before: dict[str, Ref] = Field(default_factory=dict)
    state: dict[str, Ref] = Field(default_factory=dict)

    @property
    def nodes(self) -> list[str]:
        return [task.node for task in self.tasks]

    def writes_to(self, key: str) -> list[Write]:
        return [write for write in self.writes if write.key == key]


class Run(BaseModel):
    """One invocation of a graph, or one `update_state`."""

    shape: Shape
    kind: Literal["input", "resume", "continue", "fork", "update"]
    thread: str | None = None
    place: Place | None = None
    start: dict[str, Ref] = Field(default_factory=dict)
    steps: list[Step] = Field(default_factory=list, max_length=0)
    # The step that began and never completed.
    unfinished: Step | None = None
    ending: Literal["done", "failed", "interrupted", "parent", "stopped"] = "stopped"
    error: Failure | None = None

    @property
    def state(self) -> State:
        return self.steps[-1].state if self.steps else self.start

    @property
    def all_steps(self) -> list[Step]:
        return [*self.steps, self.unfinished] if self.unfinished else self.steps

    def walk(self) -> Iterator["Run"]:
        """This run and every run inside it."""
        yield self
        for step in self.all_steps:
            for task in step.tasks:
                for subrun in task.subruns:
                    yield from subrun.walk()


class Trace(BaseModel):
    runs: list[Run] = Field(default_factory=list)
    # Every graph that was compiled or run.
    shapes: list[Shape] = Field(default_factory=list)
    refusals: list[Refusal] = Field(default_factory=list)
    stdout: str = ""
    stderr: str = ""
    script: ScriptFacts = Field(default_factory=ScriptFacts)
    error: Failure | None = None

    def walk(self) -> Iterator[Run]:
        for run in self.runs:
            yield from run.walk()

    @property
    def failed(self) -> bool:
        return self.error is not None or any(run.error for run in self.runs)

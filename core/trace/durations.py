"""Modelled time: a super-step lasts as long as its slowest task. Nothing sleeps."""

from dataclasses import dataclass

from ..scenario.model import Graph
from .model import Run, Task


@dataclass(frozen=True)
class TimedStep:
    number: int
    start: float
    # Each task's node and seconds.
    bars: list[tuple[str, float]]

    @property
    def end(self) -> float:
        return self.start + max((seconds for _, seconds in self.bars), default=0)


def timed_steps(runs: list[Run], graph: Graph) -> list[TimedStep]:
    """The steps that take any time, one after another."""
    steps: list[TimedStep] = []
    for run in runs:
        for step in run.steps if run.kind != "update" else []:
            bars = [(task.node, _seconds(task, graph)) for task in step.tasks]
            if any(seconds for _, seconds in bars):
                steps.append(TimedStep(step.number, total(steps), bars))
    return steps


def total(steps: list[TimedStep]) -> float:
    return steps[-1].end if steps else 0


def _seconds(task: Task, graph: Graph) -> float:
    node = graph.node(task.node)
    if node is None:
        return 0
    return node.seconds + (total(timed_steps(task.subruns, node.graph)) if node.graph else 0)

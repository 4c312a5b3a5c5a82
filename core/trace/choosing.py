"""A script can run several graphs, and one is shown at a time."""

from dataclasses import dataclass

from .diagram import Shapes, with_runs
from .model import Trace


@dataclass(frozen=True)
class Choice:
    # The graph's place in `Trace.shapes`.
    graph: int
    # Its top-level runs, by index.
    runs: list[int]


def graph_choices(trace: Trace) -> list[Choice]:
    """The graphs that were invoked, or if none was, those that were only built."""
    places = {id(shape): index for index, shape in enumerate(trace.shapes)}
    runs: dict[int, list[int]] = {}
    for index, run in enumerate(trace.runs):
        runs.setdefault(places[id(run.shape)], []).append(index)
    return [Choice(*entry) for entry in runs.items()] or [Choice(index, []) for index in places.values()]


def choose_graph(trace: Trace, wanted: str = "") -> Choice | None:
    """The wanted graph, else the last that failed, else the last."""
    choices = graph_choices(trace)
    named = [choice for choice in choices if str(choice.graph) == wanted]
    failed = [choice for choice in choices if any(trace.runs[index].error for index in choice.runs)]
    return next(reversed(named or failed or choices), None)


def shapes_of(trace: Trace, choice: Choice) -> Shapes:
    return with_runs({(): trace.shapes[choice.graph]}, [trace.runs[index] for index in choice.runs])

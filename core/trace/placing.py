"""Puts a drawn scenario's run-time failure at the field that caused it."""

from ..scenario.edits import graph_at
from ..scenario.listing import Generated, Problem
from ..scenario.model import Graph, Path, Scenario
from ..scenario.names import START
from .model import Run, Trace
from .narration import explain, why_empty
from .text import Printer


def turns_of_runs(generated: Generated, trace: Trace) -> dict[int, int]:
    """Each run's turn. A fork with new values is two runs: the update, then the invocation."""
    paths = [generated.paths.get(run.place.line, ()) if run.place else () for run in trace.runs]
    return {index: int(path[1]) for index, path in enumerate(paths) if path[:1] == ("turns",)}


def place_failures(scenario: Scenario, generated: Generated, trace: Trace) -> list[Problem]:
    turns = turns_of_runs(generated, trace)
    problems = [
        Problem(("turns", turns[index]), why_empty(run))
        for index, run in enumerate(trace.runs)
        if index in turns and not run.all_steps and not run.error
    ]
    error = trace.error
    if error is None:
        return problems
    path = generated.paths.get(error.place.line) if error.place else None
    if trace.runs and trace.runs[-1].error:
        run, graph, at = _innermost(trace.runs[-1], scenario, ())
        if merge := _failed_merge(run, graph, at, turns.get(len(trace.runs) - 1, 0)):
            return [*problems, merge]
        if run.all_steps and path and path[0] == "turns":
            return problems  # only the invocation's line, which says nothing about the turn
    elif error.key and path is not None:  # refused at the line that makes its graph's builder
        graph = graph_at(scenario, path)
        index = [key.name for key in graph.keys].index(error.key)
        return [Problem((*path, "keys", index), explain(error, None, Printer()))]
    elif path is None and error.place:  # raised by a helper, on behalf of the turn that had yet to begin
        path = ("turns", max(turns.values(), default=-1) + 1)
    return [*problems, Problem(path, error.headline)] if path else problems


def _innermost(run: Run, graph: Graph, path: Path) -> tuple[Run, Graph, Path]:
    for task in run.unfinished.tasks if run.unfinished else []:
        node = graph.node(task.node)
        if node and node.graph and task.subruns and task.subruns[-1].error:
            return _innermost(
                task.subruns[-1], node.graph, (*path, "nodes", graph.nodes.index(node), "graph")
            )
    return run, graph, path


def _failed_merge(run: Run, graph: Graph, path: Path, turn: int) -> Problem | None:
    error = run.error
    key = graph.key(error.key) if error and error.key else None
    if error is None or key is None:
        return None
    if error.type == "InvalidUpdateError":
        clash = (
            "Several updates in one step need a reducer."
            if key.reducer == "replace"
            else "One step can `Overwrite` it only once."
        )
        return Problem((*path, "keys", graph.keys.index(key)), clash)
    message = f"{explain(error, run, Printer())} {error.headline}"
    node = graph.node(error.nodes[0]) if error.nodes else None
    if not path and (run.kind == "update" or error.nodes == [START]):
        return Problem(("turns", turn, "values", key.name), message)
    if node and key.name in node.writes:
        return Problem((*path, "nodes", graph.nodes.index(node), "writes", key.name), message)
    return Problem((*path, "keys", graph.keys.index(key)), message)

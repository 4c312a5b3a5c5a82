"""A trace as the command line's JSON, with the whole state after each step."""

from typing import Any

from .. import limits
from .failure import Failure
from .model import Run, Step, Trace
from .tables import refuse_if_too_large
from .text import to_json
from .timeline import subruns


def report(trace: Trace) -> dict[str, Any]:
    refuse_if_too_large((step for run in trace.walk() for step in run.steps), limits.EXPORT)
    memo: dict[int, Any] = {}
    runs: list[dict[str, Any]] = []
    updates = []
    for run in trace.runs:
        if run.kind == "update":
            updates.append({"after_runs": len(runs), **_run(run, memo)})
        else:
            runs.append(_run(run, memo))
    cell_errors = [
        {"type": each.type, "message": each.message, **(each.place.model_dump() if each.place else {})}
        for each in trace.script.cell_errors
    ]
    return {
        "runs": runs,
        "updates": updates,
        "stdout": trace.stdout,
        "cell_errors": cell_errors,
        "error": _error(trace.error),
    }


def _error(failure: Failure | None) -> dict[str, str] | None:
    return {"type": failure.type, "message": failure.message} if failure else None


def _run(run: Run, memo: dict[int, Any]) -> dict[str, Any]:
    steps = [_step(step, run, memo) for step in run.steps if step.superstep]
    return {"steps": steps, "error": _error(run.error), "interrupted": run.ending == "interrupted"}


def _step(step: Step, run: Run, memo: dict[int, Any]) -> dict[str, Any]:
    state = {
        key.name: to_json(step.state[key.name], memo) for key in run.shape.keys if key.name in step.state
    }
    fields = {"step": step.number, "nodes": step.nodes, "state": state}
    if inner := [{"node": task.node, **_run(subrun, memo)} for task, subrun in subruns(step)]:
        fields["subgraphs"] = inner
    return fields

"""One plain sentence for a step, a run or a failure. Names stand in backticks."""

from collections import Counter

from ..scenario.names import START
from .cells import Cell
from .failure import Failure
from .model import Run, Step, Write
from .text import Printer, listed, named, plural
from .timeline import Row

_VALUE_WIDTH = 32
_MOST_EFFECTS = 3


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:] + "."


def _actors(step: Step) -> str:
    times = Counter(step.nodes)
    return listed(f"`{node}`" + (f" ({count:,} times)" if count > 1 else "") for node, count in times.items())


def narrate(row: Row, printer: Printer) -> str:
    step, run = row.step, row.run
    if row.status == "failed" and run.error:
        return explain(run.error, run, printer)
    if row.status == "interrupted":
        waiting = [task for task in step.tasks if task.interrupts]
        if not waiting:
            return _sentence(f"the run paused before {_actors(step)}")
        question = printer.show(waiting[0].interrupts[0], 80)
        return _sentence(
            f"{named(task.node for task in waiting)} paused with {question}, so nothing is merged yet"
        )
    if row.status == "parent":
        return _sentence(f"{_actors(step)} handed control to the parent graph")
    if row.status != "done":
        return "The run stopped during this step."

    if run.kind == "update":
        opening = f"`update_state` wrote as {named(step.nodes)}"
    elif not step.superstep:
        # A graph built on `Pregel` itself has no START: its input goes straight to its keys.
        is_input = run.kind == "input" and not (run.shape.edges or run.shape.open_routes)
        opening = "the input arrived" if is_input else "the `Command`'s update arrived"
    elif step.nodes == [START]:
        opening = "the input arrived"
    else:
        opening = f"{_actors(step)} ran{' in parallel' * (len(step.tasks) > 1)}"
    effects = [effect for key, cell in row.cells.items() if (effect := _effect(row, key, cell, printer))]
    if unknown := [key for task in step.tasks for key in task.unknown_keys if not task.subruns]:
        lacking = "input schema" if step.nodes == [START] and row.cells.keys() & unknown else "state"
        effects.append(f"the {lacking} has no {named(unknown)}, so that write was dropped")
    if not effects:
        return _sentence(opening + (" and was empty" if step.nodes == [START] else " and wrote nothing"))
    if len(effects) > _MOST_EFFECTS:
        effects[_MOST_EFFECTS - 1 :] = [f"{len(effects) - _MOST_EFFECTS + 1} more keys were written"]
    return _sentence(f"{opening}: {'; '.join(effects)}")


def _effect(row: Row, key: str, cell: Cell, printer: Printer) -> str:
    writes = row.step.writes_to(key)
    hows = {write.how for write in writes}
    reducer = f"`{row.run.shape.key(key).reducer}`"
    value = printer.show(cell.new, _VALUE_WIDTH)
    if not writes:
        if key in row.step.edited:
            return f"`{key}` was changed in place, past any reducer"
        return f"`{key}` was cleared" if cell.mark == "removed" else ""
    if "overwrite" in hows:
        return f"`Overwrite` set `{key}` to {value}"
    if hows == {"replaced"} or hows == {"stored"}:
        if cell.old is None:
            return f"`{key}` was set to {value}"
        return f"`{key}` was {'written again as' if cell.mark == 'unchanged' else 'replaced with'} {value}"
    if hows == {"channel"}:
        return f"`{key}` became {value}"
    if cell.mark == "unchanged":
        return f"{reducer} left `{key}` at {value}"
    if not cell.counts or cell.mark == "replaced":
        return f"{reducer} made `{key}` {value}"
    if set(cell.counts) == {"added"}:
        return f"{reducer} added {plural(cell.counts['added'], _noun(cell))} to `{key}`"
    counts = listed(f"{mark} {plural(count, _noun(cell))}" for mark, count in cell.counts.items())
    return f"{reducer} {counts} in `{key}`"


def _noun(cell: Cell) -> str:
    return (
        "message" if any(chip.item and chip.item.value.kind == "message" for chip in cell.chips) else "item"
    )


def explain(failure: Failure, run: Run | None, printer: Printer) -> str:
    """Why a run failed. It is shown beside LangGraph's own message, so it does not repeat that."""
    step = run.unfinished if run else None
    nodes, key = named(failure.nodes), failure.key
    writes = step.writes_to(key) if step and key else []
    if failure.limit:
        return _sentence(f"the run was stopped{f' while {nodes} ran' if nodes else ''}")
    if failure.type == "GraphRecursionError":
        return "The graph kept looping until its step limit. Give the loop a condition that leads to END."
    if run and step and key and failure.type == "InvalidUpdateError" and len(writes) > 1:
        return _conflict(run, step, key, writes)
    if run and key and (reducer := run.shape.key(key).reducer):
        write = next((write for write in writes if write.how == "raised"), writes[0] if writes else None)
        update = printer.show(write.update, 60) if write else "the update"
        return _sentence(f"`{reducer}` could not merge {update} from {nodes or 'a node'} into `{key}`")
    if key and not run:
        return f"LangGraph refused the reducer of `{key}`. It needs one function of exactly two parameters."
    if failure.type == "ValidationError" and nodes:
        return _sentence(f"Pydantic refused the state on its way to {nodes}")
    if (
        failure.type == "KeyError"
        and run
        and failure.message.strip("'\"") in (k.name for k in run.shape.keys)
    ):
        unset = failure.message.strip("'\"")
        return _sentence(f"{nodes or 'a node'} read `{unset}`, which has no value yet. Give it an input")
    if nodes:
        return _sentence(f"{nodes} raised an error, so nothing of this step was merged")
    return "The run raised an error." if run else "The script raised an error."


def _conflict(run: Run, step: Step, key: str, writes: list[Write]) -> str:
    reducer = run.shape.key(key).reducer
    writers = [step.tasks[w.task].node for w in writes if not reducer or w.update.kind == "overwrite"]
    if len(set(writers)) == 1:
        who = f"{plural(len(writers), 'task')} of {named(writers)}"
    else:
        who = f"{named(writers)} {'both' if len(set(writers)) == 2 else 'all'}"
    if reducer:
        return _sentence(
            f"{who} wrote an `Overwrite` to `{key}` in step {step.number}, and only one is allowed"
        )
    return _sentence(f"{who} wrote `{key}` in step {step.number}, and it has no reducer to combine them")


def describe_run(run: Run) -> str:
    kind = {
        "input": "new input",
        "resume": "resumed with an answer",
        "continue": "continued",
        "fork": "fork",
        "update": f"update_state after step {run.steps[0].number - 1}" if run.steps else "update_state",
    }[run.kind]
    return kind if run.thread is None else f"{kind}, thread {run.thread}"


def why_empty(run: Run) -> str:
    """For a run with no steps."""
    if run.error:
        return f"{run.error.type}: {run.error.message}"
    if run.kind == "fork":
        return "The graph had already ended at that step, so nothing ran."
    return "Nothing was waiting on this thread, so there was nothing to resume."

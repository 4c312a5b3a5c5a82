"""Judges a repair by what it does on each of an exercise's inputs, against the solution's runs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from ..findings import Finding
from ..findings.likeness import is_blank
from ..findings.rules import surprising_start
from ..scenario.generate import generate
from ..scenario.model import Scenario, Turn
from ..trace.model import Run, Step, Trace
from ..trace.narration import explain
from ..trace.text import Printer, clipped, listed, named, plural
from ..trace.values import Value
from .course import Exercise
from .predictions import Runner
from .values import beyond, meaning, scalars, spelled

Diagnoser = Callable[[Scenario], list[Finding]]
_IN_A_LINE = (
    "The values are right, but the work no longer runs side by side, so each part waits for the one before. "
    "Keep the parallel nodes in one super-step."
)


@dataclass(frozen=True)
class Fault:
    """The first thing that is still wrong."""

    sentence: str
    got: str = ""
    wanted: str = ""
    # The input that shows it, a line for each turn. Empty when it is the one on screen.
    given: str = ""
    # Why, when the learner's graph does not show it.
    cause: str = ""


def judge(exercise: Exercise, scenario: Scenario, run: Runner, diagnose: Diagnoser) -> Fault | None:
    inputs = [key for turns in exercise.trials for turn in turns for key in turn.values]
    if lost := [key for key in (*exercise.judged, *inputs) if not scenario.key(key)]:
        return Fault(f"The check needs {named(lost)} in the state. Undo, or bring the name back.")
    for turns in exercise.trials:
        tried = scenario.model_copy(update={"turns": turns})
        if problems := generate(tried).problems:
            return Fault(f"The graph cannot run yet. {problems[0].message}")
        wanted = run(exercise.solved.model_copy(update={"turns": turns}))
        if fault := next(_faults(exercise, run(tried), wanted, partial(_start_value, tried, diagnose)), None):
            return fault if turns == scenario.turns else replace(fault, given=_spell_turns(turns))
    return None


def _spell_turns(turns: tuple[Turn, ...]) -> str:
    lines = [", ".join(f"{key} = {text}" for key, text in turn.values.items()) for turn in turns]
    if len(turns) == 1:
        return lines[0]
    return "\n".join(f"Turn {at + 1}, thread {turns[at].thread}: {line}" for at, line in enumerate(lines))


def _start_value(scenario: Scenario, diagnose: Diagnoser, key: str) -> str:
    """Only this finding is passed on. The others would do the exercise for the learner."""
    for finding in diagnose(scenario):
        if (finding.kind, finding.variant, finding.key) == (surprising_start.RULE.kind, "empty", key):
            return f"{finding.message} Under “State class and start values”, you can let it start unset."
    return ""


def _faults(
    exercise: Exercise, got: Trace, wanted: Trace, why_empty: Callable[[str], str]
) -> Iterator[Fault]:
    if got.error:
        failed = next((run for run in got.runs if run.error), None)
        error = failed.error if failed and failed.error else got.error
        yield Fault(f"The run ends with `{error.type}`. {explain(error, failed, Printer())}")
        return
    for number, (mine, right) in enumerate(zip(got.runs, wanted.runs, strict=True), 1):
        when = f"After turn {number}" if len(wanted.runs) > 1 else "At the end"
        for key in exercise.judged:
            value, ordered = mine.state.get(key), key not in exercise.any_order
            for fault in _compare(f"{when}, `{key}`", value, right.state.get(key), ordered):
                yield replace(fault, cause=why_empty(key)) if value and is_blank(value) else fault
        if exercise.model_calls:
            sent, due = _sent(mine), _sent(right)
            if len(sent) != len(due):
                yield Fault(f"Turn {number} calls the model {plural(len(sent), 'time')}, not {len(due)}.")
            for one, other in zip(sent, due, strict=False):
                yield from _compare(f"In turn {number}, the list sent to the model", one, other, True)
        if exercise.parallel and not _stays_parallel(mine, right):
            yield Fault(_IN_A_LINE)


def _compare(subject: str, got: Value | None, wanted: Value | None, ordered: bool) -> Iterator[Fault]:
    if meaning(got, ordered=ordered) != meaning(wanted, ordered=ordered):
        sentence = f"{subject} {_difference(got, wanted)}"
        stop = "" if sentence.endswith((".`", "!`", "?`")) else "."
        yield Fault(sentence + stop, spelled(got), spelled(wanted))


def _difference(got: Value | None, wanted: Value | None) -> str:
    if got is None:
        return "has no value"
    if wanted is None or not got.kind == wanted.kind == "list":
        return "holds the wrong value"

    def quote(items: list[Value]) -> str:
        return listed(dict.fromkeys(f"`{clipped(spelled(item), 60)}`" for item in items), most=3)

    due = {meaning(item) for item in wanted.parts}
    missing, extra = beyond(wanted, got), beyond(got, wanted)
    strays = [item for item in extra if meaning(item) not in due]
    repeats = [item for item in extra if meaning(item) in due]
    parts = [
        f"{verb} {quote(items)}"
        for verb, items in (("lacks", missing), ("should not hold", strays), ("repeats", repeats))
        if items
    ]
    return ", and ".join(parts) or "has the right items in the wrong order"


def _steps(run: Run) -> list[Step]:
    return [step for inner in run.walk() for step in inner.steps]


def _sent(run: Run) -> list[Value]:
    return [call.sent for step in _steps(run) for task in step.tasks for call in task.model_calls]


def _written(step: Step) -> list[set[Value]]:
    """The scalars in each task's updates."""
    found: list[set[Value]] = [set() for _ in step.tasks]
    for write in step.writes:
        found[write.task].update(scalars(write.update))
    return found


def _stays_parallel(mine: Run, right: Run) -> bool:
    """Nodes and keys can be renamed or added, so a node's work is known by what it alone writes."""
    widest = max(right.steps, key=lambda step: len(step.tasks))
    everything = [each for step in right.steps for each in _written(step)]
    jobs = [
        {item for item in written if sum(item in each for each in everything) == 1}
        for written in _written(widest)
    ]
    for tasks in map(_written, _steps(mine)):
        doers = [{at for at, written in enumerate(tasks) if written & job} for job in jobs]
        if all(doers) and len(set().union(*doers)) >= len(jobs):
            return True
    return False

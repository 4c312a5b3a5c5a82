"""Builds a Trace from a worker's lines. Each is `[event, new value entries, fields]`, and untrusted."""

import json
from typing import Any, NoReturn

from .. import limits
from .failure import Failure
from .model import Run, Shape, Step, Trace
from .probed import Refusal, Trials
from .script_facts import ScriptFacts
from .values import ValueTable


class BadReply(Exception):
    """The worker sent something that cannot be used. What came before it still stands."""


def _no_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON")


_decode = json.JSONDecoder(parse_constant=_no_constant).decode


class TraceReader:
    def __init__(self) -> None:
        self.done = False
        self._trace = Trace()
        self._values = ValueTable()
        self._runs: dict[int, Run] = {}
        self._depths: dict[int, int] = {}
        self._open: dict[int, Run] = {}
        self._subruns: dict[tuple[int, str], list[Run]] = {}
        self._printed: dict[str, list[str]] = {"stdout": [], "stderr": []}
        self._bytes = self._printed_bytes = self._steps = self._cells = 0

    def feed(self, line: bytes) -> None:
        self._bytes += len(line)
        try:
            if self._bytes > limits.TRACE:
                raise OverflowError(f"The recording grew past the limit of {limits.TRACE.text}.")
            text = line.decode()
            event, entries, fields = parsed = _decode(text)
            if "\\ud" in text or "\\uD" in text:
                json.dumps(parsed, ensure_ascii=False).encode()  # a lone surrogate could not be shown
            for entry in entries:
                self._values.add(entry)
            getattr(self, f"_on_{event}")(**fields)
        except OverflowError as error:
            raise BadReply(str(error)) from None
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
            raise BadReply("The worker's reply could not be read.") from error

    def finish(self, cut_short_by: Failure | None = None) -> Trace:
        """The trace so far. `cut_short_by` ends the runs that were still going."""
        for number, run in list(self._open.items()):
            if cut_short_by:
                last = run.steps[-1].tasks if run.steps else []
                running = sorted({node for task in last for node in task.goto})
                run.error, run.ending = cut_short_by.model_copy(update={"nodes": running}), "failed"
            tasks = [{"node": "…", "id": task} for parent, task in self._subruns if parent == number]
            if tasks:
                run.unfinished = self._step(number, {"number": len(run.steps), "tasks": tasks})
        self._trace.error = cut_short_by or self._trace.error
        self._trace.stdout, self._trace.stderr = map("".join, self._printed.values())
        return self._trace

    def _on_shape(self, **shape: Any) -> None:
        self._trace.shapes.append(Shape.model_validate(shape, context=self._values))
        if len(self._trace.shapes[-1].keys) > limits.SCRIPT_KEYS:
            self._trace.shapes.pop()
            raise OverflowError(f"A graph has more than the limit of {limits.SCRIPT_KEYS.text}.")

    def _on_run(self, number: int, shape: int, parent: tuple[int, str] | None, **fields: Any) -> None:
        self._count_step()
        fields |= {"shape": self._trace.shapes[shape], "unfinished": None}
        run = Run.model_validate(fields, context=self._values)
        depth = self._depths[parent[0]] + 1 if parent else 0
        if depth > limits.VALUE_DEPTH:
            raise OverflowError(f"Subgraphs nest deeper than the limit of {limits.VALUE_DEPTH.text}.")
        self._runs[number] = self._open[number] = run
        self._depths[number] = depth
        (self._subruns.setdefault((parent[0], parent[1]), []) if parent else self._trace.runs).append(run)

    def _on_step(self, run: int, step: Any) -> None:
        self._count_step()
        merged = self._step(run, step)
        self._cells += max(len(merged.writes), len(self._open[run].shape.keys))
        if self._cells > limits.CELLS:
            raise OverflowError(f"The timeline grew past the limit of {limits.CELLS.text}.")
        self._open[run].steps.append(merged)

    def _on_end(self, run: int, ending: Any, error: Any, unfinished: Any) -> None:
        ended = self._open.pop(run)
        outcome = Run(shape=ended.shape, kind=ended.kind, ending=ending, error=error)
        ended.ending, ended.error = outcome.ending, outcome.error
        ended.unfinished = None if unfinished is None else self._step(run, unfinished)

    def _on_refusal(self, **refusal: Any) -> None:
        self._trace.refusals.append(Refusal.model_validate(refusal, context=self._values))

    def _on_default(self, shape: int, key: int, value: Any) -> None:
        self._trace.shapes[shape].keys[key].declaration.default = self._values[value]

    def _on_trials(self, run: int, step: int, key: str, **fields: Any) -> None:
        trials, tried = Trials.model_validate(fields, context=self._values), self._runs[run].steps[step]
        positions = list(range(len(tried.writes_to(key))))
        if not positions or any(sorted(order.writes) != positions for order in trials.orders):
            raise ValueError("a trial does not fit its step")
        tried.trials[key] = trials

    def _on_print(self, stream: str, text: str) -> None:
        room = limits.OUTPUT - self._printed_bytes
        self._printed[stream].append(str(text)[:room])
        self._printed_bytes += len(str(text))
        if self._printed_bytes > limits.OUTPUT:
            raise OverflowError(f"The script printed more than the limit of {limits.OUTPUT.text}.")

    def _on_error(self, **failure: Any) -> None:
        self._trace.error = Failure.model_validate(failure)

    def _on_script(self, **facts: Any) -> None:
        self._trace.script = ScriptFacts.model_validate(facts)

    def _on_done(self) -> None:
        self.done = True

    def _count_step(self) -> None:
        self._steps += 1
        if self._steps > limits.STEPS:
            raise OverflowError(f"The run went past the limit of {limits.STEPS.text}.")

    def _step(self, run: int, fields: Any) -> Step:
        step = Step.model_validate(fields, context=self._values)
        if any(write.task >= len(step.tasks) for write in step.writes):
            raise ValueError("a write belongs to no task")
        step.before = self._runs[run].state
        step.state = {k: v for k, v in (step.before | step.changed).items() if v is not None}
        if self._subruns:
            for task in step.tasks:
                task.subruns = self._subruns.pop((run, task.id), [])
        return step

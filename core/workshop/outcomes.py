"""Runs many scenarios in one job. Each runs as the program that the playground generates for it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pydantic import TypeAdapter

from ..engine.documents import python_of
from ..engine.job import Job
from ..scenario.model import Scenario
from ..trace.failure import Failure
from ..trace.model import Trace
from ..trace.text import Printer
from ..trace.values import Value
from .bench import KEY, Bench, Wiring
from .in_worker import job_calling

Runner = Callable[[Job], Trace]
WIRINGS: tuple[Wiring, ...] = ("sequence", "parallel")
_ENDING: TypeAdapter[Failure | None] = TypeAdapter(Failure | None)


@dataclass(frozen=True)
class Outcome:
    scenario: Scenario
    value: Value | None = None
    error: Failure | None = None

    def text(self, width: int) -> str:
        return Printer().show(self.value, width)


def answers(trace: Trace) -> list[str]:
    """The whole lines that a job printed. A limit can cut the last one short."""
    return trace.stdout.split("\n")[:-1]


def batch_job(scenarios: Sequence[Scenario]) -> Job:
    return job_calling("programs.py", [python_of(scenario) for scenario in scenarios])


def read_outcomes(scenarios: Sequence[Scenario], trace: Trace) -> list[Outcome]:
    """Those that a limit kept from finishing have that limit as their error."""
    errors = [_ENDING.validate_json(line) for line in answers(trace)]
    errors += [trace.error] * (len(scenarios) - len(errors))
    finished = (run for run in trace.runs if run.ending == "done")
    return [
        Outcome(scenario, error=error) if error else Outcome(scenario, next(finished).state.get(KEY))
        for scenario, error in zip(scenarios, errors, strict=True)
    ]


class Table:
    """Every suitable reducer on the bench's values, in sequence and in parallel."""

    def __init__(self, bench: Bench) -> None:
        # The custom one goes last: if it runs into a limit, the others have finished.
        names = sorted((reducer.name for reducer in bench.reducers), key=lambda name: name == "custom")
        self._names = [name for name in names if bench.using(name).can_run()]
        self._scenarios = [bench.using(name).scenario(wiring) for name in self._names for wiring in WIRINGS]
        self.job = batch_job(self._scenarios)

    def run(self, run: Runner) -> dict[str, list[Outcome]]:
        """By reducer, in the order of WIRINGS."""
        outcomes = iter(read_outcomes(self._scenarios, run(self.job)))
        return {name: [next(outcomes) for _ in WIRINGS] for name in self._names}

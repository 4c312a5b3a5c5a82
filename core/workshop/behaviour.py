"""Five questions about a reducer, each answered by a counter-example or by how often none was found.

A search in the worker tries every combination of a few values, simplest first, so what it finds needs
no shrinking and is the same each time. Those values then run as whole graphs, whose results are shown.
"""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field, NonNegativeInt

from .. import limits
from ..engine.job import Job
from ..errors import Refused
from ..scenario.expressions import Context, to_python
from ..scenario.listing import Listing
from ..scenario.model import Scenario
from ..trace.failure import Failure
from ..trace.text import clipped, named
from .bench import Bench, Wiring
from .in_worker import job_calling
from .outcomes import Outcome, Runner, answers, batch_job, read_outcomes
from .samples import STREAMS, samples, weight


class Question(NamedTuple):
    text: str
    # The answer with a counter-example, and without one.
    found: str = "Yes"
    otherwise: str = "Seems not"


# In the order of the search's answers.
QUESTIONS = {
    "order": Question("Does order matter?"),
    "repeat": Question("Does a repeat change the result?"),
    "mutation": Question("Does it mutate?"),
    "none": Question("Does it accept `None`?", "No", "Seems so"),
    "growth": Question("Does it grow without bound?", "Still growing"),
}
_QUOTED_WIDTH = 60


class _Answer(BaseModel):
    tries: NonNegativeInt
    found: bool
    # Places among the samples: the counter-example, or else the simplest case tried.
    case: list[NonNegativeInt]
    changed: list[Literal["old", "new"]] = Field(default_factory=list)
    # The value's length, by the number of updates so far.
    lengths: dict[int, int] = Field(default_factory=dict)


@dataclass
class Verdict:
    name: str
    # Cases on which the reducer did not raise, up to and with the counter-example.
    tries: int = 0
    found: bool = False
    sentence: str = ""
    # Graphs that show it, by label.
    shown: dict[str, Outcome] = field(default_factory=dict)

    @property
    def answer(self) -> str:
        question = QUESTIONS[self.name]
        if self.found:
            return question.found
        tries = "1 try" if self.tries == 1 else f"{self.tries:,} tries"
        return f"{question.otherwise}: no counter-example in {tries}" if self.tries else "Not tested"


def examine(bench: Bench, run: Runner) -> list[Verdict]:
    if not bench.can_run():
        raise Refused(bench.problems()[0].message)
    own = [to_python(text, Context("value")) for text in (bench.start, *bench.updates) if text]
    values = list(dict.fromkeys([*samples(bench.key.type), *own]))
    trace = run(_search_job(bench, values))
    verdicts = {name: Verdict(name, sentence=_why_untested(trace.error)) for name in QUESTIONS}
    graphs: dict[tuple[str, str], Scenario] = {}
    for verdict, line in zip(verdicts.values(), answers(trace), strict=False):
        answer = _Answer.model_validate_json(line)
        verdict.tries, verdict.found = answer.tries, answer.found
        verdict.sentence, showing = _account(verdict.name, answer, bench, values)
        graphs |= {(verdict.name, label): scenario for label, scenario in showing.items()}
    scenarios = list(graphs.values())
    for (name, label), outcome in zip(
        graphs, read_outcomes(scenarios, run(batch_job(scenarios))), strict=True
    ):
        verdicts[name].shown[label] = outcome
    return list(verdicts.values())


def _search_job(bench: Bench, values: list[str]) -> Job:
    listing = Listing()
    listing.block()
    listing.line(f"samples = [{', '.join(f'lambda: ({value})' for value in values)}]")
    listing.line(f"streams = [{', '.join(f'lambda n: {nth}' for nth in STREAMS[bench.key.type])}]")
    bounds = map(int, (limits.TESTED_VALUE, limits.GROWTH_UPDATES, limits.GROWTH_PARTS))
    return job_calling("search.py", bench.code(), listing.finish().source, list(map(weight, values)), *bounds)


def _why_untested(error: Failure | None) -> str:
    """Apart from a limit, only declaring the key can end the search."""
    return error.message if error and error.limit else "LangGraph refuses this reducer."


def _code(value: str) -> str:
    return f"`{clipped(value, _QUOTED_WIDTH).replace('`', 'ˋ')}`"


def _account(name: str, answer: _Answer, bench: Bench, values: list[str]) -> tuple[str, dict[str, Scenario]]:
    """A sentence, and the graphs that show what it says."""
    if not answer.tries:
        return "It raised on every case.", {}
    if not answer.found and name != "none":
        return "", {}
    if name == "growth":
        return _growth(answer, bench, values), {}
    start, *updates = (values[index] for index in answer.case)

    def graph(*writes: str, wiring: Wiring = "sequence") -> Scenario:
        return replace(bench, start=start, updates=writes).scenario(wiring)

    if name == "none":
        return "", {f"{_code(start)}, then `None`": graph("None")}
    if name == "order":
        orders = (updates, updates[::-1])
        return "", {f"{_code(start)}, then {_code(a)}, then {_code(b)}": graph(a, b) for a, b in orders}
    label = f"{_code(start)}, then {_code(updates[0])}"
    if name == "repeat":
        return "", {label: graph(*updates), f"{label} twice": graph(*updates, *updates)}
    return f"It changes {named(answer.changed)} in place. A conditional edge calls it once more.", {
        label: graph(*updates),
        "With a conditional edge, the same": graph(*updates, wiring="routed"),
    }


def _growth(answer: _Answer, bench: Bench, values: list[str]) -> str:
    (index,) = answer.case
    if index < len(values):
        fed = f"Given {_code(values[index])} again and again"
    else:
        fed = f"Given {_code(STREAMS[bench.key.type][index - len(values)])} for n = 1, 2, 3, …"
    early, late = min(answer.lengths), max(answer.lengths)
    if answer.lengths[early] >= answer.lengths[late]:
        return f"{fed}, it takes more and more room through {late:,} updates."
    return (
        f"{fed}, its length is {answer.lengths[early]:,} after {early:,} updates "
        f"and {answer.lengths[late]:,} after {late:,}."
    )

"""A prediction's choices, and the marking of an answer."""

import hashlib
import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from .. import limits
from ..errors import Refused
from ..scenario.expressions import Context, to_python
from ..scenario.model import Key, Node, Scenario
from ..scenario.names import START
from ..scenario.reducers import MISTAKES, REDUCERS
from ..scenario.syntax import BadExpression
from ..trace.model import Trace
from .course import Mistake, changed
from .values import meaning, spelled

Runner = Callable[[Scenario], Trace]
_CHOICES = 4
# What a newcomer most often expects comes first.
_LIKELIEST = ("replace", "add", "messages", "last", "max", "merge", "first")
# Starts a choice's id. No expression can, so an answer is either an id or what was typed.
_CHOSEN = "#"
# "error", or an error's name, alone or as in "it raises an InvalidUpdateError".
_ERROR = re.compile(r"(?:(?:it|the run) )?(?:raises? )?(?:an? )?`?(?:\w+\.)*(\w*error)`?\.?", re.IGNORECASE)


@dataclass(frozen=True)
class Outcome:
    meaning: Hashable
    text: str
    # False when `text` is a sentence: the run raised, or left the key unset.
    is_value: bool = True
    # For a wrong choice, what would have led to it.
    feedback: str = ""
    # The name of what the run raised.
    error: str = ""

    @property
    def id(self) -> str:
        return _CHOSEN + hashlib.sha256(self.text.encode()).hexdigest()[:8]


@dataclass(frozen=True)
class Quiz:
    right: Outcome
    # The wrong choices.
    wrong: tuple[Outcome, ...]
    scenario: Scenario
    key: str
    # Run only to explain a typed answer that is none of the choices.
    untried: tuple[Mistake, ...]

    @property
    def choices(self) -> list[Outcome]:
        """In the order of their hashes, which says nothing of the answer."""
        choices = sorted([self.right, *self.wrong], key=lambda choice: choice.id)
        # A lone choice gives the answer away, so it is offered only if it cannot be typed.
        return choices if self.wrong or not self.right.is_value else []

    def read(self, answer: str, run: Runner) -> Outcome:
        """What a choice's id or a typed expression stands for. It is `self.right` if it is right."""
        if answer.startswith(_CHOSEN):
            chosen = next((choice for choice in self.choices if choice.id == answer), None)
            if chosen is None:
                raise Refused("That is not one of the choices.")
            return chosen
        if raised := _ERROR.fullmatch(answer.strip()):
            return self._raising(raised[1])
        typed = _evaluate(answer, run)
        known = chain([self.right], self.wrong, _outcomes(self.scenario, self.key, self.untried, run))
        return next((outcome for outcome in known if outcome.meaning == typed.meaning), typed)

    def _raising(self, name: str) -> Outcome:
        is_any = name.lower() == "error"
        for known in (self.right, *self.wrong):
            if known.error and (is_any or known.error.lower() == name.lower()):
                return known
        return Outcome(("error", name), f"The run raises {'an error' if is_any else f'`{name}`'}.", False)


def _outcome(trace: Trace, key: str, feedback: str = "") -> Outcome:
    if error := trace.error:
        text = "The run is stopped at a limit." if error.limit else f"The run raises `{error.type}`."
        return Outcome(("error", error.type), text, False, feedback, error.type)
    value = trace.runs[-1].state.get(key) if trace.runs else None
    if value is None:
        return Outcome(meaning(None), f"Nothing: `{key}` is unset.", False, feedback)
    return Outcome(meaning(value), spelled(value), True, feedback)


def _evaluate(text: str, run: Runner) -> Outcome:
    if len(text) > limits.ANSWER:
        raise Refused(f"An answer can have at most {limits.ANSWER.text}.")
    try:
        to_python(text, Context("value"))
    except BadExpression as error:
        raise Refused(f"{error} Try `{error.suggestion}`." if error.suggestion else str(error)) from None
    trace = run(
        Scenario(
            keys=(Key(name="answer", type="any"),),
            nodes=(Node(name="learner", writes={"answer": text}),),
            edges=((START, "learner"),),
        )
    )
    if trace.error:
        raise Refused(f"That is not a value. {trace.error.headline}")
    return _outcome(trace, "answer")


def _other_reducers(scenario: Scenario, key: Key) -> Iterator[Mistake]:
    at = f"keys.{scenario.keys.index(key)}"
    # Messages, and values of any type, are most often lists.
    kinds = {key.type, "list"} if key.type in ("messages", "any") else {key.type}
    for name in dict.fromkeys([*_LIKELIEST, *REDUCERS]):
        reducer = REDUCERS[name]
        if name in (key.reducer, "custom") or reducer.group == MISTAKES or kinds.isdisjoint(reducer.suits):
            continue
        label = reducer.label.replace(" N", f" {key.n}")
        who = "replace would do, with no reducer" if name == "replace" else f"the reducer `{label}` would do"
        yield Mistake(feedback=f"That is what {who}.", changes={f"{at}.reducer": name, f"{at}.start": "auto"})


def _outcomes(scenario: Scenario, key: str, mistakes: Iterable[Mistake], run: Runner) -> Iterator[Outcome]:
    """What each mistake leads to. Each costs a run, made only when it is asked for."""
    for mistake in mistakes:
        trace = run(changed(scenario, mistake.changes))
        if trace.error and trace.error.limit:
            return  # each further run would take as long
        # A reducer that cannot take these values at all is nobody's guess.
        if trace.error is None or trace.error.type == "InvalidUpdateError":
            yield _outcome(trace, key, mistake.feedback)


def make_quiz(
    scenario: Scenario, run: Runner, mistakes: Iterable[Mistake] = (), trace: Trace | None = None
) -> Quiz:
    """`trace` is the scenario's own, if it has run already."""
    key = scenario.key(scenario.prediction.key) if scenario.prediction else None
    if key is None:
        raise Refused("This scenario asks about no key of its state.")
    trace = trace or run(scenario)
    right = _outcome(trace, key.name)
    is_endless = trace.error and trace.error.limit
    untried = iter(() if is_endless else (*mistakes, *_other_reducers(scenario, key)))
    found = {right.id: right}
    for outcome in _outcomes(scenario, key.name, untried, run):
        if all(outcome.meaning != known.meaning for known in found.values()):
            found.setdefault(outcome.id, outcome)
        if len(found) == _CHOICES:
            break
    return Quiz(right, tuple(found.values())[1:], scenario, key.name, tuple(untried))

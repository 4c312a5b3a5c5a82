"""A prediction's choices, and the marking of an answer."""

import hashlib
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass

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


@dataclass(frozen=True)
class Outcome:
    meaning: Hashable
    text: str
    # False when `text` is a sentence: the run raised, or left the key unset.
    is_value: bool = True
    # For a wrong choice, what would have led to it.
    feedback: str = ""

    @property
    def id(self) -> str:
        return _CHOSEN + hashlib.sha256(self.text.encode()).hexdigest()[:8]


@dataclass(frozen=True)
class Quiz:
    right: Outcome
    # Every distinct wrong outcome, likeliest first.
    wrong: tuple[Outcome, ...]

    @property
    def choices(self) -> list[Outcome]:
        """In the order of their hashes, which says nothing of the answer."""
        choices = sorted([self.right, *self.wrong[: _CHOICES - 1]], key=lambda choice: choice.id)
        # A lone choice gives the answer away, so it is offered only if it cannot be typed.
        return choices if self.wrong or not self.right.is_value else []

    def read(self, answer: str, run: Runner) -> Outcome:
        """What a choice's id or a typed expression stands for. It is `self.right` if it is right."""
        if answer.startswith(_CHOSEN):
            chosen = next((choice for choice in self.choices if choice.id == answer), None)
            if chosen is None:
                raise Refused("That is not one of the choices.")
            return chosen
        typed = _evaluate(answer, run)
        return next((known for known in (self.right, *self.wrong) if known.meaning == typed.meaning), typed)


def _outcome(trace: Trace, key: str, feedback: str = "") -> Outcome:
    if error := trace.error:
        text = "The run is stopped at a limit." if error.limit else f"The run raises `{error.type}`."
        return Outcome(("error", error.type), text, False, feedback)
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


def make_quiz(scenario: Scenario, run: Runner, mistakes: Iterable[Mistake] = ()) -> Quiz:
    key = scenario.key(scenario.prediction.key) if scenario.prediction else None
    if key is None:
        raise Refused("This scenario asks about no key of its state.")
    trace = run(scenario)
    right = _outcome(trace, key.name)
    found = {right.id: right}
    for mistake in (*mistakes, *_other_reducers(scenario, key)):
        if trace.error and trace.error.limit:
            break  # each further run would take as long
        trace = run(changed(scenario, mistake.changes))
        outcome = _outcome(trace, key.name, mistake.feedback)
        # A reducer that cannot take these values at all is nobody's guess.
        plausible = trace.error is None or trace.error.type == "InvalidUpdateError"
        if plausible and all(outcome.meaning != known.meaning for known in found.values()):
            found.setdefault(outcome.id, outcome)
    return Quiz(right, tuple(found.values())[1:])

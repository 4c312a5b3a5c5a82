"""A prediction on screen, in a lesson or from a teacher's exercise link."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from core import limits
from core.engine.documents import job_for
from core.engine.pool import shared_pool
from core.errors import Refused
from core.lessons.course import Mistake
from core.lessons.predictions import Outcome, Quiz, Runner, make_quiz
from core.scenario.generate import generate
from core.scenario.model import Graph, Path, Scenario
from core.scenario.names import START
from core.scenario.reducers import REDUCERS
from core.trace.diagram import drawn_shapes

from ..visit import Actions, Visit
from .editor import TURN_KINDS
from .showing import Showing, send_result, showing

actions = Actions()


def to_option(text: str) -> str:
    """A link's options hold only letters and digits."""
    return text.encode(errors="replace").hex()


def from_option(option: str) -> str:
    try:
        return bytes.fromhex(option).decode()
    except ValueError:
        return ""


@actions
def type_answer(visit: Visit, text: str) -> None:
    """Leaving the field keeps its text; only the button or Enter hands it in."""
    if len(text) > limits.ANSWER:
        raise Refused(f"An answer can have at most {limits.ANSWER.text}.")
    visit.options["typed"] = to_option(text.strip())


def runner(shown: Showing) -> Runner:
    """Runs variations of what is shown. An edit cancels them."""
    return lambda scenario: shared_pool().run(job_for(scenario), shown.ran.cancel)


def quiz_of(visit: Visit, mistakes: Iterable[Mistake] = ()) -> Quiz:
    shown = showing(visit)
    name = ("quiz", shown.key)
    return shown.ran.get(name, lambda: make_quiz(visit.scenario, runner(shown), mistakes, shown.trace))


def _read(visit: Visit, quiz: Quiz, answer: str) -> Outcome:
    shown = showing(visit)
    return shown.ran.get(("answer", shown.key, answer), lambda: quiz.read(answer, runner(shown)))


def hand_in(visit: Visit, quiz: Quiz, choice: str) -> str:
    """The choice, or with none, what was typed. Refuses what is not an answer."""
    if not choice and "field-answer" in visit.refusals:
        raise Refused(visit.refusals["field-answer"])
    answer = choice or from_option(visit.options.get("typed", ""))
    _read(visit, quiz, answer)
    visit.options["typed"] = ""
    visit.reply.focus = "#verdict"
    return answer


def said(visit: Visit, quiz: Quiz, answer: str) -> Outcome | None:
    """None when there is no answer, or a kept one no longer fits the question."""
    try:
        return _read(visit, quiz, answer) if answer else None
    except Refused:
        return None


def outline_context(scenario: Scenario) -> dict[str, Any]:
    """What lessons/outline.html needs."""
    generated = generate(scenario)
    lines: dict[Path | None, list[str]] = defaultdict(list)
    for number, line in enumerate(generated.source.splitlines(), 1):
        lines[generated.paths.get(number)].append(line)

    def state_source(graph: Graph, path: Path) -> str:
        """The reducers and the keys, as the script has them."""
        keys = [(key, (*path, "keys", index)) for index, key in enumerate(graph.keys)]
        reducers = [
            "\n".join(lines[*at, "custom"]) or REDUCERS[key.reducer].definition(key.n) for key, at in keys
        ]
        declarations = "\n".join(line.strip() for _, at in keys for line in lines[at])
        return "\n\n".join([*dict.fromkeys(filter(None, reducers)), declarations])

    return {
        "scenario": scenario,
        "state_source": state_source,
        "turn_kinds": TURN_KINDS,
        "START": START,
    }


def question_context(visit: Visit, quiz: Quiz) -> dict[str, Any]:
    """What lessons/question.html needs. Only the drawing goes out, with nothing that the run showed."""
    unrun = Showing(visit.scenario, "", shapes=drawn_shapes(visit.scenario))
    send_result(visit, unrun, hidden=True)
    return (
        outline_context(visit.scenario)
        | unrun.viewer(editable=False)
        | {
            "choices": quiz.choices,
            "typed": from_option(visit.options.get("typed", "")),
            "refusal": visit.refusals.get("field-check") or visit.refusals.get("field-answer"),
        }
    )

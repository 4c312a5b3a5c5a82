"""The Playground behind an exercise link: a question first, and the run only after an answer.

The option `ask` is 1 until then. Afterwards it holds the answer, with a checksum of the scenario that
it was given for.
"""

import zlib
from collections.abc import Callable
from functools import wraps
from typing import Any

from core.errors import Refused
from core.scenario import links
from core.scenario.generate import generate

from ..actions import documents
from ..visit import Actions, Visit
from . import predicting
from .predicting import from_option, hand_in, quiz_of, said, to_option

actions = Actions()
# These answer the question, or leave it for another scenario. Any other action waits.
_WHILE_ASKING = {"answer", "type_answer", "open", "restore", "example", "new", "upload", "qr"}


def is_asking(visit: Visit) -> bool:
    if visit.options.get("ask") != "1":
        return False
    scenario = visit.scenario
    has_question = scenario.prediction is not None and scenario.key(scenario.prediction.key) is not None
    return has_question and not generate(scenario).problems


def _checksum(visit: Visit) -> str:
    return f"{zlib.crc32(links.pack(visit.document).encode()):x}"


@actions
def answer(visit: Visit, choice: str = "") -> None:
    if is_asking(visit):
        visit.options["ask"] = f"{_checksum(visit)}.{to_option(hand_in(visit, quiz_of(visit), choice))}"


@actions
def restore(visit: Visit, fragment: str) -> None:
    """Undo brings a question back as it was, unanswered too."""
    documents.restore(visit, fragment)
    visit.options["ask"] = links.read_fragment(fragment).options.get("ask", "")


def guarded(others: dict[str, Callable[..., None]]) -> dict[str, Callable[..., None]]:
    """The page's actions with ours, and none that could give the answer away early."""

    def guard(action: Callable[..., None]) -> Callable[..., None]:
        @wraps(action)
        def after_answer(visit: Visit, *arguments: Any, **defaults: Any) -> None:
            if is_asking(visit):
                raise Refused("Make your prediction first.")
            action(visit, *arguments, **defaults)

        return after_answer

    every = others | predicting.actions | actions
    return {name: action if name in _WHILE_ASKING else guard(action) for name, action in every.items()}


def answer_context(visit: Visit) -> dict[str, Any]:
    """What lessons/marked.html needs. `said` is None once an edit has made it another question."""
    checksum, _, kept = visit.options.get("ask", "").partition(".")
    if not kept or checksum != _checksum(visit):
        return {"said": None}
    quiz = quiz_of(visit)
    return {"said": said(visit, quiz, from_option(kept)), "right": quiz.right}

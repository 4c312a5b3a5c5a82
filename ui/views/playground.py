"""The Playground page."""

from itertools import groupby

from core import limits
from core.scenario.examples import examples
from core.scenario.model import Scenario

from ..actions import authoring, documents, editing, inspecting, sharing
from ..actions.documents import UPLOAD_LIMITS
from ..protocol import Request
from ..session import Session
from ..templating import render
from ..visit import Page, Visit, respond
from .asking import answer_context, guarded, is_asking
from .editor import editor_context
from .findings import findings_context
from .predicting import question_context, quiz_of
from .showing import send_result, showing

DRAWING_HINT = "Hover over a node and click + to add. Drag to connect."


def _render(visit: Visit) -> str:
    if is_asking(visit):
        return render("lessons/asked.html", **question_context(visit, quiz_of(visit)))
    shown = showing(visit)
    send_result(visit, shown)
    context = editor_context(visit, shown) | findings_context(visit, shown) | shown.viewer()
    return render(
        "playground.html",
        **context,
        **answer_context(visit),
        examples=groupby(examples().values(), lambda each: each.topic),
        caption_rows=shown.timeline.rows[: limits.CAPTIONS] if shown.work else [],
        comparing=bool(visit.options.get("vs")),
        upload_limits=UPLOAD_LIMITS,
        hint=DRAWING_HINT,
        drawn=True,
    )


def _first_example() -> Scenario:
    return next(iter(examples().values())).scenario


PLAYGROUND = Page(
    name="playground",
    title="Playground",
    actions=guarded(
        documents.actions | editing.actions | inspecting.actions | sharing.actions | authoring.actions
    ),
    start=_first_example,
    render=_render,
)


def warm_up() -> None:
    """Answers one request, so that the first visitor does not wait for imports, templates or a worker."""
    respond(PLAYGROUND, Request(number=1).model_dump_json(), Session())

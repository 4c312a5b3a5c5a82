"""The Lessons page."""

from typing import Any

from core.engine.documents import job_for
from core.findings import Finding, diagnose
from core.lessons.course import Lesson, lessons
from core.lessons.judging import Fault, judge
from core.scenario import links
from core.scenario.model import Scenario

from ..actions import documents, editing, inspecting, learning
from ..actions.learning import REPAIR, keep_edits, place_of, progress_of
from ..templating import render
from ..visit import Page, Visit
from . import predicting
from .editor import editor_context
from .predicting import outline_context, question_context, quiz_of, runner, said
from .showing import send_result, showing

# Findings and their fixes would do the exercise for the learner.
_LOOKS = {name: inspecting.actions[name] for name in ("whole", "orders", "python")}


def _predict(visit: Visit, lesson: Lesson) -> dict[str, Any]:
    visit.document = lesson.predict.scenario
    quiz = quiz_of(visit, lesson.predict.mistakes)
    answer = said(visit, quiz, progress_of(visit).of(lesson).answer)
    if answer is None:
        return question_context(visit, quiz) | {"asking": True}
    shown = showing(visit)
    send_result(visit, shown)
    marked = {"asking": False, "said": answer, "right": quiz.right}
    return outline_context(visit.scenario) | shown.viewer(editable=False) | marked


def _repair(visit: Visit, lesson: Lesson) -> dict[str, Any]:
    keep_edits(visit)
    shown = showing(visit)
    send_result(visit, shown)

    def findings(scenario: Scenario) -> list[Finding]:
        return diagnose(job_for(scenario), shown.ran.cancel).findings

    fault: Fault | None
    if shown.work is None:
        fault = Fault(f"The graph cannot run yet. {shown.problems[0].message}")
    elif shown.trace.error and shown.trace.error.limit:
        fault = Fault(shown.trace.error.message)
    else:
        name = ("fault", lesson.name, shown.key)
        fault = shown.work.get(name, lambda: judge(lesson.exercise, visit.scenario, runner(shown), findings))
    if fault is None:
        progress_of(visit).of(lesson).solved = True
    return editor_context(visit, shown) | shown.viewer() | {"asking": False, "fault": fault}


def _render(visit: Visit) -> str:
    lesson, part = place_of(visit)
    context = (_repair if part == REPAIR else _predict)(visit, lesson)
    progress, course = progress_of(visit), list(lessons().values())
    if progress.write() != visit.request.saved:
        visit.reply.saved = progress.write()
    titled = visit.scenario.model_copy(update={"title": lesson.title})
    options = {"ask": "1" * context["asking"], "step": "last"}
    return render(
        "lessons/page.html",
        **context,
        lesson=lesson,
        part=part,
        course=course,
        following=next(iter(course[lesson.number :]), None),
        solved=progress.solved,
        predicted=bool(progress.of(lesson).answer),
        playground=f"./#{links.fragment(links.pack(titled), options)}",
    )


def _first_scenario() -> Scenario:
    return next(iter(lessons().values())).predict.scenario


LESSONS = Page(
    name="lessons",
    title="Lessons",
    actions=documents.actions | editing.actions | _LOOKS | predicting.actions | learning.actions,
    start=_first_scenario,
    render=_render,
)

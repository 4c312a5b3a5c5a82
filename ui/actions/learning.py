"""Moving through the course, and keeping the learner's work in their browser."""

from urllib.parse import parse_qsl

from core.errors import Refused
from core.lessons.course import Lesson, lessons
from core.lessons.progress import Progress
from core.scenario import links

from ..views.predicting import hand_in, quiz_of
from ..visit import Actions, Visit
from . import documents
from .sharing import show_qr

actions = Actions()
PREDICT, REPAIR = "predict", "repair"


def progress_of(visit: Visit) -> Progress:
    """Read afresh for each request, and changed only where this tab acts, so that tabs can share it."""
    progress: Progress = visit.memo.setdefault("progress", Progress.read(visit.request.saved))
    return progress


def _place(options: dict[str, str]) -> tuple[Lesson, str]:
    lesson = lessons().get(options.get("lesson", "")) or next(iter(lessons().values()))
    return lesson, REPAIR if options.get("part") == REPAIR else PREDICT


def place_of(visit: Visit) -> tuple[Lesson, str]:
    return _place(visit.options)


def keep_edits(visit: Visit) -> None:
    """Only if this request made some: a tab that merely looks may be behind another."""
    lesson, part = place_of(visit)
    if part != REPAIR:
        return
    if visit.document != (visit.memo.get("loaded") or links.unpack(visit.request.fragment)):
        untouched = visit.document == lesson.exercise.scenario
        progress_of(visit).of(lesson).draft = "" if untouched else links.pack(visit.document)


def _enter(visit: Visit, options: dict[str, str]) -> None:
    keep_edits(visit)
    (lesson, part), progress = _place(options), progress_of(visit)
    progress.lesson, progress.part = lesson.name, part
    scenario = progress.draft(lesson) if part == REPAIR else lesson.predict.scenario
    mode = "present" if options.get("mode") == "present" else ""
    documents.replace_document(visit, scenario, {"lesson": lesson.name, "part": part, "mode": mode})
    visit.memo["loaded"] = scenario
    visit.reply.forget = True


@actions
def open(visit: Visit, fragment: str) -> None:
    """An address names a place in the course. The work there is always the learner's own."""
    progress = progress_of(visit)
    places = (dict(parse_qsl(fragment)), visit.options, {"lesson": progress.lesson, "part": progress.part})
    place = next(options for options in places if "lesson" in options)
    if place["lesson"] and place["lesson"] not in lessons():
        visit.reply.notice = f"There is no lesson `{place['lesson'][:40]}`. This is the first one."
    _enter(visit, place)


@actions
def go(visit: Visit, part: str, name: str) -> None:
    _enter(visit, {"lesson": name, "part": part})
    visit.reply.focus = "#lesson-title"


@actions
def choose_lesson(visit: Visit, name: str) -> None:
    """The focus stays in the menu, where arrow keys choose."""
    _enter(visit, {"lesson": name})


@actions
def restore(visit: Visit, fragment: str) -> None:
    if _place(links.read_fragment(fragment).options) != place_of(visit):
        raise Refused("There is nothing more to undo in this lesson.")
    documents.restore(visit, fragment)


@actions
def answer(visit: Visit, choice: str = "") -> None:
    lesson, _ = place_of(visit)
    progress_of(visit).of(lesson).answer = hand_in(visit, quiz_of(visit, lesson.predict.mistakes), choice)


@actions
def ask_again(visit: Visit) -> None:
    progress_of(visit).of(place_of(visit)[0]).answer = ""
    visit.reply.focus = "#question"


@actions
def qr(visit: Visit) -> None:
    """Names only the place, so that each learner gets their own answers and edits."""
    lesson, part = place_of(visit)
    base = (visit.request.base or links.DEFAULT_BASE).rstrip("/")
    show_qr(visit, f"{base}/{visit.page.title}#lesson={lesson.name}&part={part}", asks=True)


@actions
def reset(visit: Visit) -> None:
    visit.document = place_of(visit)[0].exercise.scenario
    visit.options |= {"pick": "", "edge": ""}


@actions
def apply_solution(visit: Visit) -> None:
    visit.document = place_of(visit)[0].exercise.solved
    visit.options |= {"pick": "", "edge": ""}
    visit.reply.focus = "#verdict"

"""One request being answered: the document and options that its events change, and the reply."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, TypeVar

from pydantic import ValidationError, validate_call

from core import limits
from core.engine.job import Job
from core.engine.pool import Cancelled, shared_pool
from core.errors import Refused
from core.scenario import links
from core.scenario.model import Document, Project, Scenario
from core.trace.model import Trace

from .fairness import answering
from .launch import is_owner
from .protocol import Event, Reply, Request
from .session import Session, Work

# What events can ask for beyond the page itself. "opened": the document is new to this tab.
Want = Literal["opened", "run", "findings", "fixes", "verdicts"]
F = TypeVar("F", bound=Callable[..., None])
_log = logging.getLogger(__name__)
_TOO_LARGE = "This is too large for a link. A reload still keeps it; to pass it on, download it under Share."
_OUR_FAULT = "Something went wrong on our side. Your work is as it was."


class Actions(dict[str, Callable[..., None]]):
    """Functions that the browser can call by name, as `name(visit, *arguments)`."""

    def __call__(self, function: F) -> F:
        self[function.__name__] = function
        return function


@dataclass(frozen=True)
class Page:
    name: str
    title: str
    actions: dict[str, Callable[..., None]]
    # The document shown when there is none yet. A page holds documents of that one type.
    start: Callable[[], Document]
    render: Callable[["Visit"], str]
    has_code_editor: bool = False


class Visit:
    def __init__(self, page: Page, request: Request, session: Session) -> None:
        self.page, self.request, self.session = page, request, session
        self.reply = Reply(number=request.number)
        self.document: Document = page.start()
        self.options: dict[str, str] = {}
        self.wants: set[Want] = set()
        # An edit that was refused, by the id of its field.
        self.refusals: dict[str, str] = {}
        # The line that the code editor should go to.
        self.line: int | None = None
        # What one part of answering leaves for a later part.
        self.memo: dict[str, Any] = {}
        self._packed: tuple[Document, str] | None = None

    @property
    def packed(self) -> str:
        """The document as a link holds it, compressed once however often it is asked for."""
        if self._packed is None or self._packed[0] is not self.document:
            self._packed = self.document, links.pack(self.document)
        return self._packed[1]

    @property
    def scenario(self) -> Scenario:
        if not isinstance(self.document, Scenario):
            raise Refused("That works only on a drawn graph.")
        return self.document

    @property
    def project(self) -> Project:
        if not isinstance(self.document, Project):
            raise Refused("That works only on pasted code.")
        return self.document

    @property
    def is_owner(self) -> bool:
        return is_owner(self.request.token)

    def work(self, job: Job) -> Work:
        return self.session.work(job, self.request.number)

    def run(self, job: Job, work: Work, name: str = "trace") -> Trace:
        return work.get(name, lambda: shared_pool().run(job, work.cancel, allow_unconfined=self.is_owner))

    def link(self, **options: str) -> str:
        """To what is on screen, with these options changed."""
        options = self.options | options
        link = links.make_link(
            self.document, self.request.base or links.DEFAULT_BASE, options.pop("step", "") or "last"
        )
        link = links.fragment(link, options)
        if len(link) > limits.LINK:
            raise Refused(f"With the pinned version, this is over a link's limit of {limits.LINK.text}.")
        return link


@cache
def _checked(action: Callable[..., None]) -> Callable[..., None]:
    return validate_call(config={"arbitrary_types_allowed": True})(action)


def _apply(visit: Visit, event: Event) -> None:
    before = visit.document, dict(visit.options)
    try:
        _checked(visit.page.actions[event.do[0]])(visit, *event.do[1:])
        if visit.document is not before[0]:
            _ = visit.packed  # refuses what could not be kept
        return
    except Refused as refusal:
        message = str(refusal)
    except (ValidationError, LookupError):
        # Usually a click on a page that has since changed.
        _log.warning("An action did not fit its document", exc_info=True)
        message = "That part is no longer there."
    visit.document, visit.options = before
    if event.origin.startswith("field-"):
        visit.refusals[event.origin] = message
    else:
        visit.reply.notice = message


def _answer(visit: Visit) -> None:
    if visit.request.fragment:
        try:
            link = links.read_fragment(visit.request.fragment)
            visit.document, visit.options = link.document, link.options
        except Refused as refusal:
            visit.reply.notice = str(refusal)
    for event in visit.request.events:
        _apply(visit, event)
    visit.reply.html = visit.page.render(visit)
    visit.reply.fragment = links.fragment(visit.packed, visit.options)
    if len(visit.reply.fragment) > limits.LINK:
        visit.reply.linkable = False
        if visit.reply.fragment.partition("&")[0] != visit.request.fragment.partition("&")[0]:
            visit.reply.notice = visit.reply.notice or _TOO_LARGE


def respond(page: Page, request: Any, session: Session) -> Reply | None:
    """None when there is nothing to say: no request yet, or a newer one has overtaken it."""
    try:
        visit = Visit(page, Request.model_validate_json(request), session)
    except ValidationError:
        return None
    try:
        with answering():
            _answer(visit)
    except Cancelled:
        return None
    except Exception as error:
        if not isinstance(error, Refused):
            _log.exception("A request failed")
        notice = str(error) if isinstance(error, Refused) else _OUR_FAULT
        return Reply(number=visit.request.number, fragment=visit.request.fragment, notice=notice)
    return visit.reply

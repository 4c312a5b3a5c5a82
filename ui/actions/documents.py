"""Opening, replacing and restoring the document, and the edits that any document takes."""

from typing import Any

from pydantic import Base64Bytes, BaseModel

from core import limits
from core.engine.pool import shared_pool
from core.errors import Refused
from core.scenario import edits, links
from core.scenario.model import Document, Path, Project

from ..visit import Actions, Visit

actions = Actions()
# The options that the browser owns, once it has been told where to start.
_BROWSERS = ("step", "key", "mode")


class Upload(BaseModel):
    name: str
    data: Base64Bytes


UPLOAD_LIMITS = {
    "limit": int(limits.FILE),
    "too-large": f"That is larger than the limit of {limits.FILE.text}.",
}


def replace_document(visit: Visit, document: Document, options: dict[str, str] | None = None) -> None:
    """A document of the other kind opens on its own page."""
    options = dict(options or {})
    if type(document) is not type(visit.document):
        page = links.CODE_PAGE if isinstance(document, Project) else ""
        visit.reply.go = f"{visit.request.base}{page}#{links.fragment(links.pack(document), options)}"
        return
    visit.document, visit.options = document, options
    visit.wants.add("opened")
    visit.reply.select = {name: options.get(name, "") for name in _BROWSERS}


@actions
def open(visit: Visit, fragment: str) -> None:
    """With no fragment, what this tab held before."""
    visit.wants.add("opened")
    link = links.read_link(fragment) if fragment else links.Link(visit.document, visit.options)
    if isinstance(link.document, Project) and not shared_pool().can_confine():
        link.options.pop("vs", None)  # Run must not start code that is not on screen
    replace_document(visit, link.document, link.options)


@actions
def restore(visit: Visit, fragment: str) -> None:
    """For undo and redo. What is pinned stays pinned."""
    link = links.read_fragment(fragment)
    visit.document = link.document
    visit.options |= {name: link.options.get(name, "") for name in ("pick", "edge", "file")}


@actions
def put(visit: Visit, path: Path, value: Any) -> None:
    visit.document = edits.put(visit.document, path, value)


@actions
def append(visit: Visit, path: Path, value: Any) -> None:
    visit.document = edits.append(visit.document, path, value)


@actions
def remove(visit: Visit, path: Path) -> None:
    if not path:
        raise Refused("There is nothing there to remove.")
    visit.document = edits.remove(visit.document, path)

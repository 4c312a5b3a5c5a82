"""What the browser and the server say to each other.

A request holds the document as last acknowledged and every event since, and its reply depends on
nothing else. So a request can be sent again, overtaken, or answered by a restarted server.
"""

from typing import Any

from pydantic import BaseModel, Field


class Event(BaseModel):
    # An action's name, then its arguments.
    do: list[Any] = Field(min_length=1)
    # The id of the element that it came from.
    origin: str = ""


class Request(BaseModel):
    number: int
    # As in a link: the document, then how it is shown.
    fragment: str = ""
    events: list[Event] = Field(default_factory=list)
    # The key of the result that the browser already holds.
    have: str = ""
    # The app's address as the browser sees it, also behind a proxy.
    base: str = ""
    token: str = ""
    # What this page keeps in the browser between visits.
    saved: str = ""


class Download(BaseModel):
    name: str
    text: str


class Reply(BaseModel):
    number: int
    fragment: str = ""
    # False keeps the fragment out of the address bar; the browser's own storage still holds it.
    linkable: bool = True
    html: str = ""
    # The timeline's rows, left out when the browser has them. See views/result.py.
    result: dict[str, Any] | None = None
    # What the browser shows of the result is out of date.
    stale: bool = False
    # The step to select, when the server knows better than the browser.
    select: dict[str, str] | None = None
    dialog: str | None = None
    notice: str = ""
    download: Download | None = None
    # A selector for the element that takes the focus.
    focus: str = ""
    # An action for the browser to send next, for work that must not delay this reply.
    then: str = ""
    # Another page that this link belongs on.
    go: str = ""
    saved: str | None = None
    # The page has moved on to other work, which undo must not reach back from.
    forget: bool = False

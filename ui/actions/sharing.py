"""Links, QR codes, embeds and downloads."""

import re
from collections.abc import Callable
from urllib.parse import urlsplit

from markupsafe import Markup

from core import limits
from core.engine.documents import python_of
from core.errors import Refused
from core.scenario.files import dumps
from core.scenario.model import Project, Scenario
from core.scripts import find_secrets
from core.trace.diagram import to_dot, to_svg
from core.trace.tables import to_csv, to_markdown

from .. import assets
from ..protocol import Download
from ..templating import render
from ..views.showing import Showing, showing
from ..visit import Actions, Visit

actions = Actions()
_DOWNLOADS = (
    ("To open again", (("scenario", "Scenario (JSON)"), ("python", "Python"))),
    ("Timeline", (("csv", "CSV"), ("markdown", "Markdown"), ("html", "HTML that steps offline"))),
    ("Diagram", (("svg", "SVG"), ("dot", "DOT"))),
)
_PLAIN = {"mode": "", "pick": "", "edge": ""}
_EXERCISE = {"ask": "1", "step": "", "key": "", "vs": ""}
_EMBED = Markup(
    '<iframe src="{}" title="A LangGraph run" width="100%" height="640" style="border:0"></iframe>'
)


def _held_back(visit: Visit, agreed: bool) -> bool:
    secrets = find_secrets(visit.document) if isinstance(visit.document, Project) and not agreed else []
    if secrets:
        visit.reply.dialog = render("dialogs/share.html", secrets=secrets)
    return bool(secrets)


@actions
def share(visit: Visit, despite_secrets: bool = False) -> None:
    if _held_back(visit, despite_secrets):
        return
    document = visit.document
    context: dict[str, object] = {
        "secrets": [],
        "downloads": _DOWNLOADS,
        "files": document.files if isinstance(document, Project) else (),
    }
    try:
        asks = isinstance(document, Scenario) and document.prediction is not None
        context["link"] = visit.link(mode="")
        context["exercise"] = asks and visit.link(**_PLAIN, **_EXERCISE)
        context["embed"] = str(
            _EMBED.format(visit.link(**_PLAIN | {"mode": "embed"}).replace("#", "?embed=true#"))
        )
    except Refused as refusal:
        context |= {"link": "", "no_link": str(refusal)}
    visit.reply.dialog = render("dialogs/share.html", **context)


@actions
def qr(visit: Visit, despite_secrets: bool = False, exercise: bool = False) -> None:
    if _held_back(visit, despite_secrets):
        return
    link = visit.link(**_PLAIN, **(_EXERCISE if exercise else {}))
    show_qr(visit, link, asks="&ask=" in link)


def show_qr(visit: Visit, link: str, *, asks: bool) -> None:
    import segno  # only a projector needs it

    try:
        code = segno.make_qr(link, error="L").svg_inline(
            light="white", omitsize=True, title="QR code of the link"
        )
    except segno.DataOverflowError:
        code = ""
    is_local = urlsplit(link).hostname in ("localhost", "127.0.0.1", "::1")
    visit.reply.dialog = render("dialogs/qr.html", code=Markup(code), link=link, is_local=is_local, asks=asks)


def _html(shown: Showing) -> str:
    return render(
        "standalone.html",
        title=getattr(shown.document, "title", ""),
        notes=getattr(shown.document, "notes", ""),
        result=shown.result(live=False),
        styles=assets.styles(),
        script=assets.script("standalone.js"),
        **shown.viewer(editable=False),
    )


_FORMATS: dict[str, tuple[str, Callable[[Showing], str]]] = {
    "scenario": ("json", lambda shown: dumps(shown.document)),
    "python": ("py", lambda shown: python_of(shown.document)),
    # The byte-order mark tells Excel that it is UTF-8.
    "csv": ("csv", lambda shown: "\ufeff" + to_csv(shown.timeline, limits.DOWNLOAD)),
    "markdown": ("md", lambda shown: to_markdown(shown.timeline)),
    "html": ("html", _html),
    "svg": ("svg", lambda shown: to_svg(to_dot(shown.shapes))),
    "dot": ("dot", lambda shown: to_dot(shown.shapes)),
}


@actions
def download(visit: Visit, format: str) -> None:
    suffix, write = _FORMATS[format]
    stem = re.sub(r"\W+", "-", getattr(visit.document, "title", "").lower()).strip("-")[:60] or "graph"
    visit.reply.download = Download(name=f"{stem}.{suffix}", text=write(showing(visit)))

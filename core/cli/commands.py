"""One function a command. Each prints its result and returns the exit status."""

from collections.abc import Callable

from ..engine.documents import python_of
from ..errors import Refused
from ..scenario import examples as bundled
from ..scenario.files import dumps
from ..scenario.links import DEFAULT_BASE, make_link
from ..scenario.model import Document, Project, Scenario
from ..scripts import find_secrets
from ..trace.choosing import choose_graph, shapes_of
from ..trace.diagram import Shapes, drawn_shapes, to_dot, to_svg
from .check import check
from .run import run
from .running import remark, trace_of
from .sources import read_source


def examples() -> int:
    width = max(map(len, bundled.examples()))
    for name, example in bundled.examples().items():
        print(f"{name:{width}}  {example.scenario.title}")
    return 0


def export(source: str, format: str) -> int:
    document = read_source(source)
    if format == "scenario":
        print(dumps(document), end="")
    elif format == "python":
        print(python_of(document), end="")
    else:
        dot = to_dot(_shapes(document))
        print(to_svg(dot) if format == "svg" else dot, end="")
    return 0


def _shapes(document: Document) -> Shapes:
    if isinstance(document, Scenario):
        return drawn_shapes(document)
    trace = trace_of(document)
    choice = choose_graph(trace)
    if choice is None:
        raise Refused(
            f"The code builds no graph to draw. {trace.error.headline if trace.error else ''}".strip()
        )
    return shapes_of(trace, choice)


def link(source: str, base: str, with_secrets: bool, input: str = "") -> int:
    document = read_source(source, input)
    if isinstance(document, Project):
        if not with_secrets and (secrets := find_secrets(document)):
            secret = secrets[0]
            raise Refused(
                f"`{secret.file}`, line {secret.line} holds what looks like an API key ({secret.masked}). "
                "Anyone with the link could read it. Remove it, or pass --with-secrets."
            )
        if len(document.files) > 1:
            remark(f"The link holds {', '.join(file.name for file in document.files)}.")
    print(make_link(document, base or DEFAULT_BASE))
    return 0


COMMANDS: dict[str, Callable[..., int]] = {
    "examples": examples,
    "run": run,
    "check": check,
    "export": export,
    "link": link,
}

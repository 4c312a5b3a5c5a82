"""The Your code page."""

from typing import Any

from core import limits
from core.engine.pool import shared_pool
from core.scenario.model import File, Project
from core.scripts import BadScript, find_secrets, install_advice, missing_lines
from core.trace.choosing import choose_graph, graph_choices
from core.trace.failure import Failure, Place
from core.trace.text import clipped, listed, plural

from ..actions import documents, inspecting, pasting, sharing
from ..actions.documents import UPLOAD_LIMITS
from ..templating import render
from ..visit import Page, Visit
from .findings import findings_context
from .showing import Showing, send_result, showing

_SAMPLE = """\
# Paste your own script here, or upload files or a notebook.
import operator
from typing import Annotated, TypedDict

from langgraph.graph import END, START, StateGraph


class State(TypedDict):
    steps: Annotated[list, operator.add]
    status: str


def draft(state: State):
    return {"steps": ["drafted"], "status": "draft"}


def review(state: State):
    return {**state, "status": "reviewed"}


builder = StateGraph(State)
builder.add_sequence([draft, review])
builder.add_edge(START, "draft")
builder.add_edge("review", END)

print(builder.compile().invoke({"steps": ["asked"]}))
"""


def _errors(shown: Showing) -> list[Failure]:
    refusal, trace = shown.refusal, shown.trace
    if refusal is not None:
        place = Place(file=refusal.file, line=refusal.line) if isinstance(refusal, BadScript) else None
        return [Failure(type="Not run", message=str(refusal), place=place)]
    errors = trace.script.cell_errors
    return [*errors, trace.error] if trace.error and trace.error not in errors else errors


def _graph_options(shown: Showing) -> list[tuple[str, str]]:
    options = []
    for number, choice in enumerate(graph_choices(shown.trace), 1):
        nodes = listed(node.name for node in shown.trace.shapes[choice.graph].nodes)
        failed = ", failed" * any(shown.trace.runs[index].error is not None for index in choice.runs)
        options.append(
            (str(choice.graph), f"Graph {number}: {nodes} ({plural(len(choice.runs), 'run')}{failed})")
        )
    return options


def _render(visit: Visit) -> str:
    project, shown = visit.project, showing(visit)
    send_result(visit, shown)
    # The address bar is a link too, and ends up in history and screenshots.
    has_secrets = bool(find_secrets(project))
    visit.reply.linkable = not has_secrets
    tab = visit.options.get("file", "")
    chosen = choose_graph(shown.trace, visit.options.get("graph", ""))
    context: dict[str, Any] = findings_context(visit, shown) | shown.viewer()
    if shown.work is None:
        context["banner"] = "This has not run yet. Press Run, or Ctrl+Enter."
    elif not shown.trace.runs and not shown.trace.failed:
        context["banner"] = "No graph was invoked." if chosen else "This code builds no graph."
    return render(
        "your_code.html",
        **context,
        project=project,
        tab=next((index for index in range(len(project.files)) if str(index) == tab), 0),
        jump=f"{visit.line} {visit.request.number}" if visit.line else "",
        trace=shown.trace,
        keep_diagram=visit.reply.stale,
        errors=_errors(shown),
        missing=missing_lines(project, shown.trace) if shown.work else [],
        advice=install_advice(shown.trace),
        output=clipped(shown.trace.stdout + shown.trace.stderr, limits.SHOWN_TEXT),
        graphs=_graph_options(shown),
        graph=str(chosen.graph) if chosen else "",
        confined=shared_pool().can_confine(),
        is_owner=visit.is_owner,
        has_secrets=has_secrets,
        comparing=bool(visit.options.get("vs")),
        upload_limits=UPLOAD_LIMITS,
        problems={},
        refusals=visit.refusals,
        drawn=False,
    )


YOUR_CODE = Page(
    name="your-code",
    title="Your code",
    actions=documents.actions | inspecting.actions | sharing.actions | pasting.actions,
    start=lambda: Project(files=(File(name="graph.py", text=_SAMPLE),)),
    render=_render,
    has_code_editor=True,
)

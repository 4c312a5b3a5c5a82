"""The Your code page."""

from typing import Any

from core.engine.pool import shared_pool
from core.scenario import edits
from core.scenario.model import File, Project
from core.scripts import BadScript, find_secrets, missing_lines, read_project, with_lines
from core.trace.choosing import choose_graph, graph_choices
from core.trace.failure import Failure, Place
from core.trace.text import listed, plural

from ..actions import documents, inspecting, sharing
from ..actions.documents import UPLOAD_LIMITS, Upload, replace_document
from ..templating import render
from ..visit import Actions, Page, Visit
from .findings import findings_context
from .showing import Showing, send_result, showing

actions = Actions()
_SHOWN_OUTPUT = 100_000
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


@actions
def run(visit: Visit) -> None:
    visit.session.forget_if_finished()
    visit.wants.add("run")


@actions
def upload(visit: Visit, files: list[Upload]) -> None:
    replace_document(visit, read_project([(file.name, file.data) for file in files]))
    visit.wants.add("run" if shared_pool().can_confine() else "opened")


@actions
def clear(visit: Visit) -> None:
    replace_document(visit, Project(files=(File(name="graph.py", text=""),)))


@actions
def open_file(visit: Visit, index: int) -> None:
    visit.options["file"] = str(index)


@actions
def run_this_file(visit: Visit, index: int) -> None:
    files = list(visit.project.files)
    visit.document = edits.put(visit.project, ("files",), [files.pop(index), *files])
    visit.options["file"] = ""
    run(visit)


@actions
def choose(visit: Visit, graph: str) -> None:
    visit.options["graph"] = graph


@actions
def add_lines(visit: Visit, lines: list[str]) -> None:
    visit.document = with_lines(visit.project, lines)
    run(visit)


@actions
def run_with_input(visit: Visit, suggested: str) -> None:
    visit.document = edits.put(visit.project, ("input",), visit.project.input or suggested)
    run(visit)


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
        jump=f"{visit.memo['line']} {visit.request.number}" if "line" in visit.memo else "",
        trace=shown.trace,
        keep_diagram=visit.reply.stale,
        errors=_errors(shown),
        missing=missing_lines(project, shown.trace) if shown.work else [],
        output=(shown.trace.stdout + shown.trace.stderr)[:_SHOWN_OUTPUT],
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
    actions=documents.actions | inspecting.actions | sharing.actions | actions,
    start=lambda: Project(files=(File(name="graph.py", text=_SAMPLE),)),
    render=_render,
    has_code_editor=True,
)

"""One function a command. Each prints its result and returns the exit status."""

import json
import sys

from ..engine.documents import job_for
from ..engine.pool import shared_pool
from ..errors import Refused
from ..scenario import examples as bundled
from ..scenario.files import dumps
from ..scenario.links import DEFAULT_BASE, make_link
from ..scenario.model import Document, Project, Scenario
from ..scripts import as_python, find_secrets, missing_lines
from ..trace import tables
from ..trace.choosing import choose_graph, shapes_of
from ..trace.diagram import Shapes, drawn_shapes, to_dot, to_svg
from ..trace.failure import Failure
from ..trace.model import Run, Trace
from ..trace.narration import explain, why_empty
from ..trace.text import Printer
from ..trace.timeline import Timeline
from .check import check, json_report
from .sources import read_source

__all__ = ["check", "examples", "export", "link", "run"]


def _trace(document: Document) -> Trace:
    # Whoever types the command started the program, and so may run code unconfined.
    return shared_pool().run(job_for(document), allow_unconfined=True)


def _remark(text: str) -> None:
    sys.stdout.flush()
    print(tables.for_terminal(text), file=sys.stderr)


def examples() -> int:
    width = max(map(len, bundled.examples()))
    for name, example in bundled.examples().items():
        print(f"{name:{width}}  {example.scenario.title}")
    return 0


def run(source: str, format: str, input: str) -> int:
    document = read_source(source)
    if input:
        if not isinstance(document, Project):
            raise Refused("`--input` is for code that builds a graph and never calls it.")
        document = document.model_copy(update={"input": input})
    if format == "json":
        report, trace, _ = json_report(job_for(document))
        print(json.dumps(report))
    else:
        trace = _trace(document)
        timeline = Timeline(trace)
        if timeline.rows or format != "table":
            print(
                {"table": tables.to_table, "csv": tables.to_csv, "markdown": tables.to_markdown}[format](
                    timeline
                ),
                end="",
            )
        if format == "table" and isinstance(document, Project) and trace.stdout:
            print(f"\nThe script printed:\n{tables.for_terminal(trace.stdout.rstrip())}")
        _explain(trace, timeline.printer)
    if isinstance(document, Project):
        _remark_on_script(document, trace)
    return int(trace.failed)


def _explain(trace: Trace, printer: Printer) -> None:
    failures: list[tuple[Failure, Run | None]] = [(each.error, each) for each in trace.runs if each.error]
    told = {(failure.type, failure.message) for failure, _ in failures}
    for failure in filter(None, [*trace.script.cell_errors, trace.error]):
        if (failure.type, failure.message) not in told:
            told.add((failure.type, failure.message))
            failures.append((failure, None))
    for failure, failed in failures:
        where = f"{failure.place.file}, line {failure.place.line}: " if failure.place else ""
        _remark(f"\n{explain(failure, failed, printer)}\n{where}{failure.type}: {failure.message}")
    for number, each in enumerate(trace.runs, 1):
        if not each.all_steps and not each.error:
            _remark(f"Run {number}: {why_empty(each)}")


def _remark_on_script(project: Project, trace: Trace) -> None:
    for sentence in trace.script.stood_in:
        _remark(sentence)
    if lines := missing_lines(project, trace):
        _remark("\n    ".join(["The code uses names that it never defines. Add:", *lines]))
    if trace.script.suggested_input and not trace.runs:
        _remark(f"The graph is never called. Give --input a value like {trace.script.suggested_input}")
    elif not trace.shapes and not trace.failed:
        _remark("The code builds no graph.")


def export(source: str, format: str) -> int:
    document = read_source(source)
    if format == "scenario":
        print(dumps(document), end="")
    elif format == "python":
        print(
            as_python(document) if isinstance(document, Project) else job_for(document).cells[0].source,
            end="",
        )
    else:
        dot = to_dot(_shapes(document))
        print(to_svg(dot) if format == "svg" else dot, end="")
    return 0


def _shapes(document: Document) -> Shapes:
    if isinstance(document, Scenario):
        return drawn_shapes(document)
    trace = _trace(document)
    choice = choose_graph(trace)
    if choice is None:
        raise Refused(
            f"The code builds no graph to draw. {trace.error.headline if trace.error else ''}".strip()
        )
    return shapes_of(trace, choice)


def link(source: str, base: str, with_secrets: bool) -> int:
    document = read_source(source)
    if isinstance(document, Project):
        for secret in [] if with_secrets else find_secrets(document):
            raise Refused(
                f"`{secret.file}`, line {secret.line} holds what looks like an API key ({secret.masked}). "
                "Anyone with the link could read it. Remove it, or pass --with-secrets."
            )
        if len(document.files) > 1:
            _remark(f"The link holds {', '.join(file.name for file in document.files)}.")
    print(make_link(document, base or DEFAULT_BASE))
    return 0

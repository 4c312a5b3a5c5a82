"""One function a command. Each prints its result and returns the exit status."""

import json
import sys

from ..engine.documents import job_for
from ..engine.pool import shared_pool
from ..scenario import examples as bundled
from ..scenario.files import dumps
from ..scenario.links import DEFAULT_BASE, make_link
from ..scenario.model import Document, Scenario
from ..trace import tables
from ..trace.diagram import Shapes, drawn_shapes, to_dot, to_svg, with_runs
from ..trace.model import Trace
from ..trace.narration import explain
from ..trace.report import report
from ..trace.timeline import Timeline
from .sources import read_source


def examples() -> int:
    width = max(map(len, bundled.examples()))
    for name, example in bundled.examples().items():
        print(f"{name:{width}}  {example.scenario.title}")
    return 0


def run(source: str, format: str) -> int:
    trace = shared_pool().run(job_for(read_source(source)))
    if format == "json":
        print(json.dumps(report(trace) | {"findings": []}))
        return int(trace.failed)
    timeline = Timeline(trace)
    if timeline.rows or format != "table":
        write = {"table": tables.to_table, "csv": tables.to_csv, "markdown": tables.to_markdown}[format]
        print(write(timeline), end="")
    sys.stdout.flush()
    _print_failures(trace, timeline)
    return int(trace.failed)


def _print_failures(trace: Trace, timeline: Timeline) -> None:
    failures = [(run.error, run) for run in trace.runs if run.error]
    if trace.error and not any(failure.message == trace.error.message for failure, _ in failures):
        failures.append((trace.error, None))  # type: ignore[arg-type]
    for failure, failed_run in failures:
        where = f"{failure.place.file}, line {failure.place.line}: " if failure.place else ""
        text = f"\n{explain(failure, failed_run, timeline.printer)}\n{where}{failure.type}: {failure.message}"
        print(tables.for_terminal(text), file=sys.stderr)


def export(source: str, format: str) -> int:
    document = read_source(source)
    if format == "scenario":
        print(dumps(document), end="")
    elif format == "python":
        print("\n\n".join(cell.source.rstrip("\n") for cell in job_for(document).cells))
    else:
        dot = to_dot(_shapes(document))
        print(to_svg(dot) if format == "svg" else dot, end="")
    return 0


def _shapes(document: Document) -> Shapes:
    if isinstance(document, Scenario):
        return drawn_shapes(document)
    trace = shared_pool().run(job_for(document))
    return with_runs({}, [run for run in trace.runs if run.shape is trace.runs[-1].shape])


def link(source: str, base: str) -> int:
    print(make_link(read_source(source), base or DEFAULT_BASE))
    return 0

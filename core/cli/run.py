"""The `run` command: the timeline, and why a run ended as it did."""

from ..scenario.model import Project
from ..scripts import install_advice, missing_lines
from ..trace import tables
from ..trace.failure import Failure
from ..trace.model import Run, Trace
from ..trace.narration import explain, why_empty
from ..trace.text import Printer
from ..trace.timeline import Timeline
from .check import as_json
from .running import remark, trace_and_diagnosis, trace_of, why_nothing_ran
from .sources import read_source

_TABLES = {"table": tables.to_table, "csv": tables.to_csv, "markdown": tables.to_markdown}


def run(source: str, format: str, input: str) -> int:
    document = read_source(source, input)
    if format == "json":
        trace, diagnosis = trace_and_diagnosis(document)
        print(as_json(trace, diagnosis))
    else:
        trace = trace_of(document)
        timeline = Timeline(trace)
        if timeline.rows or format != "table":
            print(_TABLES[format](timeline), end="")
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
        remark(f"\n{explain(failure, failed, printer)}\n{where}{failure.type}: {failure.message}")
    for number, each in enumerate(trace.runs, 1):
        if not each.all_steps and not each.error:
            remark(f"Run {number}: {why_empty(each)}")


def _remark_on_script(project: Project, trace: Trace) -> None:
    for sentence in trace.script.stood_in:
        remark(sentence)
    if lines := missing_lines(project, trace):
        remark("\n    ".join(["The code uses names that it never defines. Add:", *lines]))
    for sentence in install_advice(trace):
        remark(sentence)
    if not trace.runs and (trace.script.suggested_input or not trace.failed):
        remark(why_nothing_ran(trace))

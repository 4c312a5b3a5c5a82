"""The `check` command: what went wrong in a run, and what to change."""

import json
from collections import Counter
from typing import Any

from ..errors import Refused
from ..findings import Diagnosis, Finding
from ..scripts import install_advice
from ..trace.failure import Place
from ..trace.model import Trace
from ..trace.report import report
from ..trace.tables import for_terminal
from ..trace.text import listed, plural
from .running import remark, trace_and_diagnosis, why_nothing_ran
from .sources import read_source


def check(source: str, format: str, input: str = "") -> int:
    trace, diagnosis = trace_and_diagnosis(read_source(source, input))
    fails = trace.failed or any(finding.severity != "note" for finding in diagnosis.findings)
    if not trace.runs and not fails:
        raised = [f"A cell raised {failure.headline}" for failure in trace.script.cell_errors[:1]]
        causes = [f"Nothing was checked. {why_nothing_ran(trace)}", *raised, *install_advice(trace)]
        raise Refused("\n".join(causes))
    print(as_json(trace, diagnosis) if format == "json" else for_terminal(_as_text(trace, diagnosis)))
    for sentence in install_advice(trace):
        remark(sentence)
    if not trace.runs and trace.script.suggested_input:
        remark(why_nothing_ran(trace))
    return int(fails)


def as_json(trace: Trace, diagnosis: Diagnosis) -> str:
    return json.dumps(report(trace) | {"findings": list(map(_fields, diagnosis.findings))})


def _fields(finding: Finding) -> dict[str, Any]:
    fields = {name: getattr(finding, name) for name in ("kind", "severity", "key", "node", "step")}
    return fields | {
        "line": finding.place.line if finding.place else None,
        "file": finding.place.file if finding.place else None,
        "message": finding.message,
        "advice": finding.advice,
    }


def _as_text(trace: Trace, diagnosis: Diagnosis) -> str:
    job, findings = diagnosis.job, diagnosis.findings

    def at(place: Place | None) -> str:
        # A drawn graph's lines are not ones that its author has seen.
        return f"{place.file}:{place.line}: " if place and job.kind == "script" else ""

    blocks = [
        f"{at(f.place)}{f.severity}: {f.kind}{'' if f.step is None else f' in step {f.step}'}\n  "
        f"{f.message}\n  {f.advice}"
        for f in findings
    ]
    counts = Counter(finding.severity for finding in findings)
    summary = listed(plural(count, severity) for severity, count in counts.items()) or "No findings"
    if failure := diagnosis.unexplained(trace):
        blocks.append(
            f"{at(failure.place)}error: the run failed, and no rule covers why\n  {failure.type}: "
            f"{failure.message}"
        )
        summary += ", but the run failed"
    elif not trace.failed and (stop := diagnosis.trace.error):
        summary += f", but the checks ended early. {stop.message.rstrip('.')}"
    return "\n\n".join([*blocks, f"{summary}."])

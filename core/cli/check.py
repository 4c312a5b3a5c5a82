"""The `check` command: what went wrong in a run, and what to change."""

import json
from collections import Counter
from typing import Any

from ..findings import Diagnosis, Finding
from ..trace.failure import Place
from ..trace.model import Trace
from ..trace.report import report
from ..trace.tables import for_terminal
from ..trace.text import listed, plural
from .running import trace_and_diagnosis
from .sources import read_source


def check(source: str, format: str) -> int:
    trace, diagnosis = trace_and_diagnosis(read_source(source))
    print(as_json(trace, diagnosis) if format == "json" else for_terminal(_as_text(trace, diagnosis)))
    return int(trace.failed or any(finding.severity != "note" for finding in diagnosis.findings))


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
    elif not trace.runs and not findings:
        summary += ": no graph ran"
    return "\n\n".join([*blocks, f"{summary}."])

"""The `check` command: what went wrong in a run, and what to change."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from ..engine.documents import job_for
from ..engine.job import Job
from ..engine.pool import shared_pool
from ..findings import Diagnosis, Finding, diagnose
from ..trace.failure import Place
from ..trace.model import Trace
from ..trace.report import report
from ..trace.tables import for_terminal
from ..trace.text import listed, plural
from .sources import read_source


def _run_twice(job: Job) -> tuple[Trace, Diagnosis]:
    """States and failures come from a plain run, which the probes cannot have touched."""
    pool = shared_pool()
    # Whoever types the command started the program, and so may run code unconfined.
    with ThreadPoolExecutor(1) as thread:
        probed = thread.submit(diagnose, job, allow_unconfined=True)
        return pool.run(job, allow_unconfined=True), probed.result()


def json_report(job: Job) -> tuple[dict[str, Any], Trace, list[Finding]]:
    trace, diagnosis = _run_twice(job)
    findings = diagnosis.findings
    return report(trace) | {"findings": [_as_json(finding) for finding in findings]}, trace, findings


def check(source: str, format: str) -> int:
    job = job_for(read_source(source))
    if format == "json":
        whole, trace, findings = json_report(job)
        print(json.dumps(whole))
    else:
        trace, diagnosis = _run_twice(job)
        findings = diagnosis.findings
        print(for_terminal(_as_text(trace, diagnosis)))
    return int(trace.failed or any(finding.severity != "note" for finding in findings))


def _as_json(finding: Finding) -> dict[str, Any]:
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

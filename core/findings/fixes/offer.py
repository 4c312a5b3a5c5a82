"""Reruns each proposed change, and says what came of it."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass

from ... import limits
from ...engine.documents import job_for
from ...errors import Refused
from ...scenario.model import Document, Project, Scenario
from ...trace.changes import count_items, is_collection
from ...trace.text import plural
from ..model import Diagnosis, Finding
from ..review import diagnose
from ..scan import nearest_key
from .case import Case
from .drawn import DrawnEditor
from .editor import Editor
from .pages import changed_lines
from .pasted import PastedEditor
from .proposals import PROPOSALS

# A longer value is summed up by its number of items.
_SHORT = 40


@dataclass(frozen=True)
class Fix:
    label: str
    document: Document
    outcome: str
    # Errors and warnings that the rerun has and the first run had not.
    new_findings: list[Finding]
    # The rerun ran, and no longer has the finding.
    proved: bool
    # A unified diff, for pasted code.
    changed_lines: str = ""


def offer_fixes(
    document: Document,
    diagnosis: Diagnosis,
    finding: Finding,
    cancel: threading.Event | None = None,
    allow_unconfined: bool = False,
) -> list[Fix]:
    """Best first. Only pasted code that could not be rerun to its end gets a fix that is not proved."""
    case = Case(diagnosis, finding)
    known = {other.cause for other in diagnosis.findings}
    fixes: list[Fix] = []
    for label, changed in _candidates(document, case):
        try:
            job = job_for(changed).model_copy(update={"seed": diagnosis.job.seed})
        except Refused:  # the change does not fit this document
            continue
        rerun = diagnose(job, cancel, allow_unconfined)
        if any(other.cause == finding.cause for other in rerun.findings):
            continue
        new = [other for other in rerun.findings if other.cause not in known and other.severity != "note"]
        failure = rerun.unexplained()
        if _breaks(diagnosis, rerun, finding, new) or (failure and isinstance(document, Scenario)):
            continue
        diff = (
            changed_lines(document, changed)
            if isinstance(document, Project) and isinstance(changed, Project)
            else ""
        )
        fixes.append(Fix(label, changed, _outcome(case, rerun), new, failure is None, diff))
        if sum(fix.proved and not fix.new_findings for fix in fixes) == limits.FIXES:
            break
    return sorted(fixes, key=lambda fix: (not fix.proved, _harm(fix)))[: limits.FIXES]


def _harm(fix: Fix) -> tuple[int, int]:
    return sum(finding.severity == "error" for finding in fix.new_findings), len(fix.new_findings)


def _breaks(first: Diagnosis, rerun: Diagnosis, finding: Finding, new: list[Finding]) -> bool:
    """Whether the change brought a failure, as against letting the run go on to a later one."""
    errors = [other for other in new if other.severity == "error"]
    if not first.trace.failed:
        return rerun.trace.failed
    same_cell = any(other.key == finding.key and (other.step or 0) <= (finding.step or 0) for other in errors)
    return same_cell or (
        finding.severity != "error"
        and (bool(errors) or _kind_of_failure(rerun) not in (None, _kind_of_failure(first)))
    )


def _kind_of_failure(diagnosis: Diagnosis) -> str | None:
    failure = diagnosis.unexplained()
    return failure.type if failure else None


def _candidates(document: Document, case: Case) -> Iterator[tuple[str, Document]]:
    editor: Editor = (
        DrawnEditor(document, case) if isinstance(document, Scenario) else PastedEditor(document, case)
    )
    seen = [document]
    for label, changed in PROPOSALS[case.finding.kind](case, editor) if case.hits else ():
        if changed is not None and changed not in seen:
            seen.append(changed)
            yield label, changed


def _outcome(case: Case, rerun: Diagnosis) -> str:
    """As in "27 sources, no error", at the end of the run that had the finding."""
    trace = rerun.trace
    failure = trace.error or next((run.error for run in trace.runs if run.error), None)
    ending = f"then {failure.type}" if failure else "no error"
    # A change can leave fewer runs than there were, and a finding can come before any.
    index = int(case.row.address.partition(".")[0]) if case.row else len(trace.runs)
    runs = [run for top in trace.runs[index : index + 1] or trace.runs[-1:] for run in top.walk()]
    if not case.key:
        times = sum(step.nodes.count(case.node) for run in runs for step in run.steps)
        return f"`{case.node}` runs {'once' if times == 1 else f'{times:,} times'}, {ending}"
    keys = [case.key, *filter(None, [case.row and nearest_key(case.key, case.row)])]
    states = [run.state for run in runs]
    key, value = next(((key, state[key]) for key in keys for state in states if key in state), ("", None))
    if value is None:
        return ending
    shown, count = case.scan.printer.show(value, _SHORT + 1), count_items(value)
    if not is_collection(value) or (len(shown) <= _SHORT and "…" not in shown):
        return f"`{key}` is {case.scan.show(value)}, {ending}"
    amount = f"{count:,} {key}" if key.endswith("s") and count > 1 else f"{plural(count, 'item')} in `{key}`"
    return f"{amount}, {ending}"

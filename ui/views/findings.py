"""Findings and their fixes. Both follow the timeline in replies of their own, so they never delay it."""

from typing import Any

from core.errors import Refused
from core.findings import Diagnosis, Fix, diagnose, offer_fixes

from ..visit import Visit
from .showing import Showing

# Each fix is a whole rerun, so they come unasked only for the first findings of a quick run.
_UNASKED_FIXES = 2
_QUICK_SECONDS = 0.4


def diagnosis_of(visit: Visit, shown: Showing) -> Diagnosis:
    work = shown.ran
    return work.get("diagnosis", lambda: diagnose(work.job, work.cancel, allow_unconfined=visit.is_owner))


def _fixes_name(visit: Visit, index: int) -> tuple[object, ...]:
    # A fix holds the whole document, whose notes can change while its job stays the same.
    return "fixes", index, visit.packed


def fixes_for(visit: Visit, shown: Showing, index: int) -> list[Fix]:
    diagnosis, work = diagnosis_of(visit, shown), shown.ran
    finding = diagnosis.findings[index]
    return work.get(
        _fixes_name(visit, index),
        lambda: offer_fixes(visit.document, diagnosis, finding, work.cancel, allow_unconfined=visit.is_owner),
    )


def findings_context(visit: Visit, shown: Showing) -> dict[str, Any]:
    """What findings.html needs. `findings` is None while they are still to come."""
    work = shown.work
    error = shown.trace.error
    if visit.reply.stale:  # the last findings stay, dimmed, while one of them is being fixed by hand
        return {"findings": None, "checked": False}
    # A run that never ends has one thing wrong with it, which the timeline already says.
    if work is None or (error and error.never_ended):
        return {"findings": [], "checked": False}
    try:
        diagnosis = diagnosis_of(visit, shown) if "findings" in visit.wants else work.ready("diagnosis")
        if diagnosis is None:
            visit.reply.then = "look_for_findings"
            return {"findings": None, "checked": False}
        unasked = _UNASKED_FIXES if work.seconds["diagnosis"] < _QUICK_SECONDS else 0
        findings = []
        for index, finding in enumerate(diagnosis.findings):
            coming = index < unasked and finding.severity != "note"
            is_due = coming and "fixes" in visit.wants
            fixes = fixes_for(visit, shown, index) if is_due else work.ready(_fixes_name(visit, index))
            if fixes is None and coming:
                visit.reply.then = "look_for_fixes"
            findings.append((finding, fixes, coming))
    except Refused as refusal:  # the server is busy; the timeline still stands
        visit.reply.notice = str(refusal)
        return {"findings": [], "checked": False}
    return {
        "findings": findings,
        "checked": not diagnosis.trace.failed and not shown.trace.failed and bool(shown.trace.runs),
    }

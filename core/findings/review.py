"""Applies every rule to a trace, and keeps one finding for each cause."""

import threading
from dataclasses import replace

from ..engine.job import Job
from ..engine.pool import shared_pool
from ..trace.model import Trace
from .model import SEVERITIES, Diagnosis, Finding, Hit, Rule
from .rules import RULES
from .scan import Scan


def diagnose(job: Job, cancel: threading.Event | None = None, allow_unconfined: bool = False) -> Diagnosis:
    """Runs the job with probes, and says what went wrong in it."""
    trace = shared_pool().run(job.model_copy(update={"probes": True}), cancel, allow_unconfined)
    return Diagnosis(job, trace, findings_in(trace))


def findings_in(trace: Trace) -> list[Finding]:
    """Errors first, then warnings, then notes, each in the order of the rules."""
    scan = Scan(trace)
    found: list[Finding] = []
    for rule in RULES.values():
        causes: dict[tuple[str | None, ...], Finding] = {}
        for hit in rule.find(scan):
            finding = finding_of(rule, hit)
            first = causes.setdefault(finding.cause, finding)
            if _gravity(finding) < _gravity(first):
                causes[finding.cause] = finding
        found += causes.values()
    return sorted(_without_symptoms(found), key=_gravity)


def _gravity(finding: Finding) -> int:
    return SEVERITIES.index(finding.severity)


def finding_of(rule: Rule, hit: Hit) -> Finding:
    row = hit.row
    inside = row.inside if row else ()
    by_key = [hit.key] if "key" in rule.one_for_each else []
    by_node = [*inside, hit.node] if "node" in rule.one_for_each else []
    return Finding(
        kind=rule.kind,
        severity=hit.severity or rule.severity,
        key=hit.key,
        node=hit.node,
        step=row.step.number if row else None,
        place=hit.place or (row.run.place if row else None),
        address=row.address if row else None,
        message=hit.message[0].upper() + hit.message[1:],
        advice=hit.advice,
        inside=inside,
        variant=hit.variant,
        keys=tuple(dict.fromkeys(key for key in (hit.key, *hit.also) if key is not None)),
        cause=(rule.kind, *by_key, *by_node),
    )


def _without_symptoms(found: list[Finding]) -> list[Finding]:
    """`found` is in the order of the rules, so at one cell the earlier rule wins."""
    by_key: dict[str, list[Finding]] = {}
    for finding in found:
        for key in finding.keys if finding.severity != "note" else ():
            by_key.setdefault(key, []).append(finding)

    def cause_of(finding: Finding) -> Finding | None:
        others = [other for other in by_key.get(finding.key or "", ()) if other.kind != finding.kind]
        return next((other for other in others if finding.kind in RULES[other.kind].explains), None)

    causes = [(finding, cause_of(finding)) for finding in found]
    fatal = {cause.cause for finding, cause in causes if cause and finding.severity == "error"}
    kept: list[Finding] = []
    cells: dict[tuple[str | None, ...], str] = {}
    for finding in sorted((finding for finding, cause in causes if cause is None), key=_gravity):
        cell = (finding.address, finding.key)
        if finding.address is None or cells.setdefault(cell, finding.kind) == finding.kind:
            kept.append(replace(finding, severity="error") if finding.cause in fatal else finding)
    return kept

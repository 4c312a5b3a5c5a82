"""A finding, and the rule that gives it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from ..engine.job import Job
from ..trace.failure import Failure, Place
from ..trace.model import Trace
from ..trace.timeline import Row

if TYPE_CHECKING:
    from .scan import Scan

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")


@dataclass(frozen=True, kw_only=True)
class Hit:
    """One sighting of a rule's fault. A loop gives many."""

    row: Row | None
    key: str | None
    node: str | None
    place: Place | None
    message: str
    advice: str
    # In place of the rule's own.
    severity: Severity | None = None
    # Which form the fault took, where that decides the fix.
    variant: str = ""
    # How many of the update's items are new, where a fix keeps only those.
    amount: int = 0
    # Further keys that the same cause reaches.
    also: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Rule:
    kind: str
    severity: Severity
    description: str
    find: Callable[["Scan"], Iterable[Hit]]
    # What two hits share when they have one cause.
    one_for_each: Literal["key", "node", "node and key"] = "node and key"
    # The kinds that are only its symptoms, when they are found on the same key.
    explains: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Finding:
    kind: str
    severity: Severity
    key: str | None
    node: str | None
    step: int | None
    place: Place | None
    address: str | None
    message: str
    advice: str
    # The nodes that hold its subgraph, outermost first.
    inside: tuple[str, ...] = ()
    variant: str = ""
    # Every key that the cause reaches.
    keys: tuple[str, ...] = ()
    # Equal for the same cause in another run of the document.
    cause: tuple[str | None, ...] = ()


@dataclass(frozen=True)
class Diagnosis:
    job: Job
    trace: Trace
    findings: list[Finding]

    def unexplained(self, plain: Trace | None = None) -> Failure | None:
        """The first failure that no finding accounts for, in this run or a plain run of the same job."""
        trace = plain or self.trace
        explained = {key for finding in self.findings if finding.severity == "error" for key in finding.keys}
        failures = [run.error for run in trace.runs if run.error]
        known = {refusal.message for refusal in self.trace.refusals}
        known |= {failure.message for failure in failures if failure.key in explained}
        every = [*failures, *trace.script.cell_errors, trace.error]
        return next((failure for failure in every if failure and failure.message not in known), None)

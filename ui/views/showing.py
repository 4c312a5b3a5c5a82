"""Runs the visit's document and gathers what the viewer shows of it."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from core import limits
from core.engine.documents import job_for
from core.engine.job import Job
from core.engine.pool import shared_pool
from core.errors import Refused
from core.scenario import links
from core.scenario.drawing import edge_that_closes_a_loop
from core.scenario.generate import generate
from core.scenario.listing import Problem
from core.scenario.model import Document, Path, Scenario
from core.trace.choosing import choose_graph, shapes_of
from core.trace.diagram import Shapes, drawn_shapes, with_runs
from core.trace.durations import timed_steps
from core.trace.model import Trace
from core.trace.narration import explain
from core.trace.placing import place_failures, turns_of_runs
from core.trace.text import Printer
from core.trace.timeline import Timeline

from ..session import Work
from ..templating import names
from ..visit import Visit
from .result import Result
from .stage import Stage


@dataclass
class Showing:
    document: Document
    # Changes whenever the timeline could.
    key: str
    # None while the document cannot run, or has not been asked to.
    work: Work | None = None
    trace: Trace = field(default_factory=Trace)
    # The runs on screen, by index: all of a drawn scenario's, and those of a script's chosen graph.
    runs: list[int] = field(default_factory=list)
    shapes: Shapes = field(default_factory=dict)
    turns: dict[int, int] | None = None
    problems: list[Problem] = field(default_factory=list)
    # Why a script cannot run.
    refusal: Refused | None = None

    @cached_property
    def stage(self) -> Stage:
        return Stage(self.shapes, self.document if isinstance(self.document, Scenario) else None)

    @cached_property
    def timeline(self) -> Timeline:
        return self.ran.get(("timeline", *self.runs), lambda: Timeline(self.trace, self.runs))

    @property
    def ran(self) -> Work:
        if self.work is None:
            raise Refused("That needs a result, and this version has not run.")
        return self.work

    def result(self, *, pinned: Timeline | None = None, live: bool = True) -> dict[str, Any]:
        captions = self.document.captions if isinstance(self.document, Scenario) else {}
        result = Result(self.timeline, self.stage, captions, self.turns, pinned, live, self.ran.cancel)
        return result.payload(self.key)

    def viewer(self, *, editable: bool = True) -> dict[str, Any]:
        """What viewer.html needs."""
        timing = timed_steps(self.trace.runs, self.document) if isinstance(self.document, Scenario) else []
        return {
            "figures": self.stage.figures(editable=editable),
            "colour": self.stage.colour_class,
            "timing": timing,
            "banner": names(self._banner()),
            "endless_edge": self._endless_edge() if editable else None,
        }

    def _endless_edge(self) -> tuple[Path, str, str] | None:
        error = self.trace.error
        if error and error.never_ended and isinstance(self.document, Scenario):
            return edge_that_closes_a_loop(self.document)
        return None

    def _banner(self) -> str:
        error = self.trace.error
        if self.work is None:
            return f"This cannot run yet. {self.problems[0].message}" if self.problems else ""
        rows_explain = any(row.status == "failed" for row in self.timeline.rows)
        if error is None or (rows_explain and not error.limit) or not isinstance(self.document, Scenario):
            return ""
        if error.limit:
            return f"{error.message} The steps so far are below."
        if error.type == "GraphRecursionError":
            return (
                f"`GraphRecursionError`: the graph kept looping until the limit of {limits.DRAWN_STEPS.text}."
            )
        failed = next((run for run in self.trace.runs if run.error), None)
        return f"{explain(error, failed, Printer())} {error.headline}"


def showing(visit: Visit) -> Showing:
    known: Showing | None = visit.memo.get("showing")
    viewed = [visit.options.get(name, "") for name in ("vs", "graph")]
    key = hashlib.sha256("&".join([visit.packed, *viewed]).encode()).hexdigest()[:16]
    if known is None or known.key != key or known.work is None:
        known = visit.memo["showing"] = Showing(visit.document, key)
        (_run_scenario if isinstance(visit.document, Scenario) else _run_project)(visit, known)
    return known


def _run_scenario(visit: Visit, shown: Showing) -> None:
    generated = generate(visit.scenario)
    shown.problems = list(generated.problems)
    if not shown.problems:
        job = Job.drawn(generated.source)
        shown.work = visit.work(job)
        shown.trace = visit.run(job, shown.work)
        shown.runs = list(range(len(shown.trace.runs)))
        shown.turns = turns_of_runs(generated, shown.trace)
        shown.problems = place_failures(visit.scenario, generated, shown.trace)
    shown.shapes = with_runs(drawn_shapes(visit.scenario), shown.trace.runs)


def _run_project(visit: Visit, shown: Showing) -> None:
    """Code runs when asked to. A link asks only where the code is confined."""
    asked = "run" in visit.wants or ("opened" in visit.wants and shared_pool().can_confine())
    try:
        job = job_for(visit.project)
        # A restarted server has lost the run whose result the browser still shows.
        lost = visit.request.have == shown.key and shared_pool().can_confine()
        if not (asked or lost or visit.session.has_started(job)):
            return
        work = visit.work(job)
        shown.trace, shown.work = visit.run(job, work), work
    except Refused as refusal:
        shown.refusal = refusal if asked else None
        return
    if choice := choose_graph(shown.trace, visit.options.get("graph", "")):
        shown.runs, shown.shapes = choice.runs, shapes_of(shown.trace, choice)


def _pinned(visit: Visit, shown: Showing) -> Timeline | None:
    if not visit.options.get("vs"):
        return None
    try:
        document = links.unpack(visit.options["vs"])
        if type(document) is not type(visit.document):
            raise Refused("A drawn graph and pasted code cannot be compared.")
        trace = visit.run(job_for(document), shown.ran, visit.options["vs"])
    except Refused as refusal:
        del visit.options["vs"]
        visit.reply.notice = f"The pinned version cannot be shown. {refusal}"
        return None
    choice = choose_graph(trace, visit.options.get("graph", ""))
    return Timeline(trace, choice.runs if choice else [])


def send_result(visit: Visit, shown: Showing, *, hidden: bool = False) -> None:
    """With `hidden`, the browser gets an empty timeline: an answer must not be there to peek at."""
    if hidden or (shown.work is None and "opened" in visit.wants):
        visit.reply.result = Result(Timeline(Trace()), shown.stage).payload("")
    elif shown.work is None:
        visit.reply.stale = True
    elif visit.request.have != shown.key or "run" in visit.wants:
        visit.reply.result = shown.result(pinned=_pinned(visit, shown))

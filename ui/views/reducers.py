"""The Reducers page."""

from functools import lru_cache
from typing import Any

from markupsafe import Markup
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from core import limits
from core.engine.job import Job
from core.errors import Refused
from core.scenario import links
from core.scenario.listing import Problem
from core.scenario.model import Path, Scenario
from core.scenario.reducers import KEY_TYPES, MISTAKES, REDUCERS
from core.trace.model import Trace
from core.workshop.behaviour import QUESTIONS, Verdict, examine
from core.workshop.bench import CUSTOM_PATH, START_PATH, Bench, opening, update_path
from core.workshop.outcomes import Table

from ..actions.bench import actions
from ..session import Work
from ..templating import render
from ..visit import Page, Visit


def _playground_link(scenario: Scenario) -> str:
    titled = scenario.model_copy(update={"title": f"Reducer: {REDUCERS[scenario.keys[0].reducer].label}"})
    return f"./#{links.fragment(links.pack(titled), {'step': 'last'})}"


@lru_cache(maxsize=64)
def _highlighted(code: str) -> Markup:
    return Markup(highlight(code, PythonLexer(), HtmlFormatter()))


def _verdicts(visit: Visit, bench: Bench, work: Work) -> list[Verdict] | None:
    """None until a later reply brings them."""

    def run(job: Job) -> Trace:
        return visit.run(job, work, job.cells[-1].source)

    name = ("verdicts", bench.key.reducer)
    # An edit that overtook the follow-up arrives with it, and must not wait for it.
    if "verdicts" in visit.wants and len(visit.request.events) == 1:
        try:
            return work.get(name, lambda: examine(bench, run))
        except Refused as refusal:  # the server is busy; the table still stands
            return [Verdict(question, sentence=str(refusal)) for question in QUESTIONS]
    verdicts: list[Verdict] | None = work.ready(name)
    if verdicts is None:
        visit.reply.then = "look_for_counter_examples"
    return verdicts


def _results(visit: Visit, bench: Bench) -> dict[str, Any]:
    if not bench.using("replace").can_run():
        return {"table": None, "verdicts": None}
    table = Table(bench)
    work = visit.work(table.job)
    outcomes = work.get("table", lambda: table.run(lambda job: visit.run(job, work)))
    return {"table": outcomes, "verdicts": _verdicts(visit, bench, work) if bench.can_run() else None}


def _render(visit: Visit) -> str:
    bench = Bench.read(visit.scenario)
    problems: dict[Path, list[Problem]] = {problem.path: [problem] for problem in bench.problems()}
    code = bench.code()
    return render(
        "reducers/page.html",
        **_results(visit, bench),
        bench=bench,
        suited=[reducer for reducer in bench.reducers if reducer.group != MISTAKES],
        mistakes=[reducer for reducer in bench.reducers if reducer.group == MISTAKES],
        code=code,
        highlighted=_highlighted(code),
        questions=QUESTIONS,
        types=[(kind, kind) for kind in KEY_TYPES],
        most_updates=limits.UPDATES,
        start_path=START_PATH,
        custom_path=CUSTOM_PATH,
        update_path=update_path,
        playground_link=_playground_link,
        link=f"{visit.request.base}Reducers#{links.fragment(links.pack(visit.document), {'step': 'last'})}",
        problems=problems,
        refusals=visit.refusals,
    )


REDUCERS_PAGE = Page(
    name="reducers",
    title="Reducers",
    actions=actions,
    start=lambda: opening("list").scenario(),
    render=_render,
)

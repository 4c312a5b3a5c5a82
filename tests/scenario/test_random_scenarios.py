from collections import Counter
from random import Random

from hypothesis import given, note, settings
from hypothesis import strategies as st

from core.scenario.files import dumps, loads
from core.scenario.generate import generate
from core.scenario.links import make_link, read_link
from core.scenario.reducers import KEY_TYPES, REDUCERS
from core.trace.report import report
from core.trace.timeline import Timeline
from tests.scenario.plain_langgraph import canonical, run_plainly
from tests.scenario.random_scenarios import ODD_NAMES, random_scenario

SCENARIOS = 200
IN_WRITES = ("Overwrite", "RemoveMessage", "REMOVE_ALL_MESSAGES", "trim_messages", "re.sub", "interrupt")
CONSTRUCTS = {
    *(f"reducer {name}" for name in REDUCERS if name != "bare_max"),
    *(f"type {name}" for name in KEY_TYPES),
    *(f"{place} {name}" for name in ODD_NAMES for place in ("key", "node")),
    *("typeddict", "pydantic", "dataclass", "input", "resume", "fork", "update", "second thread"),
    *("parallel", "join", "route", "loop", "Send", "Command", "defer", "subgraph", "model", "in place"),
    *IN_WRITES,
}


def constructs_that_ran(scenario, trace):
    for run in trace.runs:
        yield from (scenario.style, run.kind)
        if run.thread not in (None, "1"):
            yield "second thread"
        for step in run.steps:
            for write in step.writes:
                key = scenario.key(write.key)
                yield from (f"type {key.type}", f"key {key.name}")
                if write.how in ("reduced", "replaced"):
                    yield f"reducer {key.reducer}"
            for task in step.tasks:
                if node := scenario.node(task.node):
                    yield f"node {node.name}"
                    yield from constructs_of_task(scenario, node, task, step)


def constructs_of_task(scenario, node, task, step):
    route = scenario.route(node.name)
    sources = [source for source, target in scenario.edges if target == node.name and scenario.node(source)]
    facts = {
        "parallel": len(set(step.nodes)) > 1,
        "join": node.join and len(sources) > 1,
        "route": route and not route.command and task.goto,
        "Command": route and route.command and not node.graph and task.goto,
        "loop": node.name in task.goto,
        "Send": task.payload,
        "defer": node.defer,
        "subgraph": task.subruns,
        "model": task.model_calls,
        "in place": node.in_place and step.edited,
    }
    facts |= {word: word in "".join(node.writes.values()) for word in IN_WRITES}
    return [name for name, holds in facts.items() if holds]


def check(scenario, run):
    assert loads(dumps(scenario)) == scenario
    assert read_link(make_link(scenario)).document == scenario

    trace = run(scenario)
    recorded = report(trace)
    runs, updates, error = run_plainly(generate(scenario).source)
    assert [
        [(step["step"], sorted(step["nodes"]), canonical(step["state"])) for step in one["steps"]]
        for one in recorded["runs"]
    ] == runs
    assert [
        canonical(one["steps"][-1]["state"]) for one in recorded["updates"] if not one["error"]
    ] == updates
    assert (trace.error and trace.error.type) == error
    assert len(Timeline(trace).sections) == len(trace.runs)
    return trace


def test_random_scenarios_match_plain_langgraph_at_every_step(run):
    reached, endings = set(), Counter()

    # Every seed is tried, so what is reached does not vary with Hypothesis's version.
    @settings(max_examples=SCENARIOS)
    @given(st.sampled_from(range(SCENARIOS)).map(Random))
    def matches(random):
        scenario = random_scenario(random)
        note(dumps(scenario))
        trace = check(scenario, run)
        reached.update(constructs_that_ran(scenario, trace))
        endings[trace.error and trace.error.type] += 1

    matches()
    assert CONSTRUCTS - reached == set()
    assert endings[None] > 0.7 * endings.total()
    assert endings["InvalidUpdateError"]

import pytest

from core import limits
from core.engine.documents import job_for
from core.engine.pool import shared_pool
from core.trace.report import report
from tests.findings.programs import project


def traced(body, probes=True):
    return shared_pool().run(job_for(project(body)).model_copy(update={"probes": probes}))


NOSY = {
    "what a state is": """
        import json, pickle
        def look(state):
            twins = [copy.copy(state), copy.deepcopy(state), pickle.loads(pickle.dumps(state))]
            twins += [state | {}, {} | state]
            print(state, type(state).__name__, json.dumps(state))
            print([(type(twin), twin == state) for twin in twins])
        line(Log, look).compile().invoke({"log": [1]})
    """,
    "its exact type": """
        def look(state): return {"stage": str(type(state) is dict)}
        line(Log, look).compile().invoke({})
    """,
    "a retry that sees the first attempt's change": """
        from langgraph.types import RetryPolicy
        def flaky(state):
            if "stage" not in state:
                state["stage"] = "tried"
                raise ConnectionError
            return {"log": [state["stage"]]}
        policy = RetryPolicy(initial_interval=0, jitter=False)
        StateGraph(Log).add_node(flaky, retry_policy=policy).add_edge(START, "flaky").compile().invoke({})
    """,
    "the state as a saved payload": """
        def work(state): return {"log": [interrupt(len(state))]}
        builder = StateGraph(Log).add_node(work).add_conditional_edges(START, lambda s: [Send("work", s)])
        graph = builder.compile(InMemorySaver())
        graph.invoke({"stage": "a"}, thread)
        graph.invoke(Command(resume=1), thread)
    """,
    "a reducer and a default that draw random numbers": """
        def noisy(old, new):
            print("merge")
            return old + new + [random.random()]
        class State(BaseModel):
            log: Annotated[list, noisy] = Field(default_factory=lambda: [random.random()])
        def a(state): return {"log": [random.random(), state.model_dump()]}
        loop(State, a, lambda s: len(s.log) <= 5).compile().invoke({})
    """,
}


@pytest.mark.parametrize("name", NOSY)
def test_watching_changes_nothing(name):
    plain = traced(NOSY[name], probes=False)
    assert plain.runs and not plain.failed
    assert report(traced(NOSY[name])) == report(plain)


def test_reads_are_noted_for_the_node_and_its_router_apart():
    trace = traced("""
        def a(state): return {"stage": state.get("stage", "") + str(state["count"])}
        def b(state): return {**state}
        line(Log, a, b).add_conditional_edges("a", lambda s: "b" if s["log"] else END).compile().invoke({})
    """)
    first, second = (step.tasks[0] for step in trace.runs[0].steps[1:])
    assert (first.access.reads, first.access.whole, first.routing.reads) == (
        ["count", "stage"],
        False,
        ["log"],
    )
    assert (second.access.reads, second.access.whole, second.routing) == ([], True, None)


def test_a_long_loop_is_sampled():
    trace = traced("""
        class State(TypedDict):
            log: Annotated[list, lambda old, new: old + new]
        def a(state): return {"log": [{"n": len(state["log"])}]}
        loop(State, a, lambda s: len(s["log"]) != 300).compile().invoke({})
    """)
    steps = trace.runs[0].steps
    assert len(steps) == 301
    assert limits.PROBED_CALLS < sum(bool(step.trials) for step in steps) <= 2 * limits.PROBED_CALLS
    assert all(step.tasks[0].access.reads == ["log"] for step in steps[1:])


def test_a_value_that_cannot_be_copied_is_left_untried():
    trace = traced("""
        import threading
        class State(TypedDict):
            log: Annotated[list, lambda old, new: old + new]
        def a(state): return {"log": [threading.Lock()]}
        line(State, a).compile().invoke({})
    """)
    assert not trace.failed
    assert [step.trials for step in trace.runs[0].steps] == [{}, {}]

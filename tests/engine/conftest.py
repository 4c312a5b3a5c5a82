import textwrap

import pytest

from core.engine.documents import job_for
from core.engine.pool import shared_pool
from core.scenario.model import File, Project

# Seven lines, which build `graph` and never call it.
GRAPH = """\
import operator
from typing import Annotated, TypedDict
from langgraph.graph import END, START, MessagesState, StateGraph
class State(TypedDict):
    log: Annotated[list, operator.add]
builder = StateGraph(State).add_node("a", lambda state: {"log": ["a"]}).add_edge(START, "a")
graph = builder.compile()
"""


@pytest.fixture(scope="session")
def graph_source():
    return GRAPH


@pytest.fixture(scope="session")
def paste():
    """Runs code, in which the line `GRAPH` stands for a small graph, and returns its trace."""

    def run(text, name="graph.py", files=(), pool=None, probes=False, **fields):
        main = File(name=name, text=textwrap.dedent(text).removeprefix("\n").replace("GRAPH\n", GRAPH))
        others = [File(name=other, text=source) for other, source in dict(files).items()]
        job = job_for(Project(files=(main, *others), **fields)).model_copy(update={"probes": probes})
        return (pool or shared_pool()).run(job, allow_unconfined=True)

    return run

import json
import subprocess
import sys

import pytest

START = """
import asyncio, operator
from typing import Annotated, TypedDict
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, StateGraph
from langgraph.types import Command, Overwrite, Send, interrupt
def build(reducer, *nodes, kind=list):
    builder = StateGraph(TypedDict("State", {"log": Annotated[kind, reducer]}))
    return builder.add_sequence([(f"n{n}", node) for n, node in enumerate(nodes)]).add_edge(START, "n0")
thread = {"configurable": {"thread_id": "1"}}
"""
PROGRAMS = {
    "a reducer that counts its calls, with a router": """
calls = []
def counting(old, new):
    calls.append(new)
    return old + new + [len(calls)]
builder = build(counting, lambda s: {"log": ["a"]})
builder.add_conditional_edges("n0", lambda s: END if len(s["log"]) > 6 else "n0")
print(builder.compile().invoke({"log": []}), calls)
""",
    "a reducer that changes both its arguments": """
def draining(old, new):
    while new:
        old.append(new.pop())
    return old
kept = [1, 2]
builder = build(draining, lambda s: {"log": kept}, lambda s: {"log": [3]})
builder.add_conditional_edges("n1", lambda s: END)
print(list(builder.compile().stream({"log": [0]}, stream_mode="values")), kept)
""",
    "values that notice being looked at": """
seen = []
class Shy:
    def __repr__(self): seen.append("repr"); return "Shy"
    def __eq__(self, other): seen.append("eq"); return self is other
    def __iter__(self): seen.append("iter"); return iter(())
    __hash__ = object.__hash__
numbers, loop = (n for n in range(3)), []
loop.append(loop)
graph = build(operator.add, lambda s: {"log": [Shy(), numbers, loop]}, lambda s: {"log": [Shy()]}).compile()
print(len(graph.invoke({"log": [float("nan")]})["log"]), list(numbers), seen)
""",
    "a set of values that cannot be printed or ordered, and an item swapped in place": """
seen = []
class Shy:
    def __repr__(self): raise ValueError
    def __lt__(self, other): seen.append("lt"); return True
    def __eq__(self, other): seen.append("eq"); return self is other
    __hash__ = object.__hash__
def swap(state):
    state["log"][0][0] = Shy()
    return {"log": {(Shy(),), (Shy(),)}}
print(len(build(lambda old, new: new, swap).compile().invoke({"log": [[Shy()]]})["log"]), seen)
""",
    "a node that edits the state, in a thread": """
def edit(state):
    state["log"][0]["n"] += 1
    return {"log": [{"n": 0}]}
graph = build(operator.add, edit).compile(InMemorySaver())
for _ in range(2):
    print(graph.invoke({"log": [{"n": 0}]}, thread, durability="exit"))
print([snapshot.values for snapshot in graph.get_state_history(thread)])
""",
    "an interrupt, an update and a subgraph": """
inner = build(operator.add, lambda s: {"log": [interrupt("?")]}).compile()
graph = build(operator.add, inner, lambda s: {"log": Overwrite(s["log"][-2:])}).compile(InMemorySaver())
print(graph.invoke({"log": [0]}, thread)["log"], graph.invoke(Command(resume="yes"), thread))
graph.update_state(thread, {"log": [9]})
print(graph.get_state(thread).values)
""",
    "sends, async and a reducer that raises": """
async def work(state):
    await asyncio.sleep(0.001 * (3 - state["log"]))
    return {"log": state["log"]}
builder = build(lambda old, new: old * 10 + 6 // new, lambda s: {}, kind=int).add_node(work)
builder.add_conditional_edges("n0", lambda s: [Send("work", {"log": n}) for n in (1, 2, 3)])
print(asyncio.run(builder.compile().abatch([{"log": 1}, {"log": 0}], return_exceptions=True)))
""",
}
# In a process that has never imported the recorder.
BARE = """
import contextlib, io, json, sys
printed = {}
for name, source in json.load(sys.stdin).items():
    with contextlib.redirect_stdout(io.StringIO()) as out:
        exec(source, {"__name__": "__main__"})
    printed[name] = out.getvalue()
print(json.dumps(printed))
"""


@pytest.fixture(scope="module")
def unrecorded():
    sources = json.dumps({name: START + program for name, program in PROGRAMS.items()})
    return json.loads(subprocess.check_output([sys.executable, "-c", BARE], input=sources, text=True))


@pytest.mark.parametrize("probes", [False, True])
@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_prints_the_same_with_and_without_the_recorder(paste, unrecorded, name, probes):
    trace = paste(START + PROGRAMS[name], probes=probes)
    assert (trace.error, bool(trace.runs), trace.stdout) == (None, True, unrecorded[name])

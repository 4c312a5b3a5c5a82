"""Whatever a worker sends gives a trace or BadReply. FUZZ_INPUTS sets how many inputs are tried."""

import json
import os
import random
from contextlib import suppress

from core.engine.job import Cell, Job
from core.engine.processes import shared_launcher
from core.trace.failure import Failure
from core.trace.reader import BadReply, TraceReader
from core.trace.report import report

PROGRAM = """
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Overwrite
class Outer(MessagesState):
    log: Annotated[list, operator.add]
    odd: dict
def ask(state):
    return {"messages": ChatOpenAI().invoke("a"), "odd": {1: {2.5}, "b": (b"", None)}}
outer = StateGraph(Outer).add_sequence([ask, ("inner", graph), ("end", lambda s: {"log": Overwrite([1])})])
outer = outer.add_edge(START, "ask").compile(InMemorySaver())
print(outer.invoke({"log": [0]}, {"configurable": {"thread_id": "1"}}))
graph.invoke({"log": "not a list"})
"""
ODD = [
    None,
    True,
    -1,
    0,
    1,
    3,
    10**30,
    1.5,
    "",
    "\ud800",
    "list",
    "message",
    "dict",
    "done",
    [],
    {},
    [[]],
    [0],
]


def real_lines(source):
    worker = shared_launcher().launch(confine=False)
    worker.wait_until_ready()
    job = Job(kind="script", cells=(Cell(name="graph.py", source=source),), probes=True)
    worker.jobs.write(job.model_dump_json().encode() + b"\n")
    worker.jobs.flush()
    lines = [worker.replies.readline()]
    while lines[-1] and not lines[-1].startswith(b'["done"'):
        lines.append(worker.replies.readline())
    worker.close()
    return lines


def spoil(value, rng):
    """The value with one part, at some depth, replaced or removed."""
    if not value or not isinstance(value, list | dict) or rng.random() < 0.1:
        return rng.choice(ODD)
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if rng.random() < 0.1:
        del value[key]
    else:
        value[key] = spoil(value[key], rng)
    return value


def spoiled(lines, rng):
    lines, at = list(lines), rng.randrange(len(lines))
    match rng.randrange(8):
        case 0:
            cut = rng.randrange(len(lines[at]))
            lines[at] = (
                lines[at][:cut] + rng.randbytes(rng.randrange(3)) + lines[at][cut + rng.randrange(3) :]
            )
        case 1:
            lines.insert(at, rng.choice(lines))
        case 2:
            del lines[at]
        case _:
            lines[at] = json.dumps(spoil(json.loads(lines[at]), rng)).encode()
    return lines


def test_spoiled_replies_are_read_or_refused(graph_source):
    lines, rng, complete = real_lines(graph_source + PROGRAM), random.Random(1), []
    assert sum(line.startswith(b'["step"') for line in lines) == 6
    for _ in range(int(os.environ.get("FUZZ_INPUTS", 1_000))):
        reader = TraceReader()
        with suppress(BadReply):
            for line in spoiled(lines, rng):
                reader.feed(line)
        complete.append(reader.done)
        json.dumps(report(reader.finish(None if reader.done else Failure(type="Cut", message=""))))
    assert 0.05 < sum(complete) / len(complete) < 0.95

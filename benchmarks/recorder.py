"""A recorded run, from sending the job to holding the trace, against the same source on bare LangGraph."""

import gc
import io
import sys
from contextlib import redirect_stdout
from statistics import median
from types import ModuleType

from core.engine.job import Job
from core.engine.pool import shared_pool
from core.scenario.generate import generate

from . import workloads
from .rows import timed, within

WORKLOADS = {
    "5 nodes": (workloads.five_nodes, 101),
    "1,000 steps appending strings": (lambda: workloads.string_loop(1000), 7),
    "1,000 steps appending dicts": (lambda: workloads.dict_loop(1000), 7),
    "300 messages": (lambda: workloads.messages(300), 11),
    "200 `Send` tasks": (lambda: workloads.sends(200), 21),
}


def bare(source):
    """This process never imports the recorder."""
    module = sys.modules["bare_graph"] = ModuleType("bare_graph")
    with redirect_stdout(io.StringIO()):
        exec(source, vars(module))


def _recorded(source):
    assert not shared_pool().run(Job.drawn(source)).failed


def measure(options):
    bare(generate(workloads.messages(1)).source)
    gc.freeze()  # as the worker does once LangGraph is loaded
    for name, (make, repeats) in WORKLOADS.items():
        sources = [generate(make()).source for _ in range(repeats)]
        pairs = [(timed(lambda s=s: _recorded(s)), timed(lambda s=s: bare(s))) for s in sources]
        yield within(f"Record {name}", *map(median, zip(*pairs, strict=True)), "bare LangGraph", 2)

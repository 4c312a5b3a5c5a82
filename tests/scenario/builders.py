"""Small scenarios, and what they end with."""

from itertools import pairwise

from core.scenario.model import Scenario
from core.scenario.names import START
from core.trace.report import report


def in_line(key, *updates, given=None, **fields):
    """One node for each update to the key `x`, one after another."""
    names = [f"n{index}" for index in range(len(updates))]
    return Scenario(
        **{
            "keys": [{"name": "x", **key}],
            "nodes": [{"name": n, "writes": {"x": u}} for n, u in zip(names, updates, strict=True)],
            "edges": list(pairwise([START, *names])),
            "turns": [{"values": {} if given is None else {"x": given}}],
        }
        | fields
    )


def states(trace, run=-1):
    return [step["state"] for step in report(trace)["runs"][run]["steps"]]


def final(trace):
    assert trace.error is None
    return states(trace)[-1]

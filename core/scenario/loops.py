"""Finds a loop among edges."""

from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise


def loop_in(edges: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """The edges of one loop, or none."""
    order: TopologicalSorter[str] = TopologicalSorter()
    for source, target in edges:
        order.add(target, source)
    try:
        order.prepare()
    except CycleError as cycle:
        return list(pairwise(cycle.args[1]))
    return []

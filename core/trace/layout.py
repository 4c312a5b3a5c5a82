"""Chooses a layout that Graphviz finishes quickly. It holds the interpreter, so every user waits for it."""

from collections import defaultdict
from collections.abc import Iterable

from ..scenario.names import START
from .model import Shape

_CURVED_EDGES = 150
# `dot` adds a hidden node wherever an edge crosses a row, and its time grows with their square.
_CURVED_CROSSINGS = 600
_LAYERED_CROSSINGS = 3_000


def layout_for(shapes: Iterable[Shape]) -> dict[str, str]:
    """Graph attributes: curved edges in rows, else straight ones in rows, else a grid."""
    spans = [span for shape in shapes for span in _spans(shape)]
    crossings = sum(span - 1 for span in spans if span)
    if crossings > _LAYERED_CROSSINGS:
        return {"layout": "osage", "pack": "24", "packmode": "array_i", "splines": "line", "ordering": ""}
    if crossings > _CURVED_CROSSINGS or len(spans) > _CURVED_EDGES:
        return {"splines": "line", "nslimit": "2", "nslimit1": "2", "mclimit": "0.1", "ordering": ""}
    return {}


def _spans(shape: Shape) -> list[int]:
    """About how many rows apart each edge's ends are. Like `dot`, this turns round edges that loop back."""
    place = {node.name: index for index, node in enumerate(shape.nodes)}
    targets: dict[str, list[str]] = defaultdict(list)
    for edge in sorted(shape.edges, key=lambda edge: place.get(edge.target, len(place))):
        targets[edge.source].append(edge.target)
    finished, seen = [], set()
    path = [("", iter([START, *place]))]
    while path:
        target = next((name for name in path[-1][1] if name not in seen), None)
        if target is None:
            finished.append(path.pop()[0])
        else:
            seen.add(target)
            path.append((target, iter(targets[target])))
    rows: dict[str, int] = defaultdict(int)
    placed = set()
    for source in reversed(finished[:-1]):
        placed.add(source)
        for target in targets[source]:
            if target not in placed:
                rows[target] = max(rows[target], rows[source] + 1)
    return [abs(rows[edge.source] - rows[edge.target]) for edge in shape.edges]

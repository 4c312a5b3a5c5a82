"""Graphs as Graphviz DOT and SVG."""

import re
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import graphviz

from ..scenario.model import Graph
from ..scenario.names import END, START
from ..scenario.routes import targets_of
from ..scenario.write_graph import joined
from .layout import layout_for
from .model import EdgeShape, NodeShape, Run, Shape
from .text import clipped, node_label

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442")
_LABEL_WIDTH = 32
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_graphviz_lock = threading.Lock()  # the C library keeps global state


@dataclass(frozen=True)
class Diagram:
    """One graph. In its DOT, `names[i]` has the id `n<i>` and `edges[i]` has `e<i>`."""

    # The nodes that hold this subgraph, outermost first.
    inside: tuple[str, ...]
    names: tuple[str, ...]
    edges: tuple[tuple[str, str, str], ...]
    dot: str


class Colours:
    """Gives each node one place in the palette, for the diagram, the timeline and the merge view alike."""

    def __init__(self) -> None:
        self._places: dict[str, int] = {}

    def __call__(self, node: str) -> int:
        return self._places.setdefault(node, len(self._places) % len(PALETTE))


Shapes = dict[tuple[str, ...], Shape]


def drawn_shapes(graph: Graph, inside: tuple[str, ...] = ()) -> Shapes:
    """Read from the scenario, so that a graph that cannot run yet is still drawn."""
    waits = {node.name: joined(graph, node) for node in graph.nodes}
    edges = [
        EdgeShape(source=s, target=t, kind="join" if s in waits.get(t, ()) else "plain")
        for s, t in graph.edges
    ]
    for route in graph.routes:
        known = [name for name in targets_of(route.to).names if name in waits or name == END]
        edges += [EdgeShape(source=route.source, target=name, kind="route") for name in known]
    nodes = [
        NodeShape(name=node.name, defer=node.defer, subgraph=node.graph is not None) for node in graph.nodes
    ]
    open_routes = [route.source for route in graph.routes if targets_of(route.to).open]
    shapes = {inside: Shape(nodes=nodes, edges=edges, open_routes=open_routes)}
    for node in graph.nodes:
        if node.graph:
            shapes |= drawn_shapes(node.graph, (*inside, node.name))
    return shapes


def with_runs(shapes: Shapes, runs: Iterable[Run], inside: tuple[str, ...] = ()) -> Shapes:
    """Adds what only running shows: subgraphs invoked by hand, and where undeclared routes led."""
    shapes = dict(shapes)
    for run in runs:
        shape = shapes.get(inside, run.shape)
        known = {(edge.source, edge.target) for edge in shape.edges}
        names = {START, END, *(node.name for node in shape.nodes)}
        taken = set()
        for step in run.all_steps:
            for task in step.tasks:
                taken |= {(task.node, target) for target in task.goto}
                if task.node in shape.open_routes and not task.goto and step is not run.unfinished:
                    taken.add((task.node, END))
                if task.subruns:
                    shapes |= with_runs(shapes, task.subruns, (*inside, task.node))
        new = [
            EdgeShape(source=s, target=t, kind="route") for s, t in sorted(taken - known) if {s, t} <= names
        ]
        shapes[inside] = shape.model_copy(update={"edges": shape.edges + new})
    return shapes


def _label(text: str) -> str:
    # Graphviz reads entities and backslash escapes inside labels, and copies into SVG what XML forbids.
    text = _NOT_XML.sub("\N{REPLACEMENT CHARACTER}", text)
    return str(graphviz.escape(clipped(text, _LABEL_WIDTH).replace("&", "&amp;")))


def _draw(canvas: graphviz.Digraph, shape: Shape, colours: Colours, prefix: str, always_end: bool) -> Diagram:
    has_end = always_end or any(edge.target == END for edge in shape.edges)
    names = tuple(dict.fromkeys([START, *(node.name for node in shape.nodes), *[END] * has_end]))
    place = {name: index for index, name in enumerate(names)}
    details = {node.name: node for node in shape.nodes}
    for index, name in enumerate(names):
        if name in (START, END):
            style = {"fontsize": "10", "height": "0.28", "color": "#6b7280", "fillcolor": "#f3f4f6"}
        else:
            colour = PALETTE[colours(name)]
            style = {
                "color": colour,
                "fillcolor": f"{colour}26",
                "peripheries": str(1 + details[name].subgraph),
            }
        suffix = " (deferred)" if name in details and details[name].defer else ""
        canvas.node(
            f"{prefix}n{index}",
            graphviz.nohtml(_label(node_label(name)) + suffix),
            id=f"{prefix}n{index}",
            **style,
        )

    # In the nodes' own order, so that siblings keep their places when an edge is added.
    known = [edge for edge in shape.edges if edge.source in place and edge.target in place]
    edges = sorted(
        {(e.source, e.target, e.kind) for e in known}, key=lambda e: (place[e[0]], place[e[1]], e[2])
    )
    for index, (source, target, kind) in enumerate(edges):
        style = {"plain": {}, "route": {"style": "dashed"}, "join": {"arrowhead": "teenormal"}}[kind]
        canvas.edge(f"{prefix}n{place[source]}", f"{prefix}n{place[target]}", id=f"{prefix}e{index}", **style)
    if has_end and not any(target == END for _, target, _ in edges):
        canvas.edge(f"{prefix}n{len(names) - 2}", f"{prefix}n{len(names) - 1}", style="invis")
    return Diagram((), names, tuple(edges), canvas.source)


def _canvas(shapes: Iterable[Shape]) -> graphviz.Digraph:
    font = {"fontname": "Helvetica", "fontsize": "13"}
    layout = {
        "bgcolor": "transparent",
        "nodesep": "0.42",
        "ranksep": "0.32",
        "pad": "0.25",
        "ordering": "out",
    }
    return graphviz.Digraph(
        graph_attr=font | layout | layout_for(shapes),
        node_attr=font | {"shape": "box", "style": "rounded,filled", "height": "0.4", "margin": "0.16,0.04"},
        edge_attr={"color": "#6b7280", "arrowsize": "0.7"},
    )


def diagrams(shapes: Shapes, colours: Colours, *, always_end: bool = False) -> list[Diagram]:
    """The outer graph, then each subgraph."""
    drawn = {path: _draw(_canvas([s]), s, colours, "", always_end) for path, s in sorted(shapes.items())}
    return [Diagram(path, one.names, one.edges, one.dot) for path, one in drawn.items()]


def to_dot(shapes: Shapes) -> str:
    """One picture for export, with each subgraph in a titled box."""
    canvas, colours = _canvas(shapes.values()), Colours()
    canvas.graph_attr["bgcolor"] = "white"
    for number, (inside, shape) in enumerate(sorted(shapes.items())):
        with canvas.subgraph(name=f"cluster_{number}" if inside else None) as part:
            if inside:
                part.attr(label=graphviz.nohtml(_label(" > ".join(inside))), color="#6b7280", style="rounded")
            _draw(part, shape, colours, f"g{number}" if inside else "", always_end=False)
    return str(canvas.source)


@lru_cache(maxsize=256)
def to_svg(dot: str) -> str:
    import pygraphviz  # loads Graphviz itself, which most commands never need

    with _graphviz_lock:
        return str(pygraphviz.AGraph(string=dot).draw(format="svg", prog="dot").decode())

"""The diagrams on screen, and which of their parts each step marks."""

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from core.scenario.model import Path, Scenario
from core.scenario.names import END, START
from core.trace.diagram import Colours, Shapes, diagrams
from core.trace.timeline import Row

from .svg import decorated, element_id


@dataclass(frozen=True)
class Figure:
    id: str
    title: str
    svg: Markup


class Stage:
    def __init__(self, shapes: Shapes, editing: Scenario | None = None) -> None:
        self.colour = Colours()
        self._diagrams = diagrams(shapes, self.colour, always_end=editing is not None)
        self._editing = editing
        self._ids: dict[tuple[tuple[str, ...], object], str] = {}
        for number, diagram in enumerate(self._diagrams):
            self._ids[diagram.inside, None] = element_id(number, "f", 0)
            for index, name in enumerate(diagram.names):
                self._ids[diagram.inside, name] = element_id(number, "n", index)
            for index, (source, target, _) in enumerate(diagram.edges):
                self._ids[diagram.inside, (source, target)] = element_id(number, "e", index)

    def colour_class(self, node: str | None) -> str:
        return "" if node is None or node == START else f"c{self.colour(node)}"

    def figures(self, *, editable: bool = True) -> list[Figure]:
        figures = []
        for number, diagram in enumerate(self._diagrams):
            colours = tuple(None if name in (START, END) else self.colour(name) for name in diagram.names)
            path = path_to(self._editing, diagram.inside) if self._editing and editable else None
            figures.append(
                Figure(
                    self._ids[diagram.inside, None],
                    " › ".join(diagram.inside),
                    decorated(diagram, number, colours, path),
                )
            )
        return figures

    def id_of(self, inside: tuple[str, ...], part: object) -> str | None:
        """`part` is a node's name, an edge's two, or None for the whole figure."""
        return self._ids.get((inside, part))

    def marks(self, row: Row) -> dict[str, list[str]]:
        """Element ids by the class that they take while `row` is selected."""
        holders = [(row.inside[:depth], node) for depth, node in enumerate(row.inside)]
        ends = [END for _, target in row.edges if target == END]
        parts: list[tuple[tuple[str, ...], object]] = [*holders]
        parts += [(row.inside, part) for part in (*dict.fromkeys(row.step.nodes), *row.edges, *ends)]
        graphs = [row.inside[: depth + 1] for depth in range(len(row.inside))]
        graphs += [child.inside for child in row.children]
        parts += [(inside, None) for inside in dict.fromkeys(graphs)]
        blamed = row.run.error.nodes if row.status == "failed" and row.run.error else []
        marked: dict[str, Sequence[tuple[tuple[str, ...], object]]] = {
            "active": parts,
            "failed": [(row.inside, node) for node in blamed],
        }
        return {
            name: [self._ids[p] for p in found if p in self._ids] for name, found in marked.items() if found
        }


def path_to(scenario: Scenario, inside: tuple[str, ...]) -> Path | None:
    for path, _ in scenario.graphs():
        if names_along(scenario, path) == inside:
            return path
    return None


def names_along(scenario: Scenario, path: Path) -> tuple[str, ...]:
    """The subgraph nodes that `path` passes through."""
    names, nodes = [], scenario.nodes
    for index in path[1::3]:
        node = nodes[int(index)]
        names.append(node.name)
        nodes = node.graph.nodes if node.graph else ()
    return tuple(names)

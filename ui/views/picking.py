"""Which node or edge is selected in the editor. A link holds it by position, since names can be any text."""

from dataclasses import dataclass

from core.errors import Refused
from core.scenario.edits import graph_at
from core.scenario.model import Path
from core.scenario.names import END, START

from ..visit import Visit


@dataclass(frozen=True)
class Picked:
    # Leads to the graph.
    path: Path
    name: str
    # Set when the edge from `name` to here is selected.
    target: str = ""


def _names(visit: Visit, path: Path) -> list[str]:
    return [START, *(node.name for node in graph_at(visit.scenario, path).nodes), END]


def set_picked(visit: Visit, picked: Picked | None) -> None:
    visit.options["pick"] = visit.options["edge"] = ""
    if picked:
        names = _names(visit, picked.path)
        places = {name: place for place, name in enumerate(names)}
        visit.options["pick"] = "-".join(map(str, [*picked.path[1::3], places[picked.name]]))
        visit.options["edge"] = str(places[picked.target]) if picked.target else ""


def get_picked(visit: Visit) -> Picked | None:
    try:
        *holders, place = map(int, visit.options.get("pick", "").split("-"))
        path = tuple(part for index in holders for part in ("nodes", index, "graph"))
        names, edge = _names(visit, path), visit.options.get("edge")
        return Picked(path, names[:-1][place], names[int(edge)] if edge else "")
    except (ValueError, IndexError, Refused):
        return None

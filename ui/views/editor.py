"""What the scenario's form needs, for editor/editor.html."""

from collections import defaultdict
from typing import Any

from core.scenario.generate import uses_model
from core.scenario.listing import Problem
from core.scenario.model import Graph, Path, Route
from core.scenario.names import END, START
from core.scenario.presets import route_presets, write_presets
from core.scenario.reducers import KEY_TYPES, REDUCERS
from core.scenario.routes import targets_of
from core.trace.text import node_label

from ..visit import Visit
from .picking import get_picked
from .showing import Showing
from .stage import names_along

Options = list[tuple[str, str]]
TURN_KINDS = {
    "input": "new input",
    "update": "update_state",
    "resume": "resume an interrupt",
    "fork": "fork from a step",
}


def _key_options(graph: Graph, current: str | None) -> Options:
    unknown = [(current, f"{current} (not a key)")] if current and not graph.key(current) else []
    return [(key.name, key.name) for key in graph.keys] + unknown


def _node_options(graph: Graph) -> Options:
    return [(node.name, node.name) for node in graph.nodes]


def _target_options(graph: Graph, source: str) -> Options:
    names = [*(node.name for node in graph.nodes), END]
    return [(name, node_label(name)) for name in names if (source, name) not in graph.edges]


def _route_presets(graph: Graph, route: Route) -> dict[str, str]:
    nodes = [name for name in targets_of(route.to).names if graph.node(name)] + [n.name for n in graph.nodes]
    return route_presets(graph, nodes[0]) if nodes else {}


def editor_context(visit: Visit, shown: Showing) -> dict[str, Any]:
    scenario, picked = visit.scenario, get_picked(visit)
    listed = shown.problems
    problems: dict[Path, list[Problem]] = defaultdict(list)
    for problem in listed:
        problems[problem.path].append(problem)

    def problems_within(node: Path, route: Path | None) -> list[Problem]:
        inside = [p for p in listed if p.path[: len(node)] == node and p.path[len(node) :][:1] != ("graph",)]
        return inside + [p for p in listed if route and p.path[: len(route)] == route]

    part = picked and ((picked.name, picked.target) if picked.target else picked.name)
    return {
        "scenario": scenario,
        "problems": dict(problems),
        "problems_within": problems_within,
        "turns_have_problems": any(p.path[0] == "turns" and p.path[1:3] != (0, "values") for p in listed),
        "refusals": visit.refusals,
        "picked": picked,
        "picked_element": (picked and shown.stage.id_of(names_along(scenario, picked.path), part)) or "",
        "uses_model": uses_model(scenario) or bool(scenario.replies),
        "colour": shown.stage.colour_class,
        "reducers": REDUCERS,
        "type_options": [(kind, kind) for kind in KEY_TYPES],
        "turn_kinds": TURN_KINDS,
        "key_options": _key_options,
        "node_options": _node_options,
        "target_options": _target_options,
        "write_presets": write_presets,
        "route_presets": _route_presets,
        "options": lambda presets: [(text, label) for label, text in presets.items()],
        "START": START,
        "END": END,
    }

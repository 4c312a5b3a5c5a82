"""Makes each kind of change to a drawn scenario."""

import ast
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from ...errors import Refused
from ...scenario import edits
from ...scenario.generate import generate
from ...scenario.model import Key, Node, Path, Scenario
from ...scenario.names import START, unused
from ...scenario.presets import EMPTY
from ...scenario.reducers import REDUCERS
from ...scenario.syntax import parse, quoted
from ..model import Hit
from . import rewrites
from .case import Case
from .editor import DROP, Rewrite, Spelling, as_node
from .sheet import Sheet

# A key of any type is most often a list.
_EMPTY = EMPTY | {"any": "[]"}
# Every drawn expression reads the state by this name.
_OVER_STATE = as_node(ast.Constant(None), "state")


class DrawnEditor:
    def __init__(self, scenario: Scenario, case: Case) -> None:
        self._scenario, self._case = scenario, case
        self._lines = generate(scenario).paths
        self._path: Path = ()
        for name in case.finding.inside:
            self._path = (*self._node_path(name), "graph")
        if case.row is None and case.finding.place:
            self._path = self._lines[case.finding.place.line][:-2]
        self._graph = edits.graph_at(scenario, self._path)

    def _node_path(self, name: str) -> Path:
        names = [node.name for node in edits.graph_at(self._scenario, self._path).nodes]
        return (*self._path, "nodes", names.index(name))

    def _set_key(self, **fields: Any) -> Scenario | None:
        """Also in the subgraphs that share the key and its reducer, or the fault would stay there."""
        scenario, own = self._scenario, self._graph.key(self._case.key)
        for path, graph in scenario.graphs() if own else ():
            for index, key in enumerate(graph.keys):
                if key == own:
                    scenario = edits.update(scenario, (*path, "keys", index), fields)
        return scenario

    def _writes(self, every_turn: bool = False) -> Iterator[tuple[Hit, str, Path]]:
        """The expressions behind the finding."""
        seen = set()
        for hit in self._case.hits:
            if hit.row is None or hit.node is None or hit.row.inside != self._case.finding.inside:
                continue
            if hit.node != START:
                holders: list[Path] = [(*self._node_path(hit.node), "writes")]
            elif hit.row.inside or hit.row.run.place is None:
                continue
            elif every_turn:
                holders = [("turns", index, "values") for index in range(len(self._scenario.turns))]
            else:
                holders = [(*self._lines[hit.row.run.place.line][:2], "values")]
            for holder in holders:
                for key in edits.part_at(self._scenario, holder):
                    if key in (hit.key, *hit.also) and (holder, key) not in seen:
                        seen.add((holder, key))
                        yield hit, key, (*holder, key)

    def _spelling(self, hit: Hit, key: str, path: Path) -> tuple[Sheet, Spelling]:
        sheet = Sheet(parse(edits.part_at(self._scenario, path)).text)
        return sheet, Spelling(hit, key, _OVER_STATE, sheet.text, f"state[{quoted(key)}]")

    def use_reducer(self, name: str, custom: str = "") -> Scenario | None:
        fields = {"reducer": name, "start": "auto"} | ({"custom": custom} if custom else {})
        if self._case.value_type in REDUCERS[name].suits and self._case.value_type != "any":
            fields["type"] = self._case.value_type
        return self._set_key(**fields)

    def wrap_reducer(self) -> None:
        """A drawn reducer is replaced by another from the catalogue, never repaired."""

    expose_reducer = copy_in_reducer = wrap_reducer

    def start_unset(self, unset: bool) -> Scenario | None:
        key = self._graph.key(self._case.key)
        retyped = {"type": self._case.value_type} if key and key.type == "any" and not unset else {}
        return self._set_key(start="unset" if unset else "empty", **retyped)

    def pass_default(self) -> Scenario | None:
        scenario, key = self._scenario, self._graph.key(self._case.key)
        if key is None:
            return None
        # An input reaches a subgraph only through a key of each graph around it.
        for length in range(0, len(self._path), len(("nodes", 0, "graph"))):
            if not edits.graph_at(scenario, self._path[:length]).key(key.name):
                scenario = edits.append(
                    scenario, (*self._path[:length], "keys"), Key(name=key.name, type=key.type)
                )
        begun = set()
        for index, turn in enumerate(scenario.turns):
            if turn.kind == "input" and key.name not in turn.values and turn.thread not in begun:
                scenario = edits.put(scenario, ("turns", index, "values", key.name), key.default)
            if scenario.checkpointer:
                begun.add(turn.thread)
        return scenario

    def rewrite(self, how: Rewrite) -> Scenario | None:
        scenario = self._scenario
        for hit, key, path in self._writes():
            sheet, spelling = self._spelling(hit, key, path)
            text = how(next(ast.iter_child_nodes(sheet.tree.body[0])), spelling)
            if text is not None:
                scenario = edits.remove(scenario, path) if text == DROP else edits.put(scenario, path, text)
        return scenario

    def rewrite_inside(self, how: Rewrite) -> Scenario | None:
        scenario = self._scenario
        for hit, key, path in self._writes(every_turn=True):
            sheet, spelling = self._spelling(hit, key, path)
            scenario = edits.put(scenario, path, sheet.changed(sheet.rewritten(sheet.tree, how, spelling)))
        return scenario

    def return_changes_only(self) -> None:
        """A drawn node lists its writes, so it never hands back the whole state."""

    def narrow_output(self) -> None:
        """A drawn subgraph has no output schema."""

    def stop_echo(self) -> Scenario | None:
        """A subgraph that begins by resetting its own copy of the key hands back only what it added."""
        node = self._graph.node(self._case.node)
        if node is None or node.graph is None:
            return None
        inner = node.graph
        first = unused("start_empty", {other.name for other in inner.nodes})
        writes = {
            key.name: f"Overwrite({_EMPTY[key.type]})" if key.reducer != "replace" else _EMPTY[key.type]
            for key in inner.keys
            if key.name in self._case.finding.keys
        }
        routes = [r.model_copy(update={"source": first}) if r.source == START else r for r in inner.routes]
        edges = [(START, first), *((first if s == START else s, t) for s, t in inner.edges)]
        parts = {"nodes": [Node(name=first, writes=writes), *inner.nodes], "edges": edges, "routes": routes}
        return edits.update(self._scenario, (*self._node_path(node.name), "graph"), parts)

    def return_the_edit(self) -> Scenario | None:
        case, scenario = self._case, self._scenario
        node = self._graph.node(case.node)
        if node is None or case.row is None:
            return None
        path = self._node_path(node.name)
        for index in reversed(range(len(node.in_place))):
            for key in self._graph.keys:
                sheet, spelling = self._spelling(case.hits[0], key.name, (*path, "in_place", index))
                reducer = case.row.run.shape.key(key.name).reducer
                written = edits.part_at(scenario, (*path, "writes")).get(key.name, spelling.held)
                update = rewrites.as_update(sheet.tree.body[0], spelling, reducer)
                tree = parse(written).tree
                if update and isinstance(tree, ast.Expr) and _OVER_STATE.is_key(tree.value, key.name):
                    scenario = edits.put(scenario, (*path, "writes", key.name), update)
                    scenario = edits.remove(scenario, (*path, "in_place", index))
        return scenario

    def spare_the_state(self) -> Scenario | None:
        return edits.put(self._scenario, (*self._node_path(self._case.node), "in_place"), [])

    def rename_write(self, key: str) -> Scenario | None:
        scenario = self._scenario
        for _, _, path in self._writes():
            if key not in edits.part_at(scenario, path[:-1]):
                scenario = edits.rekey(scenario, path, key)
        return scenario

    def add_key(self) -> Scenario | None:
        try:
            return edits.append(
                self._scenario, (*self._path, "keys"), {"name": self._case.key, "type": "any"}
            )
        except Refused:  # a reserved name, or one key too many
            return None

    def wait_for_branches(self, defer: bool) -> Scenario | None:
        return edits.put(
            self._scenario, (*self._node_path(self._case.node), "defer" if defer else "join"), True
        )

    def run_in_turn(self, nodes: list[str]) -> Scenario | None:
        """Only for nodes that plain edges reach from the same place."""
        edges = self._graph.edges
        sources = {frozenset(source for source, target in edges if target == node) for node in nodes}
        if len(sources) > 1 or not all(sources):
            return None
        exits = {target for source, target in edges if source == nodes[-1]}
        kept = [(s, t) for s, t in edges if t not in nodes[1:] and not (s in nodes[:-1] and t in exits)]
        return edits.put(self._scenario, (*self._path, "edges"), [*kept, *pairwise(nodes)])

"""Edits to a drawn scenario, and what each leaves selected."""

from collections.abc import Callable

from core.scenario import drawing, edits, renaming, state_edits
from core.scenario.edits import graph_at, part_at
from core.scenario.model import Key, Path, Scenario
from core.scenario.names import END
from core.scenario.presets import first_edit_in_place
from core.scenario.reducers import MISTAKES, REDUCERS

from ..templating import field_id, render
from ..views.picking import Picked, get_picked, set_picked
from ..visit import Actions, Visit

actions = Actions()


def _focus(visit: Visit, path: Path) -> None:
    visit.reply.focus = f"#{field_id(path)}"


@actions
def pick(visit: Visit, path: Path, name: str, target: str = "") -> None:
    set_picked(visit, Picked(path, name, target))
    visit.reply.focus = ".card"


def _add(visit: Visit, edit: Callable[[Scenario, Path, str], Scenario], path: Path, name: str) -> None:
    visit.document = edit(visit.scenario, path, name)
    pick(visit, path, graph_at(visit.scenario, path).nodes[-1].name)


@actions
def add_next(visit: Visit, path: Path, name: str) -> None:
    _add(visit, drawing.add_next, path, name)


@actions
def add_parallel(visit: Visit, path: Path, name: str) -> None:
    _add(visit, drawing.add_parallel, path, name)


@actions
def add_branch(visit: Visit, path: Path, name: str) -> None:
    _add(visit, drawing.add_branch, path, name)


@actions
def connect(visit: Visit, path: Path, source: str, target: str) -> None:
    visit.document = drawing.connect(visit.scenario, path, source, target)
    pick(visit, path, source, target)


@actions
def disconnect(visit: Visit, path: Path, source: str, target: str) -> None:
    visit.document = drawing.disconnect(visit.scenario, path, source, target)
    if picked := get_picked(visit):
        set_picked(visit, Picked(picked.path, picked.name))


@actions
def make_conditional(visit: Visit, path: Path, source: str, target: str) -> None:
    visit.document = drawing.make_conditional(visit.scenario, path, source, target)
    pick(visit, path, source, target)
    _focus(visit, (*path, "routes", len(graph_at(visit.scenario, path).routes) - 1, "to"))


@actions
def add_route(visit: Visit, path: Path, source: str, command: bool = False) -> None:
    """Takes over the source's first edge, or with none, loops back to the source."""
    graph = graph_at(visit.scenario, path)
    targets = [target for start, target in graph.edges if start == source and target != END]
    make_conditional(
        visit, path, source, (targets or [source if graph.node(source) else graph.nodes[0].name])[0]
    )
    visit.document = edits.put(visit.scenario, (*path, "routes", -1, "command"), command)


@actions
def delete_node(visit: Visit, path: Path, name: str) -> None:
    visit.document = drawing.delete_node(visit.scenario, path, name)
    set_picked(visit, None)


@actions
def make_subgraph(visit: Visit, path: Path, index: int) -> None:
    visit.document = drawing.make_subgraph(visit.scenario, path, index)


@actions
def rename_node(visit: Visit, path: Path, index: int, name: str) -> None:
    visit.document = renaming.rename_node(visit.scenario, path, index, name)


@actions
def rename_key(visit: Visit, path: Path, index: int, name: str) -> None:
    visit.document = renaming.rename_key(visit.scenario, path, index, name)


@actions
def add_key(visit: Visit, path: Path) -> None:
    visit.document = state_edits.add_key(visit.scenario, path)
    _focus(visit, (*path, "keys", len(graph_at(visit.scenario, path).keys) - 1, "name"))


@actions
def remove_key(visit: Visit, path: Path, name: str) -> None:
    visit.document = state_edits.remove_key(visit.scenario, path, name)


@actions
def retype_key(visit: Visit, path: Path, index: int, kind: str) -> None:
    visit.document = state_edits.retype_key(visit.scenario, path, index, kind)


@actions
def set_input(visit: Visit, key: str, text: str) -> None:
    visit.document = state_edits.set_input(visit.scenario, key, text)


@actions
def picker(visit: Visit, path: Path) -> None:
    key: Key = part_at(visit.scenario, path)
    sound = [reducer for reducer in REDUCERS.values() if reducer.group != MISTAKES]
    visit.reply.dialog = render(
        "dialogs/picker.html",
        key=key,
        path=path,
        # Those made for this type alone come before those that suit any.
        suited=sorted(
            (reducer for reducer in sound if key.type in reducer.suits),
            key=lambda reducer: reducer.name != "replace" and "any" in reducer.suits,
        ),
        others=[reducer for reducer in sound if key.type not in reducer.suits],
        mistakes=[reducer for reducer in REDUCERS.values() if reducer.group == MISTAKES],
    )


@actions
def add_write(visit: Visit, path: Path, index: int) -> None:
    visit.document = state_edits.add_write(visit.scenario, path, index)
    _focus(
        visit, (*path, "nodes", index, "writes", [*graph_at(visit.scenario, path).nodes[index].writes][-1])
    )


@actions
def rekey(visit: Visit, path: Path, key: str) -> None:
    visit.document = edits.rekey(visit.scenario, path, key)


@actions
def add_in_place(visit: Visit, path: Path, index: int) -> None:
    keys = graph_at(visit.scenario, path).keys
    key = next((key for key in keys if key.type in ("list", "messages", "dict", "set")), keys[0])
    visit.document = edits.append(
        visit.scenario, (*path, "nodes", index, "in_place"), first_edit_in_place(key)
    )


@actions
def add_turn(visit: Visit, kind: str) -> None:
    visit.document = state_edits.add_turn(visit.scenario, kind)


@actions
def add_turn_value(visit: Visit, index: int) -> None:
    visit.document = state_edits.add_turn_value(visit.scenario, index)


@actions
def remove_turn(visit: Visit, index: int) -> None:
    visit.document = state_edits.remove_turn(visit.scenario, index)

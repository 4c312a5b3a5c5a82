"""Makes each kind of change to pasted code."""

import ast
from collections.abc import Iterator

from ...engine.sites import Function, NodeSource, Written, called_name, looked_up
from ...scenario.model import Project
from ...scenario.names import START
from ...scenario.syntax import is_name, quoted, string_in
from ..model import Hit
from ..scan import node_shape
from . import rewrites
from .case import DROP, Rewrite, Spelling
from .pages import Change, Page
from .pasted_state import StateEditor

_TAKE_INPUT = ("invoke", "ainvoke", "stream", "astream", "astream_events", "update_state", "aupdate_state")


class PastedEditor(StateEditor):
    def _source(self, hit: Hit, node: str | None) -> tuple[Page, NodeSource] | None:
        """The function of a node. The call that gives an input is read as a function that returns it."""
        if hit.row is None or node is None:
            return None
        place = hit.row.run.place if node == START else node_shape(hit.row.run.shape, node).place
        if place is None or (page := self._pages.at(place)) is None:
            return None
        if node == START:
            calls = [
                n for n in ast.walk(page.tree) if isinstance(n, ast.Call) and called_name(n) in _TAKE_INPUT
            ]
            for call in (call for call in calls if call.lineno <= place.line <= (call.end_lineno or 0)):
                if given := call.args[called_name(call).endswith("update_state") :]:
                    return page, NodeSource(
                        ast.Lambda(ast.arguments([], [], None, [], [], None, []), given[0])
                    )
            return None
        functions = [
            NodeSource(function)
            for function in ast.walk(page.tree)
            if isinstance(function, Function)
            and place.line in (part.lineno for part in (function, *getattr(function, "decorator_list", ())))
        ]
        if len(functions) > 1:  # lambdas on one line, each after its node's name
            named = {
                id(parts[1])
                for holder in ast.walk(page.tree)
                if len(
                    parts := getattr(holder, "elts", None)
                    or (holder.args if isinstance(holder, ast.Call) else [])
                )
                > 1
                and string_in(parts[0]) == node
            }
            functions = [source for source in functions if id(source.function) in named]
        return (page, functions[0]) if len(functions) == 1 else None

    def _sources(self) -> Iterator[tuple[Page, Spelling]]:
        seen = set()
        for hit in self._case.hits:
            where = (hit.node, hit.place and hit.place.line)
            if where not in seen and (found := self._source(hit, hit.node)):
                seen.add(where)
                page, source = found
                for key in filter(None, (hit.key, *hit.also)):
                    reads = (
                        n for n in source.nodes if isinstance(n, ast.Attribute) and source.is_key(n, key)
                    )
                    held = next(map(page.text, reads), f"{source.state}[{quoted(key)}]")
                    yield page, Spelling(hit, key, source, page.text, held)

    def _writes(self) -> Iterator[tuple[Page, Spelling, Written]]:
        for page, at in self._sources():
            yield from ((page, at, written) for written in at.node.writes() if written.key == at.key)

    def rewrite(self, how: Rewrite) -> Project | None:
        change: Change = []
        for page, at, written in self._writes():
            text = None if isinstance(written.holder, ast.AugAssign) else how(written.value, at)
            if text:
                change.append((page, page.replace(written.value, text)))
            elif text == DROP and isinstance(written.holder, ast.Dict):
                change.append((page, page.without_entry(written.holder, written.value)))
        return self._pages.changed(change)

    def rewrite_inside(self, how: Rewrite) -> Project | None:
        change: Change = []
        for page, at in self._sources():
            splices = page.rewritten(at.node.function, how, at)
            # A prompt is often a constant at the top of the file.
            used = {node.id for node in at.node.nodes if isinstance(node, ast.Name)}
            for line in page.tree.body if not splices else ():
                if isinstance(line, ast.Assign) and any(
                    getattr(name, "id", "") in used for name in line.targets
                ):
                    splices += page.rewritten(line.value, how, at)
            change += [(page, splice) for splice in splices]
        return self._pages.changed(change)

    def rename_write(self, key: str) -> Project | None:
        return self._pages.changed(
            [
                (page, page.replace(name, quoted(key)))
                for page, _, written in self._writes()
                if isinstance(holder := written.holder, ast.Dict)
                and (name := holder.keys[holder.values.index(written.value)])
            ]
        )

    def pass_default(self) -> Project | None:
        default, change = self.default(), []
        for hit in self._case.hits if default else ():
            if (found := self._source(hit, START)) and isinstance(given := found[1].results()[0], ast.Dict):
                change.append((found[0], found[0].with_entry(given, f"{quoted(self._case.key)}: {default}")))
        return self._pages.changed(change)

    def return_changes_only(self) -> Project | None:
        case, change = self._case, []
        if case.finding.variant == "subgraph":
            return self._overwrite_from_subgraph()
        for node in dict.fromkeys(merge.task.node for merge in case.merges):
            if (case.finding.kind == "echoed-state" and node != case.node) or not (
                found := self._source(case.hits[0], node)
            ):
                continue
            page, source = found
            for written in (written for written in source.writes() if written.key is None):
                if isinstance(written.holder, ast.Dict):
                    change.append((page, page.without_entry(written.holder, written.value)))
                elif written.holder is source.function and not any(map(source.edits, case.finding.keys)):
                    targets = [
                        getattr(n, "target", None) or n.targets[0]
                        for n in source.nodes
                        if isinstance(n, ast.Assign | ast.AugAssign)
                    ]  # type: ignore[union-attr]
                    entries = {
                        f"{quoted(key[1])}: {page.text(t)}": 0
                        for t in targets
                        if (key := looked_up(t)) and is_name(key[0], source.state)
                    }
                    change.append((page, page.replace(written.value, f"{{{', '.join(entries)}}}")))
        return self._pages.changed(change)

    def _overwrite_from_subgraph(self) -> Project | None:
        """The subgraph's value holds the old one already, so it can stand in its place."""
        if any(self._writes()):
            return self.rewrite(rewrites.overwrite)
        found = self._calls("add_node", 0)
        if len(found) != 1 or len(found[0][1].args) != 2 or self._source(self._case.hits[0], self._case.node):
            return None
        page, call = found[0]
        entries = ", ".join(
            f"{quoted(key)}: Overwrite(out[{quoted(key)}])" for key in self._case.finding.keys
        )
        return self._made(
            page,
            page.replace(call.args[1], f"{page.text(call.args[1])} | (lambda out: {{**out, {entries}}})"),
        )

    def return_the_edit(self) -> Project | None:
        """Only for an edit just before the end, since later lines might rely on it."""
        for page, at in self._sources():
            function = at.node.function
            if isinstance(function, ast.Lambda) or len(edits := at.node.edits(at.key)) != 1:
                return None
            ending = function.body[-1] if isinstance(function.body[-1], ast.Return) else None
            last = function.body[-2 if ending and len(function.body) > 1 else -1]
            update = rewrites.as_update(edits[0], at, self._shape.reducer if self._shape else None)
            if update is None or edits[0] not in (last, getattr(last, "value", None)):
                return None
            entries = {at.key: update}
            if (
                ending
                and isinstance(ending.value, ast.Dict)
                and all(key and string_in(key) for key in ending.value.keys)
            ):
                for written in at.node.writes():
                    if written.key != at.key and written.key is not None:
                        entries[written.key] = page.text(written.value)
                    elif not at.node.is_key(written.value, at.key):
                        return None
            elif ending and ending.value and ast.unparse(ending.value) != "None":
                return None
            text = f"return {{{', '.join(f'{quoted(key)}: {value}' for key, value in entries.items())}}}"
            return self._made(
                page, *([page.without_lines(last)] if ending else []), page.replace(ending or last, text)
            )
        return None

    def spare_the_state(self) -> Project | None:
        """Only where the node returns the key, or the change would be lost."""
        for page, at in self._sources():
            function, state = at.node.function, at.node.state
            if not isinstance(function, ast.Lambda) and self._case.node in (
                m.task.node for m in self._case.merges
            ):
                return self._made(page, page.first_in(function, f"{state} = deepcopy({state})"))
        return None

    def _calls(self, method: str, position: int, node: str = "") -> list[tuple[Page, ast.Call]]:
        """Calls to a builder's method that name a node in that argument."""
        node = node or self._case.node
        return [
            (page, call)
            for page in self._pages.all
            for call in ast.walk(page.tree)
            if isinstance(call, ast.Call) and called_name(call) == method and len(call.args) > position
            if string_in(call.args[position]) == node or (len(call.args) == 1 and is_name(call.args[0], node))
        ]

    def wait_for_branches(self, defer: bool) -> Project | None:
        if defer:
            return self._pages.changed(
                [(page, page.with_argument(call, "defer=True")) for page, call in self._calls("add_node", 0)]
            )
        edges = self._edges_into(self._case.node)
        if len(edges) < 2 or not all(string_in(call.args[0]) for _, _, call in edges):
            return None
        sources = ", ".join(page.text(call.args[0]) for page, _, call in edges)
        page, _, last = edges[-1]
        removed = [(page, page.without_lines(line)) for page, line, _ in edges[:-1]]
        return self._pages.changed([*removed, (page, page.replace(last.args[0], f"[{sources}]"))])

    def _edges_into(self, node: str) -> list[tuple[Page, ast.stmt, ast.Call]]:
        """Those that have a statement to themselves."""
        return [
            (page, line, call)
            for page, call in self._calls("add_edge", 1, node)
            for line in ast.walk(page.tree)
            if isinstance(line, ast.Expr)
            and line.value is call
            and isinstance(getattr(call.func, "value", None), ast.Name)
        ]

    def run_in_turn(self, nodes: list[str]) -> Project | None:
        edges = [self._edges_into(node) for node in nodes]
        if (
            any(len(found) != 1 for found in edges)
            or len({ast.dump(found[0][2].args[0]) for found in edges}) > 1
        ):
            return None
        change = [
            (page, page.replace(call.args[0], quoted(earlier)))
            for earlier, [(page, _, call)] in zip(nodes, edges[1:], strict=False)
        ]
        # A join after them must now follow the last one alone.
        exits = {
            ast.dump(call.args[1]) for _, call in self._calls("add_edge", 0, nodes[-1]) if len(call.args) > 1
        }
        for node in nodes[:-1]:
            for page, call in self._calls("add_edge", 0, node):
                line = next(
                    (n for n in ast.walk(page.tree) if isinstance(n, ast.Expr) and n.value is call), None
                )
                if line and len(call.args) > 1 and ast.dump(call.args[1]) in exits:
                    change.append((page, page.without_lines(line)))
        return self._pages.changed(change)

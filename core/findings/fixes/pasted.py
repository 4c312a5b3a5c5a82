"""Makes each kind of change to pasted code."""

import ast
from collections.abc import Iterator

from ...engine.sites import Function, NodeSource, Written, called_name
from ...scenario.model import Project
from ...scenario.names import START
from ...scenario.syntax import quoted, string_in
from ..model import Hit
from ..scan import author_of
from . import rewrites
from .editor import DROP, Rewrite, Spelling, as_node
from .pages import Change, Page
from .pasted_graph import GraphEditor, actions_of
from .pasted_state import StateEditor

_TAKE_INPUT = ("invoke", "ainvoke", "stream", "astream", "astream_events", "update_state", "aupdate_state")


def _read_of(page: Page, source: NodeSource, key: str) -> str:
    """By attribute where the node itself reads the key so."""
    reads = (node for node in source.nodes if isinstance(node, ast.Attribute) and source.is_key(node, key))
    return next(map(page.text, reads), f"{source.state}[{quoted(key)}]")


def _as_dict(entries: dict[str, str]) -> str:
    return f"{{{', '.join(f'{quoted(key)}: {value}' for key, value in entries.items())}}}"


class PastedEditor(StateEditor, GraphEditor):
    def _source(self, hit: Hit, node: str | None) -> tuple[Page, NodeSource] | None:
        """The function of a node. The call that gives an input is read as a function that returns it."""
        if hit.row is None or node is None:
            return None
        authors = (author_of(hit.row, task).place for task in hit.row.step.tasks if task.node == node)
        place = hit.row.run.place if node == START else next(authors, None)
        if place is None or (page := self._pages.at(place)) is None:
            return None
        if node == START:
            calls = [
                n for n in ast.walk(page.tree) if isinstance(n, ast.Call) and called_name(n) in _TAKE_INPUT
            ]
            for call in (call for call in calls if call.lineno <= place.line <= (call.end_lineno or 0)):
                # `update_state` takes the config first.
                if given := call.args[1:] if called_name(call).endswith("update_state") else call.args:
                    return page, as_node(given[0])
            return None
        functions = [
            NodeSource(function)
            for function in ast.walk(page.tree)
            if isinstance(function, Function)
            and place.line in (part.lineno for part in (function, *getattr(function, "decorator_list", ())))
        ]
        if len(functions) > 1:  # lambdas on one line, each after its node's name
            functions = [source for source in functions if source.function in actions_of(page, node)]
        return (page, functions[0]) if len(functions) == 1 else None

    def _sources(self) -> Iterator[tuple[Page, Spelling]]:
        seen = set()
        for hit in self._case.hits:
            where = (hit.node, hit.place and hit.place.line)
            if where not in seen and (found := self._source(hit, hit.node)):
                seen.add(where)
                page, source = found
                for key in filter(None, (hit.key, *hit.also)):
                    yield page, Spelling(hit, key, source, page.text, _read_of(page, source, key))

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

    def stop_echo(self) -> Project | None:
        if self._case.finding.variant == "subgraph":
            return self._overwrite_from_subgraph()
        return self._without_whole_state([self._case.node])

    def return_changes_only(self) -> Project | None:
        return self._without_whole_state([merge.task.node for merge in self._case.merges])

    def _without_whole_state(self, nodes: list[str]) -> Project | None:
        case, change = self._case, []
        for page, source in filter(None, (self._source(case.hits[0], node) for node in dict.fromkeys(nodes))):
            for written in (written for written in source.writes() if written.key is None):
                if isinstance(written.holder, ast.Dict):
                    change.append((page, page.without_entry(written.holder, written.value)))
                elif isinstance(written.holder, ast.Call) and not source.edits(case.key):
                    updates = [word.value for word in written.holder.keywords if word.arg == "update"]
                    change += [
                        (page, page.replace(written.holder, page.text(u)))
                        for u in updates
                        if u is not written.value
                    ]
                elif written.holder is source.function and not source.edits(case.key):
                    keys = [key.name for key in case.row.run.shape.keys] if case.row else []
                    reads = {key: _read_of(page, source, key) for key in keys if source.edits(key)}
                    change.append((page, page.replace(written.value, _as_dict(reads))))
        return self._pages.changed(change)

    def _overwrite_from_subgraph(self) -> Project | None:
        """The subgraph's value holds the old one already, so it can stand in its place."""
        if any(self._writes()):
            return self.rewrite(rewrites.overwrite)
        found = [(page, action) for page in self._pages.all for action in actions_of(page, self._case.node)]
        if len(found) != 1 or self._source(self._case.hits[0], self._case.node):
            return None
        page, action = found[0]
        entries = ", ".join(f"{key}: Overwrite(out[{key}])" for key in map(quoted, self._case.finding.keys))
        return self._made(
            page, page.replace(action, f"{page.text(action)} | (lambda out: {{**out, {entries}}})")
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
            text = f"return {_as_dict(entries)}"
            return self._made(
                page, *([page.without_lines(last)] if ending else []), page.replace(ending or last, text)
            )
        return None

    def spare_the_state(self) -> Project | None:
        """The node has to return the key too, or the change would be lost."""
        for page, at in self._sources():
            function, state = at.node.function, at.node.state
            if isinstance(function, ast.Lambda) or not at.node.edits(at.key):
                return None
            splices = [page.first_in(function, f"{state} = deepcopy({state})")]
            if self._case.node not in (merge.task.node for merge in self._case.merges):
                updates = [result for result in at.node.results() if isinstance(result, ast.Dict)]
                if not updates or updates != at.node.results():
                    return None
                value = f"Overwrite({at.held})" if self._shape and self._shape.reducer else at.held
                splices += [page.with_entry(update, f"{quoted(at.key)}: {value}") for update in updates]
            return self._made(page, *splices)
        return None

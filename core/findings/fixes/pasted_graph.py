"""Changes to how pasted code wires its nodes."""

import ast
import re

from ...engine.sites import called_name
from ...scenario.model import Project
from ...scenario.names import is_python_name, unused
from ...scenario.syntax import is_name, quoted, string_in
from ..scan import only_passed_through
from .case import Case
from .pages import Change, Page, Pages


def actions_of(page: Page, node: str) -> list[ast.expr]:
    """What follows the node's name, in a call to `add_node` or a pair for `add_sequence`."""
    calls = [call for call in ast.walk(page.tree) if isinstance(call, ast.Call)]
    pairs = [call.args for call in calls if called_name(call) == "add_node"]
    for call in calls:
        if called_name(call) == "add_sequence" and call.args:
            pairs += [getattr(pair, "elts", []) for pair in getattr(call.args[0], "elts", ())]
    return [pair[1] for pair in pairs if len(pair) == 2 and string_in(pair[0]) == node]


def _builder_of(page: Page, graph: ast.expr, seen: frozenset[str] = frozenset()) -> ast.Call | None:
    """The `StateGraph(...)` that a compiled graph comes from, through chained calls and names set once."""
    match graph:
        case ast.Call() if called_name(graph) == "StateGraph":
            return graph
        case ast.Call(func=ast.Attribute(value=owner)):
            return _builder_of(page, owner, seen)
        case ast.Name(id=name) if name not in seen:
            lines = (line for line in ast.walk(page.tree) if isinstance(line, ast.Assign))
            values = [line.value for line in lines if is_name(line.targets[0], name)]
            return _builder_of(page, values[0], seen | {name}) if len(values) == 1 else None
    return None


class GraphEditor:
    _case: Case
    _pages: Pages

    def _calls(self, method: str) -> list[tuple[Page, ast.Call]]:
        return [
            (page, call)
            for page in self._pages.all
            for call in ast.walk(page.tree)
            if isinstance(call, ast.Call) and called_name(call) == method and call.args
        ]

    def _edges(self, end: int, node: str) -> list[tuple[Page, ast.stmt, list[ast.expr]]]:
        """The edges with the node at that end. Each has a statement to itself, and so can be deleted."""
        found: list[tuple[Page, ast.stmt, list[ast.expr]]] = []
        for page in self._pages.all:
            for line in ast.walk(page.tree):
                match line:
                    case ast.Expr(ast.Call(ast.Attribute(ast.Name(), "add_edge"), [_, _] as ends)):
                        if string_in(ends[end]) == node:
                            found.append((page, line, ends))
        return found

    def narrow_output(self) -> Project | None:
        case = self._case
        tasks = {m.task.node: m.task for m in case.merges if only_passed_through(m.task, case.key)}
        builders = {
            builder: (page, task)
            for task in tasks.values()
            for page in self._pages.all
            for action in actions_of(page, task.node)
            if (builder := _builder_of(page, action))
        }
        change: Change = []
        taken = {name for page in self._pages.all for name in re.findall(r"\w+", page.source)}
        for builder, (page, task) in builders.items():
            keys = [k.name for k in task.subruns[-1].shape.keys if not only_passed_through(task, k.name)]
            if any(word.arg == "output_schema" for word in builder.keywords) or not all(
                map(is_python_name, keys)
            ):
                return None
            taken.add(name := unused("Output", taken))
            fields = "".join(f"    {key}: Any\n" for key in keys) or "    pass\n"
            statement = page.top_statement(page.start(builder))
            change += [
                (page, page.lines_before(statement, f"class {name}(TypedDict):\n{fields}\n")),
                (page, page.with_argument(builder, f"output_schema={name}")),
            ]
        return self._pages.changed(change)

    def wait_for_branches(self, defer: bool) -> Project | None:
        return self._defer() if defer else self._join()

    def _defer(self) -> Project | None:
        node, calls = self._case.node, self._calls("add_node")
        own = [
            (p, call) for p, call in calls if string_in(call.args[0]) == node or is_name(call.args[0], node)
        ]
        if own:
            return self._pages.changed([(page, page.with_argument(call, "defer=True")) for page, call in own])
        # A loop that adds several nodes.
        return self._pages.changed(
            [
                (page, page.with_argument(call, f"defer={call.args[0].id} == {quoted(node)}"))
                for page, call in calls
                if len(call.args) == 2 and isinstance(call.args[0], ast.Name)
            ]
        )

    def _join(self) -> Project | None:
        edges = self._edges(1, self._case.node)
        if len(edges) < 2 or not all(string_in(source) for _, _, (source, _) in edges):
            return None
        sources = ", ".join(page.text(source) for page, _, (source, _) in edges)
        page, _, (last, _) = edges[-1]
        removed = [(page, page.without_lines(line)) for page, line, _ in edges[:-1]]
        return self._pages.changed([*removed, (page, page.replace(last, f"[{sources}]"))])

    def run_in_turn(self, nodes: list[str]) -> Project | None:
        """Only for nodes that one plain edge each reaches from the same place."""
        edges = [self._edges(1, node) for node in nodes]
        if any(len(into) != 1 for into in edges) or len({ast.dump(into[0][2][0]) for into in edges}) > 1:
            return None
        change = [
            (page, page.replace(source, quoted(earlier)))
            for earlier, [(page, _, (source, _))] in zip(nodes, edges[1:], strict=False)
        ]
        # A join after them must now follow the last one alone.
        exits = {ast.dump(target) for _, _, (_, target) in self._edges(0, nodes[-1])}
        for node in nodes[:-1]:
            leaving = self._edges(0, node)
            change += [(p, p.without_lines(line)) for p, line, (_, to) in leaving if ast.dump(to) in exits]
        return self._pages.changed(change)

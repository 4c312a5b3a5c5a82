"""Writes a graph's nodes, routers and edges."""

from .expressions import Context, Role
from .listing import Listing, Problem
from .model import Graph, Node, Path, Route
from .names import END, START
from .routes import literal_for, targets_of
from .syntax import quoted
from .write_state import write_state


def write_graph(listing: Listing, graph: Graph, path: Path = (), title: str = "") -> str:
    """Returns the name of the graph's builder."""
    inner = {
        node.name: write_graph(listing, node.graph, (*path, "nodes", index, "graph"), node.name)
        for index, node in enumerate(graph.nodes)
        if node.graph
    }
    return _GraphWriter(listing, graph, path, title).write(inner)


def _endpoint(name: str) -> str:
    return "START" if name == START else literal_for(name)


class _GraphWriter:
    def __init__(self, listing: Listing, graph: Graph, path: Path, title: str) -> None:
        self._out, self._graph, self._path = listing, graph, path
        self._state = listing.name(f"{title.title().replace('_', '')}State")
        self._builder = listing.name(f"{title}_builder")
        self._keys = tuple(key.name for key in graph.keys)
        self._names = {node.name for node in graph.nodes}
        self._sent_to = {name for route in graph.routes for name in targets_of(route.to).sent_to}

    def write(self, inner: dict[str, str]) -> str:
        out, graph = self._out, self._graph
        if not graph.keys:
            out.problems.append(Problem((*self._path, "keys"), "Add a key: the state has none yet."))
        if not any(source == START for source, _ in graph.edges) and not graph.route(START):
            advice = "Drag from START to a node." if graph.nodes else "Add a node with the + under START."
            out.problems.append(Problem((*self._path, "edges"), advice))
        write_state(out, graph, self._path, self._state)
        actions = {
            node.name: f"{inner[node.name]}.compile()" if node.graph else self._function(node, index)
            for index, node in enumerate(graph.nodes)
        }
        routers = {route.source: self._router(route) for route in graph.routes if not self._is_goto(route)}

        out.block()
        out.line(f"{self._builder} = StateGraph({self._state})", self._path)
        for index, node in enumerate(graph.nodes):
            options = ", defer=True" if node.defer else ""
            if (route := graph.route(node.name)) and self._is_goto(route) and (ends := self._ends(route)):
                options += f", destinations=({', '.join(ends)}{',' * (len(ends) == 1)})"
            call = f"add_node({quoted(node.name)}, {actions[node.name]}{options})"
            out.line(f"{self._builder}.{call}", (*self._path, "nodes", index))
        self._edges()
        for route in graph.routes:
            if route.source in routers:
                listed = f", [{', '.join(ends)}]" if (ends := self._ends(route)) else ""
                call = f"add_conditional_edges({_endpoint(route.source)}, {routers[route.source]}{listed})"
                out.line(f"{self._builder}.{call}", self._route_path(route))
        return self._builder

    def _context(self, role: Role, node: str | None) -> Context:
        # A node that Send reaches gets the payload as it is, not the state.
        keys = None if node in self._sent_to else self._keys
        return Context(role, keys, keys is not None and self._graph.style != "typeddict")

    def _is_goto(self, route: Route) -> bool:
        """Only a node's own function can return a Command."""
        node = self._graph.node(route.source)
        return route.command and node is not None and node.graph is None

    def _route_path(self, route: Route) -> Path:
        return (*self._path, "routes", self._graph.routes.index(route), "to")

    def _ends(self, route: Route) -> list[str]:
        targets = targets_of(route.to)
        return [] if targets.open else [literal_for(name) for name in targets.names]

    def _destination(self, route: Route, node: str | None) -> str:
        path = self._route_path(route)
        for name in targets_of(route.to).names:
            if name != END and name not in self._names:
                self._out.problems.append(Problem(path, f"There is no node named `{name}`."))
        return self._out.expression(route.to, self._context("route", node), path)

    def _signature(self, name: str, node: str | None) -> str:
        return f"def {name}(state: {'dict' if node in self._sent_to else self._state}):"

    def _function(self, node: Node, index: int) -> str:
        out, path = self._out, (*self._path, "nodes", index)
        name = out.name(node.name)
        out.block()
        out.line(self._signature(name, node.name), path)
        for number, text in enumerate(node.in_place):
            at = (*path, "in_place", number)
            out.line(f"    {out.expression(text, self._context('in_place', node.name), at)}", at)

        entries = out.entries(node.writes, self._context("write", node.name), (*path, "writes"))
        route = self._graph.route(node.name)
        if route and self._is_goto(route):
            out.line("    return Command(", path)
            out.dictionary("        update=", entries, ",", path)
            out.line(f"        goto={self._destination(route, node.name)},", self._route_path(route))
            out.line("    )")
        else:
            out.dictionary("    return ", entries, "", path)
        return name

    def _router(self, route: Route) -> str:
        name = self._out.name(f"after_{route.source.strip('_')}")
        path, result = self._route_path(route), self._destination(route, None)
        self._out.block()
        self._out.line(self._signature(name, None), path)
        if targets_of(route.to).open:
            # LangGraph would invoke a chain that is returned bare, and hand it the run's internals.
            self._out.line(f"    chosen = {result}", path)
            result = "chosen if isinstance(chosen, list | tuple) else [chosen]"
        self._out.line(f"    return {result}", path)
        return name

    def _edges(self) -> None:
        joins = {node.name: sources for node in self._graph.nodes if (sources := joined(self._graph, node))}
        for source, target in self._graph.edges:
            if source not in joins.get(target, ()):
                self._out.line(f"{self._builder}.add_edge({_endpoint(source)}, {_endpoint(target)})")
        for target, sources in joins.items():
            self._out.line(f"{self._builder}.add_edge([{', '.join(map(quoted, sources))}], {quoted(target)})")


def joined(graph: Graph, node: Node) -> list[str]:
    """The nodes that a join waits for. START cannot stand in a list edge."""
    sources = [s for s, target in graph.edges if target == node.name and s != START] if node.join else []
    return sources if len(sources) > 1 else []

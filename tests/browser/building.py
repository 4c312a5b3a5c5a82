"""Builds a scenario from an empty one with nothing but the page's own controls."""

from playwright.sync_api import expect

from core.scenario.names import END, START

TURNS = {
    "input": "new input",
    "update": "update_state",
    "resume": "resume an interrupt",
    "fork": "fork from a step",
}


def build(app, scenario):
    app.click("New")
    app.type("Input for items", "")
    _graph(app, scenario, "#state", "#nodes")
    for key, text in scenario.turns[0].values.items():
        app.type(f"Input for {key}", text)
    for index, turn in enumerate(scenario.turns[1:], 1):
        _reveal(app, "#turns")
        app.choose("Add a turn", TURNS[turn.kind])
        box = f"#turn-{index}"
        if turn.kind == "fork":
            _type(app, box, "Step to fork from", str(turn.step))
        if turn.kind == "resume":
            _type(app, box, "Answer to the interrupt", turn.answer)
        else:
            _entries(app, box, turn.values, "+ Value")
    for number, reply in enumerate(scenario.replies, 1):
        _reveal(app, "#replies")
        app.click("+ Reply").type(f"Reply {number}", reply)


def _reveal(app, selector):
    if not app.page.locator(selector).evaluate("details => details.open"):
        app.page.locator(f"{selector} > summary").click()


def _type(app, within, label, text):
    field = app.page.locator(within).get_by_label(label, exact=True).last
    field.fill(text)
    field.blur()
    app.settle()


def _entries(app, box, entries, add):
    removers = app.page.locator(box).get_by_role("button", name="Remove the write to")
    while count := removers.count():
        removers.first.press("Enter")
        expect(removers).to_have_count(count - 1)
    for key, text in entries.items():
        app.click(add, box)
        app.page.locator(box).get_by_label("Key written").last.select_option(key)
        _type(app.settle(), box, f"Update to {key}", text)


def _select(app, nodes, name):
    line = app.page.locator(f"{nodes} > .node-line").filter(
        has=app.page.locator(".node-tag").get_by_text("START" if name == START else name, exact=True)
    )
    if line.count():
        line.click()
        app.settle()


def _unlink(app):
    removers = app.page.locator(".card").get_by_role("button", name="Remove the edge to")
    while count := removers.count():
        removers.first.click()
        expect(removers).to_have_count(count - 1)


def _graph(app, graph, state, nodes, first_node=None):
    """A new subgraph comes with its parent's keys and with `first_node`."""
    for index, key in enumerate(graph.keys if first_node is None else ()):
        if index:
            app.click("+ Key", state)
        app.type(f"Name of key {'key' if index else 'items'}", key.name)
        app.choose(f"Type of {key.name}", key.type).reducer(key.name, key.reducer)
    if first_node:
        app.page.locator(f"{nodes} > .node-line").last.click()
        app.settle().click("Delete", ".card")
    for node in graph.nodes:
        _select(app, nodes, START)
        app.click("+ Branch", ".card").type("Node name", node.name)
        _entries(app, ".card", node.writes, "+ Write")
        _unlink(app)
        _reveal(app, ".card details")
        if node.seconds:
            app.type("Duration in seconds", str(node.seconds))
        for text in node.in_place:
            app.click("+ Edit in place").type("Edit in place", text)
        if node.graph:
            app.click("Make it a subgraph")
            _graph(app, node.graph, None, f"{nodes} > .subgraph", first_node=True)
    for name in (START, *(node.name for node in graph.nodes)):
        _select(app, nodes, name)
        _unlink(app)
        if route := graph.route(name):
            if name != START:
                _reveal(app, ".card details")
            app.page.get_by_role("button", name="+ Conditional edge").click()
            app.settle().type("Conditional edge", route.to)
            if route.command:
                app.page.get_by_label("Return the update and the route").check()
        for source, target in graph.edges:
            if source == name:
                app.choose("Connect to", "END" if target == END else target)
    app.settle()

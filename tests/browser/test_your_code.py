import json

from playwright.sync_api import expect

from core.scenario.links import make_link, read_link
from core.scenario.model import File, Project

GRAPH = """\
import operator
from typing import Annotated, TypedDict
from langgraph.graph import START, StateGraph

class State(TypedDict):
    log: Annotated[list, operator.add]

builder = StateGraph(State)
builder.add_node("greet", lambda state: {"log": ["hi"]})
builder.add_edge(START, "greet")
graph = builder.compile()
"""
RUN = GRAPH + 'print(graph.invoke({"log": ["start"]}))\n'


def test_pasted_code_runs_and_its_link_shows_the_same(app, new_tab):
    app.open("Your_code").paste(RUN)
    expect(app.page.locator(".rp")).to_contain_class("stale")
    app.page.keyboard.press("Control+Enter")
    expect(app.page.locator("#output pre")).to_have_text("{'log': ['start', 'hi']}")
    assert app.rows[-1] == ["1", "greet", '"start" +"hi"']
    assert read_link(app.link).document.files[0].text == RUN
    assert new_tab().open(app.link).rows == app.rows


def test_a_link_to_code_finds_its_page(app):
    app.open(make_link(Project(files=(File(name="graph.py", text=RUN),)), app.base).replace("Your_code", ""))
    expect(app.page.locator("#output pre")).to_contain_text("'hi'")


def test_an_exception_points_at_its_line_and_keeps_the_steps(app):
    app.open("Your_code").paste(RUN + "1 / 0\n").click("Run")
    assert len(app.rows) == 2
    app.click("graph.py, line 13")
    expect(app.page.locator(".cm-activeLine")).to_have_text("1 / 0")


def test_a_graph_that_is_never_called_asks_for_an_input(app):
    app.open("Your_code").paste(GRAPH).click("Run")
    assert "log" in app.field("Input for the graph").input_value()
    app.type("Input for the graph", '{"log": ["typed"]}').click("Run with this input")
    assert app.rows[-1][2] == '"typed" +"hi"'


def test_missing_lines_are_offered_and_added_visibly(app):
    app.open("Your_code").paste(RUN.replace("import operator\n", "")).click("Run")
    app.click("Add 1 missing line and run")
    expect(app.page.locator(".cm-content")).to_contain_text("import operator")
    assert len(app.rows) == 2


def test_a_fix_to_pasted_code_shows_its_lines_and_applies(app):
    app.open("Your_code")
    expect(app.page.locator(".diff .minus").first).to_contain_text("**state")
    app.page.locator(".fix > button").first.click()
    expect(app.page.locator(".all-clear")).to_be_visible()
    expect(app.page.locator(".cm-content")).not_to_contain_text("**state")


def test_several_graphs_get_a_chooser(app):
    app.open("Your_code").paste(RUN + RUN.replace("greet", "wave")).click("Run")
    assert app.rows[-1][1] == "wave"
    assert app.choose("Graph to show", "Graph 1: greet (1 run)").rows[-1][1] == "greet"


def test_a_notebook_and_its_module_are_uploaded_together(app, tmp_path):
    cells = ["%pip install langgraph", "from built import graph", "1 / 0", 'graph.invoke({"log": []})']
    code = [
        {"cell_type": "code", "source": c, "metadata": {}, "outputs": [], "execution_count": 1} for c in cells
    ]
    (tmp_path / "demo.ipynb").write_text(
        json.dumps({"nbformat": 4, "nbformat_minor": 2, "metadata": {}, "cells": code})
    )
    (tmp_path / "built.py").write_text(GRAPH)
    app.open("Your_code").page.get_by_label("Upload files").set_input_files(sorted(tmp_path.iterdir()))
    expect(app.page.locator(".script-notes .problem")).to_contain_text("cell 3, line 1")
    assert app.rows[-1][2] == '+"hi"'
    app.click("built.py")
    expect(app.page.locator(".cm-content")).to_contain_text("StateGraph")


def test_a_key_stays_out_of_the_address_and_sharing_asks_first(app):
    secret = "sk-proj-" + "a1B2c3D4" * 6
    app.open("Your_code").paste(f'KEY = "{secret}"\n{RUN}').click("Run")
    assert app.page.evaluate("location.hash") == ""
    app.page.reload()
    expect(app.page.locator(".cm-content")).to_contain_text(secret)
    app.settle().click("Share")
    expect(app.field("Link")).to_have_count(0)
    app.click("Share it anyway")
    assert secret in read_link(app.field("Link").input_value()).document.files[0].text


def test_a_forgotten_file_is_added_to_the_project(app, tmp_path):
    (tmp_path / "built.py").write_text(GRAPH)
    app.open("Your_code").paste('from built import graph\ngraph.invoke({"log": []})').click("Run")
    assert "No module named 'built'" in app.text(".script-notes")
    app.page.get_by_label("+ File").set_input_files(tmp_path / "built.py")
    expect(app.page.locator("#rows")).to_contain_text('"hi"')

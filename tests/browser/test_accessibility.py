import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def serious(app):
    found = Axe().run(app.page, context=".rp").response["violations"]
    return [
        (each["id"], node["html"][:120], node["failureSummary"][-200:])
        for each in found
        if each["impact"] in ("serious", "critical")
        for node in each["nodes"][:3]
    ]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(new_tab, scheme):
    app = new_tab(color_scheme=scheme).open()
    for name, node in (
        ("parallel-conflict", "news"),
        ("prune-loses-prompt", "prune"),
        ("subgraph-doubles", "spell"),
    ):
        app.example(name).select(node)
        expect(app.page.locator("#findings:not([inert]) .fix").first).to_be_attached()
        assert serious(app) == []
    for button in ("Python", "Share", "Reducer of log: operator.add"):
        assert serious(app.click(button)) == []
        app.click("Close")
    for page in ("Your_code", "Reducers", "Lessons"):
        assert serious(app.open(page)) == []


def test_a_graph_is_edited_and_read_by_keyboard_alone(app):
    keyboard = app.open().page.keyboard

    def tab_to(name):
        for _ in range(120):
            keyboard.press("Tab")
            label = app.page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.innerText")
            if " ".join(label.split()).startswith(name):
                return
        pytest.fail(f"Tab never reaches {name}")

    for control in ("b log", "+ Next", "Reducer of log", "none (replace)"):
        tab_to(control)
        keyboard.press("Enter")
        app.settle()
    assert app.rows[-1][:3] == ["3", "c", '−"b ran" +"c"']
    tab_to("State after each step")
    keyboard.press("ArrowUp")
    keyboard.press("Enter")
    assert (app.text("#position"), app.text(".merge.opened h3 code")) == ("Step 2", "log")

from playwright.sync_api import expect

from core.scenario.links import make_link, read_link
from core.scenario.model import Node, Scenario
from tests.browser.driver import served


def test_presenting_hides_the_editor_and_later_rows(new_tab):
    app = new_tab(width=1280, height=720).open().example("incident-response")
    app.page.get_by_text("Title, notes and prediction").click()
    app.type("Caption for step 2", "Watch the **duplicate**.")
    app.page.keyboard.press("p")
    expect(app.page.locator("#editor")).to_be_hidden()
    for key, rows in ((" ", 2), ("PageDown", 3), ("ArrowRight", 4), ("PageUp", 3)):
        app.page.keyboard.press(key)
        expect(app.page.locator("#rows [data-address]:visible")).to_have_count(rows)
    assert app.text(".caption") == "Watch the duplicate."
    assert app.page.locator(".sentence").evaluate("text => parseFloat(getComputedStyle(text).fontSize)") >= 22
    app.page.keyboard.press("q")
    expect(app.page.locator("dialog svg")).to_be_visible()
    app.page.keyboard.press("Escape")
    app.page.keyboard.press("Escape")
    expect(app.page.locator("#editor")).to_be_visible()


def test_a_link_too_long_for_a_qr_code_says_so(app):
    noise = "".join(str(7**power) for power in range(140))
    app.open(make_link(Scenario(notes=noise, nodes=(Node(name="a"),)), app.base)).click("Share").click(
        "QR code"
    )
    assert "too many for a QR code" in app.text("dialog")


def test_the_embed_steps_inside_another_page(app, tmp_path):
    app.open().example("kept-topics").click("Share")
    (tmp_path / "blog.html").write_text(app.field("Embed code").input_value())
    app.page.goto((tmp_path / "blog.html").as_uri())
    embed = app.page.frame_locator("iframe")
    embed.get_by_label("Previous step").click()
    expect(embed.locator("#position")).to_have_text("Step 1")
    expect(embed.locator("#editor")).to_be_hidden()
    with app.context.expect_page() as opened:
        embed.get_by_role("link", name="Open in Reducer Playground").click()
    expect(opened.value.locator("#editor")).to_be_visible()


def test_the_single_html_file_steps_with_no_server(app, tmp_path):
    rows = app.open().example("kept-topics").rows
    (tmp_path / "run.html").write_text(
        app.click("Share").download("HTML that steps offline"), encoding="utf-8"
    )
    app.context.set_offline(True)
    app.page.goto((tmp_path / "run.html").as_uri())
    assert app.rows == rows
    app.page.keyboard.press("ArrowLeft")
    assert app.page.locator(".node.active text").all_text_contents() == ["research"]


def test_the_timeline_works_on_a_phone(new_tab):
    app = new_tab(width=390, height=844, has_touch=True).open()
    app.page.get_by_label("Previous step").tap()
    assert app.text("#position") == "Step 1"
    assert app.page.locator(".rp").evaluate("page => page.scrollWidth") <= 390


def test_links_keep_a_base_path(new_tab):
    with served(env={"STREAMLIT_SERVER_BASE_URL_PATH": "class/reducers"}, path="class/reducers/") as (url, _):
        app = new_tab(base=url).open().click("Share")
        assert app.field("Link").input_value().startswith(f"{url}#v1.")
        link = app.open("Your_code").click("Share").field("Link").input_value()
        assert link.startswith(f"{url}Your_code#v1.")
        assert read_link(link).document.files
        app.page.goto("about:blank")

import pytest
from playwright.sync_api import expect

from core.lessons.course import changed, lessons
from core.scenario import links


def reducer_of(app, key):
    return app.page.get_by_role("button", name=f"Reducer of {key}:")


def test_a_lesson_from_a_wrong_guess_to_a_repair_that_is_kept(app):
    app.open("Lessons#lesson=replace")
    assert app.rows == []
    app.click('["moon", "bees", "tides"]')
    assert "Not quite" in app.text("#verdict")
    assert "operator.add would do" in app.text("#verdict")
    assert len(app.rows) == 4

    app.click("Next: repair a graph")
    assert 'lacks "bread" and "pear"' in app.text("#verdict")
    app.reducer("basket", "add")
    expect(app.page.locator("#verdict")).to_contain_text("Solved")
    app.click("Reset")
    assert "Not yet" in app.text("#verdict")
    app.click("Undo")
    assert "Solved" in app.text("#verdict")

    app.click("Next lesson").click("Repair")
    expect(app.page.locator("#undo")).to_be_disabled()
    app.choose("Lesson", "2. Replace loses data ✓")
    assert "Not quite" in app.text("#verdict")
    app.click("Repair ✓")
    app.page.get_by_role("link", name="Playground", exact=True).click()
    expect(app.field("Examples")).to_be_visible()
    app.page.get_by_role("link", name="Lessons").click()
    expect(reducer_of(app, "basket")).to_have_text("operator.add")
    app.page.reload()
    expect(reducer_of(app, "basket")).to_have_text("operator.add")
    assert app.text("#tally") == "1 of 12 solved"


def test_a_lesson_by_keyboard_alone(app):
    keyboard = app.open("Lessons#lesson=parallel-conflict").page.keyboard

    def tab_to(target):
        for _ in range(60):
            if target.evaluate("element => element === document.activeElement"):
                return
            keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {target}")

    def press(target):
        tab_to(target)
        keyboard.press("Enter")
        app.settle()

    tab_to(app.page.locator("#field-answer"))
    keyboard.type("sent\n")
    expect(app.page.locator("#question .problem")).to_contain_text("Text needs quotes")
    keyboard.press("ControlOrMeta+a")
    keyboard.type("'sent'\n")
    expect(app.page.locator("#verdict")).to_be_focused()
    assert "last write wins" in app.text("#verdict")
    press(app.page.get_by_role("button", name="Next: repair a graph"))
    press(reducer_of(app, "sources"))
    press(app.page.locator('[data-reducer="unique"]'))
    expect(app.page.locator("#verdict")).to_contain_text("Solved")
    press(app.page.get_by_role("button", name="Next lesson"))
    expect(app.page.locator("#lesson-title")).to_contain_text("Merge order")


def test_on_a_phone_the_text_comes_first_and_nothing_overflows(new_tab):
    app = new_tab(width=390, height=844).open("Lessons#lesson=trimming")

    def check(*parts):
        boxes = [app.page.locator(part).bounding_box() for part in parts]
        assert [box["y"] for box in boxes] == sorted(box["y"] for box in boxes)
        assert all(box["x"] + box["width"] <= 390 for box in boxes)

    check(".text", ".outline", "#question")
    app.click("ai: Hello human: Help")
    assert "Right" in app.text("#verdict")
    expect(app.page.locator("#verdict")).to_be_in_viewport()
    app.click("Next: repair a graph")
    expect(app.page.locator("#lesson-title")).to_be_in_viewport()
    check(".text", "#editor", "#verdict", "#rows")


def test_an_exercise_link_asks_before_it_shows(new_tab):
    scenario = changed(lessons()["resetting"].predict.scenario, {"notes": "An empty list adds nothing."})
    teacher = new_tab().open(f"#{links.pack(scenario)}").click("Share")
    learner = new_tab().open(teacher.field("Exercise link").input_value())
    assert learner.rows == []
    assert "adds nothing" not in learner.page.content()

    learner.page.locator("#field-answer").fill("['half typed")
    learner.click('["rest"]')
    assert "what replace would do" in learner.text("#verdict")
    assert "adds nothing" in learner.text(".notes")
    assert len(learner.rows) == 4


def scrolls(app, selector):
    """Sideways, and down."""
    box = app.page.locator(selector)
    return box.evaluate("box => [box.scrollWidth > box.clientWidth, box.scrollHeight > box.clientHeight]")


@pytest.mark.parametrize(
    "address",
    ["Lessons#lesson=threads", f"#{links.pack(lessons()['threads'].predict.scenario)}&ask=1"],
    ids=["lesson", "exercise link"],
)
def test_presenting_shows_the_question_then_the_verdict_then_the_run(new_tab, address):
    app = new_tab(width=1280, height=720).open(address)
    press, verdict, rows = app.page.keyboard.press, app.page.locator("#verdict"), app.page.locator("#rows")
    press("p")
    expect(app.page.locator("#question")).to_be_in_viewport(ratio=0.99)
    app.page.locator(".answers button").first.click()
    expect(verdict).to_be_in_viewport(ratio=0.99)
    assert scrolls(app, "#verdict") == [False, False]
    expect(rows).to_be_hidden()

    press("PageDown")
    expect(verdict).to_be_hidden()
    expect(rows.locator("[data-address]:visible")).to_have_count(1)
    press("q")
    expect(app.page.locator("dialog svg")).to_be_visible()
    press("Escape")
    expect(verdict).to_be_hidden()
    press("PageUp")
    expect(verdict).to_be_visible()
    press("Escape")
    expect(rows).to_be_visible()


def test_a_presented_lesson_keeps_its_own_choices_and_explanation(app):
    app.open("Lessons#lesson=state").click("Present").click("24")
    app.page.reload()
    expect(app.page.locator(".presenting #verdict")).to_contain_text("read the old price")
    app.click("Predict again")
    expect(app.page.locator(".presenting #question")).to_be_visible()


def test_the_widest_timeline_fits_a_laptop(app):
    app.open("Lessons#lesson=incident&part=repair").page.get_by_text("Solution", exact=True).click()
    app.click("Apply the solution")
    assert not scrolls(app, "#rows")[0]

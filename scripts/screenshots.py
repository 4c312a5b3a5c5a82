"""Takes the README's pictures: python -m scripts.screenshots"""

from tests.browser.driver import ROOT, App, chromium, served

with served() as (url, _), chromium() as browser:
    for scheme in ("light", "dark"):
        app = App(browser, url, color_scheme=scheme).open().example("parallel-search").select("news")
        app.page.locator('[data-address="0.2"] .step').click()
        app.page.wait_for_selector("#findings:not([inert])")
        app.page.screenshot(path=ROOT / f"docs/playground-{scheme}.png")

import pytest

from tests.browser.driver import App, chromium, served


@pytest.fixture(scope="session")
def base():
    with served() as (url, _):
        yield url


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def new_tab(browser, base):
    """Opens tabs that share no storage. None may raise, or ask another host for anything."""
    tabs = []

    def open_tab(base=base, **options):
        tabs.append(App(browser, base, **options))
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        tab.context.close()
        assert tab.errors == []
        assert [
            url for url in tab.requests if not url.startswith((tab.base, "data:", "blob:", "file:"))
        ] == []


@pytest.fixture
def app(new_tab):
    return new_tab()

"""Starts the app and drives it in Chromium. The browser tests and the benchmark share this."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
COMMAND = (sys.executable, "-c", "import command, sys; sys.exit(command.main())")
expect.set_options(timeout=20_000)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def served(port=None, command=COMMAND, cwd=ROOT, env=None, path=""):
    """Yields the app's address and its process."""
    port = port or free_port()
    server = subprocess.Popen(
        [*command, "--port", str(port)], cwd=cwd, env=os.environ | (env or {}), stdout=subprocess.DEVNULL
    )
    url = f"http://127.0.0.1:{port}/{path}"
    try:
        while True:
            assert server.poll() is None, "the server ended"
            with suppress(OSError), urllib.request.urlopen(f"{url}_stcore/health"):
                break
            time.sleep(0.02)
        yield url, server
    finally:
        server.send_signal(signal.SIGINT)
        try:
            server.wait(10)
        finally:
            server.kill()


@contextmanager
def chromium():
    """The system's Chromium or Chrome if there is one, else Playwright's own."""
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=os.environ.get("CHROMIUM", found))
        yield browser
        browser.close()


class App:
    """One tab, used the way a person would."""

    def __init__(self, browser, base, width=1366, height=768, **options):
        self.base = base
        self.context = browser.new_context(viewport={"width": width, "height": height}, **options)
        self.page = self.context.new_page()
        self.errors, self.requests, self.frames = [], [], []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("websocket", lambda line: line.on("framesent", lambda frame: self.frames.append(frame)))

    def open(self, address=""):
        self.page.goto("about:blank")
        self.page.goto(address if "://" in address else self.base + address)
        return self.settle()

    def settle(self):
        expect(self.page.locator('.rp[aria-busy="false"]')).to_be_attached()
        return self

    def click(self, name, within=".rp"):
        self.page.locator(within).get_by_role("button", name=name, exact=True).first.click()
        return self.settle()

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def type(self, label, text):
        self.field(label).last.fill(text)
        self.field(label).last.blur()
        return self.settle()

    def choose(self, label, option):
        self.field(label).last.select_option(label=option)
        return self.settle()

    def example(self, name):
        self.field("Examples").select_option(name)
        return self.settle()

    def reducer(self, key, name):
        self.page.get_by_role("button", name=f"Reducer of {key}:").first.click()
        self.page.locator(f'[data-reducer="{name}"]').click()
        return self.settle()

    def node(self, name):
        return self.page.locator(f'[data-node="{name}"]').first

    def centre(self, name):
        box = self.node(name).locator("> path").first.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def select(self, name):
        self.page.mouse.click(*self.centre(name))
        return self.settle()

    def handle(self, name, kind):
        """`kind` is add_next or add_parallel."""
        self.page.mouse.move(*self.centre(name))
        self.node(name).locator(f".{kind}").click()
        return self.settle()

    def drag(self, source, target):
        """`target` is a node's name or a point."""
        mouse = self.page.mouse
        mouse.move(*self.centre(source))
        mouse.down()
        mouse.move(*(self.centre(target) if isinstance(target, str) else target), steps=4)
        mouse.up()
        return self.settle()

    def paste(self, code):
        self.page.locator(".cm-content").click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(code)
        return self

    def download(self, name):
        with self.page.expect_download() as download:
            self.click(name, "dialog")
        return Path(download.value.path()).read_text(encoding="utf-8")

    @property
    def rows(self):
        """Each row's cells, with white space folded."""
        return self.page.locator("#rows tr[data-address]").evaluate_all(
            "rows => rows.map(row => [...row.cells].map(c => c.textContent.trim().replace(/\\s+/g, ' ')))"
        )

    def text(self, selector):
        return " ".join(self.page.locator(selector).first.inner_text().split())

    @property
    def link(self):
        """The address bar, once it has caught up with the selected step."""
        self.page.wait_for_function(
            """() => {
                const step = document.querySelector('#rows [aria-current]')?.dataset.address;
                return !step || location.hash.split('&').includes(`step=${step}`);
            }"""
        )
        return self.page.evaluate("location.href")

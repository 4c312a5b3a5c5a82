"""Two servers behind nginx, which must be on PATH: links cross between them, and one can be stopped."""

import shutil
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.driver import App, chromium, free_port, served

from .rows import ms, verdict

_CONFIG = """
daemon off; pid nginx.pid; error_log error.log; events {{}}
http {{
    access_log off;
    upstream playground {{ server 127.0.0.1:{0}; server 127.0.0.1:{1} backup; }}
    server {{
        listen 127.0.0.1:{2};
        location /reducers/ {{
            proxy_pass http://playground/;
            proxy_http_version 1.1;
            proxy_buffering off;
            proxy_set_header Host $http_host;
            proxy_set_header Upgrade $http_upgrade;
            proxy_set_header Connection "upgrade";
        }}
    }}
}}
"""


def measure(options):
    nginx = shutil.which("nginx")
    if nginx is None:
        yield "Two replicas", "skipped: nginx is not installed", "", "", "", ""
        return
    ports = [free_port() for _ in range(3)]
    with ExitStack() as stack, ExitStack() as first:
        first.enter_context(served(ports[0]))
        second, _ = stack.enter_context(served(ports[1]))
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (folder / "nginx.conf").write_text(_CONFIG.format(*ports))
        proxy = stack.enter_context(subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf"]))
        stack.callback(proxy.terminate)
        browser = stack.enter_context(chromium())

        # The second is a backup, so that it is certain which server made the link.
        app = App(browser, f"http://127.0.0.1:{ports[2]}/reducers/").open().example("lost-topics")
        rows, link = app.reducer("topics", "add").rows, app.click("Share").field("Link").input_value()
        crosses = (
            link.startswith(app.base)
            and App(browser, second).open(link.replace(app.base, second)).rows == rows
        )
        yield (
            "A link from one replica on the other",
            "the same timeline" if crosses else "differs",
            "",
            "",
            "opens",
            verdict(crosses),
        )

        first.close()
        started = time.perf_counter()
        app.page.reload()
        expect(app.page.locator("#rows [data-address]")).to_have_count(len(rows))
        yield (
            "Reload after that replica stops",
            ms(time.perf_counter() - started),
            "",
            "",
            "the work is back",
            verdict(app.rows == rows),
        )

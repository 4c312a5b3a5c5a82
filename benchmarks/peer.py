"""`langgraph dev`, in an environment of its own, with analytics and tracing off."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

from core.scenario.generate import generate
from tests.browser.driver import ROOT, free_port

from .workloads import five_nodes

_ENVIRONMENT = ROOT / ".venv-peer"
_QUIET = {
    "LANGGRAPH_CLI_NO_ANALYTICS": "1",
    "LANGGRAPH_NO_VERSION_CHECK": "true",
    "LANGSMITH_TRACING": "false",
}
_PATIENCE = 120


class Peer:
    def __enter__(self):
        if not (_ENVIRONMENT / "bin/langgraph").exists():
            subprocess.run([sys.executable, "-m", "venv", _ENVIRONMENT], check=True)
            subprocess.run([_ENVIRONMENT / "bin/pip", "install", "-q", "langgraph-cli[inmem]"], check=True)
        self._folder = tempfile.TemporaryDirectory()
        self._port = free_port()
        folder = Path(self._folder.name)
        (folder / "langgraph.json").write_text('{"dependencies": ["."], "graphs": {"g": "./graph.py:graph"}}')
        tag = self._write(five_nodes())
        started = time.perf_counter()
        self._process = subprocess.Popen(
            [
                _ENVIRONMENT / "bin/langgraph",
                "dev",
                "--no-browser",
                "--host",
                "127.0.0.1",
                "--port",
                str(self._port),
            ],
            cwd=folder,
            env=os.environ | _QUIET,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._wait_for(tag)
        self.start_seconds = time.perf_counter() - started
        return self

    def __exit__(self, *_):
        os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._folder.cleanup()

    def _write(self, scenario):
        """Returns text that only this version's result holds."""
        source = generate(scenario).source.partition("state = graph.invoke")[0]
        (Path(self._folder.name) / "graph.py").write_text(source)
        return scenario.nodes[-1].writes["log"][2:-2]

    def _post(self, path, body):
        request = urllib.request.Request(
            f"http://127.0.0.1:{self._port}{path}",
            json.dumps(body).encode(),
            {"Content-Type": "application/json"},
        )
        with urllib.request.urlopen(request, timeout=_PATIENCE) as reply:
            return json.load(reply)

    def history(self):
        """Runs the graph on a new thread and returns the state at each step."""
        thread = self._post("/threads", {})["thread_id"]
        self._post(f"/threads/{thread}/runs/wait", {"assistant_id": "g", "input": {"n": 0}})
        return self._post(f"/threads/{thread}/history", {"limit": 100})

    def _wait_for(self, tag):
        deadline = time.monotonic() + _PATIENCE
        while time.monotonic() < deadline:
            with suppress(OSError):
                if tag in json.dumps(self.history()):
                    return
            time.sleep(0.02)
        raise TimeoutError("langgraph dev gave no result")

    def edit(self, scenario):
        """Seconds from saving the file to having the new history."""
        time.sleep(1)  # its file watcher ignores changes made while it restarts
        started = time.perf_counter()
        self._wait_for(self._write(scenario))
        return time.perf_counter() - started

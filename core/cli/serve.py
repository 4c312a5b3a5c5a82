"""Serves the app."""

import importlib
import secrets
import socket
import sys
import threading
import webbrowser
from pathlib import Path

import psutil

_ROOT = Path(__file__).parents[2]
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_EVERY_ADDRESS = ("0.0.0.0", "::")
_PORTS = range(8501, 8601)


def serve(host: str, port: int | None) -> int:
    # The pages import `core` and `ui` by these names, as they do under `streamlit run`.
    sys.path.insert(0, str(_ROOT))
    try:
        port = _free_port(host, _PORTS if port is None else range(port, port + 1))
    except (OSError, OverflowError) as error:
        print(
            f"reducer-playground: cannot serve on {host}, port {port or _PORTS[0]}: {error}", file=sys.stderr
        )
        return 2
    importlib.import_module("core.engine.processes").shared_launcher()
    from streamlit.web import cli

    launch = importlib.import_module("ui.launch")
    launch.token = secrets.token_urlsafe(24)
    threading.Thread(target=_announce, args=(host, port, launch), daemon=True).start()
    flags = [f"--server.address={host}", f"--server.port={port}", "--logger.hideWelcomeMessage=true"]
    cli.main(["run", str(_ROOT / "app.py"), "--server.headless=true", *flags], standalone_mode=False)
    return 0


def _free_port(host: str, ports: range) -> int:
    for port in ports:
        try:
            socket.create_server(
                (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
            ).close()
        except OSError:
            if port == ports[-1]:
                raise
        else:
            break
    return port


def class_addresses(host: str) -> list[str]:
    """Where other machines reach this one."""
    if host not in _EVERY_ADDRESS:
        return [] if host in _LOOPBACK else [host]
    found = [entry for entries in psutil.net_if_addrs().values() for entry in entries]
    return [
        e.address
        for e in found
        if e.family == socket.AF_INET and not e.address.startswith(("127.", "169.254."))
    ]


def _announce(host: str, port: int, launch: object) -> None:
    def url(name: str) -> str:
        return f"http://{f'[{name}]' if ':' in name else name}:{port}/{launch.base_path()}"  # type: ignore[attr-defined]

    launch.wait_until_serving()  # type: ignore[attr-defined]
    own = url("localhost" if host in _EVERY_ADDRESS + _LOOPBACK[:2] else host)
    print(f"Reducer Playground is at {own}")
    for address in class_addresses(host):
        print(f"Students open {url(address)}")
    print("Press Ctrl-C to stop.", flush=True)
    if sys.stdout.isatty():
        webbrowser.open(own)

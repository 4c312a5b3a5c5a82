"""Starts Streamlit for the `reducer-playground` command and says where it is."""

import importlib
import socket
import sys
import threading
import time
import webbrowser
from pathlib import Path

import psutil
import streamlit as st
from streamlit.runtime import Runtime, RuntimeState
from streamlit.web import cli

from .launch import TOKEN
from .tuning import tune_process

_APP = Path(__file__).parents[1] / "app.py"
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_EVERY_ADDRESS = ("0.0.0.0", "::")
_PORTS = range(8501, 8601)


def serve(host: str, port: int | None) -> int:
    try:
        port = _free_port(host, _PORTS if port is None else range(port, port + 1))
    except (OSError, OverflowError) as error:
        print(f"reducer-playground: cannot serve on {host}: {error}", file=sys.stderr)
        return 2
    threading.Thread(target=_announce, args=(host, port), daemon=True).start()
    flags = [f"--server.address={host}", f"--server.port={port}", "--logger.hideWelcomeMessage=true"]
    cli.main(["run", str(_APP), "--server.headless=true", *flags], standalone_mode=False)
    return 0


def _free_port(host: str, ports: range) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in ports:
        try:
            socket.create_server((host, port), family=family).close()
            break
        except OSError:
            if port == ports[-1]:
                raise
    return port


def class_addresses(host: str) -> list[str]:
    """Where other machines reach this one."""
    if host not in _EVERY_ADDRESS:
        return [] if host in _LOOPBACK else [host]
    entries = [
        entry for each in psutil.net_if_addrs().values() for entry in each if entry.family == socket.AF_INET
    ]
    return [entry.address for entry in entries if not entry.address.startswith(("127.", "169.254."))]


def _announce(host: str, port: int) -> None:
    while not Runtime.exists() or Runtime.instance().state is RuntimeState.INITIAL:
        time.sleep(0.01)
    base_path = str(st.get_option("server.baseUrlPath")).strip("/")

    def url(name: str) -> str:
        return f"http://{f'[{name}]' if ':' in name else name}:{port}/{base_path}{'/' * bool(base_path)}"

    # Loads the page's code while the browser is still loading Streamlit's.
    importlib.import_module("ui.views.playground").warm_up()
    tune_process()
    from core.engine.pool import shared_pool

    own = url("localhost" if host in (*_EVERY_ADDRESS, "127.0.0.1") else host)
    if shared_pool().can_confine():
        print(f"Reducer Playground is at {own}")
    else:
        own += f"?token={TOKEN}"
        print(f"Reducer Playground is at {own}")
        print("This system cannot confine pasted code, so only that address runs it. Keep it to yourself.")
    for address in class_addresses(host):
        print(f"Students open {url(address)}")
    print("Press Ctrl-C to stop.", flush=True)
    if sys.stdout.isatty():
        webbrowser.open(own)

"""The Streamlit side of every page: the bar of links and the components that carry the page."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from core.engine.processes import shared_launcher

from . import assets
from .session import Session
from .tuning import collect_now_and_then, tune_process
from .visit import Page, respond

_PAGES = {"app.py": "Playground"} | {
    f"pages/{file.name}": file.stem.partition("_")[2].replace("_", " ")
    for file in sorted(Path(__file__).parents[1].glob("pages/*.py"))
}


@cache
def _component(name: str) -> Any:
    css = assets.styles() if name == "main" else None
    return st.components.v2.component(
        f"reducer_playground_{name}", js=assets.script(f"{name}.js"), css=css, isolate_styles=False
    )


def show(page: Page) -> None:
    shared_launcher()
    tune_process()
    # An emoji: Streamlit would fetch a Material icon from another host.
    st.set_page_config(page_title=f"{page.title} · Reducer Playground", page_icon="🔀", layout="wide")
    with st.container(horizontal=True, key="bar", vertical_alignment="center", gap="small"):
        st.markdown("**Reducer Playground**", width="content")
        for script, label in _PAGES.items():
            st.page_link(script, label=label)

    # Streamlit resends a component's code with its data. The large, constant ones therefore get no
    # changing data, which lets the browser's message cache hold them, and a tiny one carries the traffic.
    _component("main")(key=f"main-{page.name}", data=page.name)
    if page.has_code_editor:
        _component("code-editor")(key="code-editor")
    line = f"line-{page.name}"
    request = st.session_state.get(line, {}).get("request")
    reply = respond(page, request, st.session_state.setdefault(f"session-{page.name}", Session()))
    answer = reply.model_dump_json(exclude_defaults=True) if reply else "null"
    data = f'{{"page":"{page.name}","reply":{answer}}}'
    _component("line")(key=line, data=data.encode(), on_request_change=lambda: None)
    collect_now_and_then()

"""The `reducer-playground` command."""

import sys
from pathlib import Path


def main() -> int:
    # `core` and `ui` get the names that they have under `streamlit run app.py`, in this process only.
    sys.path.insert(0, str(Path(__file__).parent))
    from core import cli

    return cli.main(serve=_serve)


def _serve(host: str, port: int | None) -> int:
    from core.engine.processes import shared_launcher

    shared_launcher()  # LangGraph loads in the worker while Streamlit loads here
    from ui.serve import serve

    return serve(host, port)

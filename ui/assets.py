"""The browser's files as inline text, for Streamlit's components and the single HTML file alike."""

import base64
import re
from functools import cache
from pathlib import Path

from core.trace.diagram import PALETTE

_BROWSER = Path(__file__).with_name("browser")


@cache
def script(name: str) -> str:
    """An ES module with its relative imports inlined, so that there is no build step and no request."""

    def inline(match: re.Match[str]) -> str:
        return f'from "data:text/javascript;base64,{base64.b64encode(script(match[1]).encode()).decode()}"'

    return re.sub(r'from "\./([\w/-]+\.js)"', inline, (_BROWSER / name).read_text(encoding="utf-8"))


@cache
def styles() -> str:
    colours = "".join(f".rp .c{place} {{ --node: {colour}; }}\n" for place, colour in enumerate(PALETTE))
    return colours + "".join(
        file.read_text(encoding="utf-8") for file in sorted(_BROWSER.glob("styles/*.css"))
    )

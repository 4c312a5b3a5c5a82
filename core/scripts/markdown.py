"""The Python blocks of a Markdown text."""

import re
from typing import Any

from .source import syntax_error
from .tidy import tidy

_PYTHON = re.compile(r"(\{code-cell\}\s*|\{?\s*\.?)(i?python3?|py3?|pycon)\b", re.IGNORECASE)


def python_blocks(text: str) -> list[tuple[int, str]]:
    """Each block's first line and source. Blocks with no language count only if none is marked Python."""
    from markdown_it import MarkdownIt  # slow to import, and most people paste a script

    # Documentation sites put fences in indented tabs and in HTML, where CommonMark sees none.
    lenient = MarkdownIt().disable(["code", "inline"])
    lenient.block.ruler.at("html_block", _comment, {"alt": ["paragraph"]})
    blocks = _blocks(lenient, text) or _blocks(MarkdownIt().disable("inline"), text)
    return [(line, source) for language, line, source in blocks if _PYTHON.match(language)] or [
        (line, source) for language, line, source in blocks if not language and _is_code(source, blocks)
    ]


def _is_code(source: str, among: list[Any]) -> bool:
    """Rather than output. The only block is taken for code, so that its mistake gets named."""
    return len(among) == 1 or syntax_error(tidy(source)) is None


def _blocks(parser: Any, text: str) -> list[tuple[str, int, str]]:
    return [
        (token.info.strip(), token.map[0] + (2 if token.type == "fence" else 1), token.content)
        for token in parser.parse(text)
        if token.type in ("fence", "code_block") and token.content.strip()
    ]


def _comment(state: Any, line: int, *rest: Any) -> bool:
    """The rule for HTML blocks, kept for comments alone."""
    from markdown_it.rules_block import html_block

    start = state.bMarks[line] + state.tShift[line]
    return bool(state.src.startswith("<!--", start)) and html_block(state, line, *rest)

"""Undoes what web pages, chats, consoles and notebooks do to code. Every line keeps its number."""

import re
import unicodedata

from .source import TEXT, indent_of, statements, syntax_error

_OUTSIDE_TEXT = re.compile(TEXT + r"|(?P<odd>[^\x00-\x7f])", re.DOTALL)
_FIRST_PROMPT = re.compile(r"\s*(>>>|In \[\d*\]:)(\s|$)")
_PROMPT = re.compile(r"\s*(?:>>>|\.\.\.:?|In \[\d*\]:)(?:\s|$)")
_CELL_MAGIC = re.compile(r"\s*%%(\w+)")
_PYTHON_CELLS = {"capture", "time", "timeit", "prun", "python", "python3"}
_TIMED = re.compile(r"%time(?:it)?\s+(?:-[nr]\s*\d+\s+)*")
_SHELL = re.compile(
    r"[%!?]|\$ |[\w.]+\?\??$|(?:python3? -m |uv )?(?:pip3?|conda|poetry|uv) (?:install|add)\b"
)
_ASSIGNED_SHELL = re.compile(r"(\w+)\s*=\s*[%!]")
FENCE = re.compile(r"[\s>]*(?:```|~~~)")


def plain_lines(text: str) -> str:
    """Without a byte-order mark, and with one kind of line end."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def tidy(source: str) -> str:
    for repair in (_plain_spaces, _without_prompts, _dedented, _without_magics, _rest_dedented):
        if syntax_error(source) is None:
            break
        source = repair(source)
    return source


def _plain_spaces(source: str) -> str:
    def plain(match: re.Match[str]) -> str:
        category = unicodedata.category(match["odd"]) if match["odd"] else ""
        return {"Zs": " ", "Cf": ""}.get(category, match[0])

    return _OUTSIDE_TEXT.sub(plain, source)


def _without_prompts(source: str) -> str:
    """In a console session, a line with no prompt is output."""
    if not _FIRST_PROMPT.match(next((line for _, line in statements(source)), "")):
        return source
    prompts = [(line, _PROMPT.match(line)) for line in source.split("\n")]
    return "\n".join(line[prompt.end() :] if prompt else "" for line, prompt in prompts)


def _dedented(source: str, skipping: int = 0) -> str:
    """Shifted left by the first statement's indentation."""
    margins = [indent_of(line) for _, line in statements(source)][skipping:]
    if not margins or not all(margin.startswith(margins[0]) for margin in margins):
        return source
    return "\n".join(line.removeprefix(margins[0]) for line in source.split("\n"))


def _rest_dedented(source: str) -> str:
    """A selection that starts at the first word leaves out the first line's indentation."""
    repaired = _dedented(source, skipping=1)
    return source if syntax_error(repaired) else repaired


def _without_magics(source: str) -> str:
    lines = source.split("\n")
    for position, (span, masked) in enumerate(statements(source)):
        indent, first = indent_of(masked), lines[span[0]].strip()
        magic = _CELL_MAGIC.match(first)
        if position == 0 and magic and magic[1] not in _PYTHON_CELLS:
            return "\n".join(f"# {line}".rstrip() for line in lines)
        if timed := _TIMED.match(first):
            lines[span[0]] = indent + first[timed.end() :]
            continue
        if assigned := _ASSIGNED_SHELL.match(first):
            instead = f"{indent}{assigned[1]} = []  "
        elif _SHELL.match(first) or FENCE.match(first):
            instead = f"{indent}pass  " if indent else ""
        else:
            continue
        for index in span:
            lines[index] = f"{instead if index == span[0] else ''}# {lines[index].strip()}"
    return "\n".join(lines)

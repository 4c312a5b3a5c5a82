"""Finds what is shaped like an API key, before code goes into a link."""

import re
from dataclasses import dataclass

from ..scenario.model import Project
from .tidy import plain_lines

_KNOWN_SHAPES = re.compile(
    r"(?<![A-Za-z0-9])(?:"
    r"(?:sk-|lsv2_|ls__|tvly-|gsk_|hf_|xai-|pplx-|nvapi-|pcsk_|r8_|fw_|[sr]k_live_|gh[pousr]_|github_pat_"
    r"|glpat-|xox[abprs]-|AIza)[\w-]{16,}|(?:AKIA|ASIA)[A-Z0-9]{16}|(?<![_-])eyJ[\w-]{10,2000}+\.eyJ[\w.-]{10,}"
    r")|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----"
)
_NAMED = re.compile(
    r"""(?i)(?:key|token|secret|password)\\?["']?\]?(?:: ?str)? {0,3}[=:,] {0,3}(?:\w{1,20}\()?\\?["']"""
    r"""(?=[\w+/=.-]{0,200}\d)([\w+/=.-]{16,200})\\?["']"""
    r"""|bearer (?=[\w.-]{0,200}\d)([\w.-]{20,})|://[\w.-]{1,100}:([^\s@/{}$<]{6,200})@"""
)
_PLACEHOLDER = re.compile(r"(?i)your[_-]|[_-]here\b|x{8}|placeholder|^password$|^postgres$")


@dataclass(frozen=True)
class Secret:
    file: str
    line: int
    # Enough to recognise it by.
    masked: str


def find_secrets(project: Project) -> list[Secret]:
    """`file` is `input` or `replies` for a key in those fields."""
    texts = [(file.name, file.text) for file in project.files]
    texts += [("input", project.input), ("replies", "\n".join(project.replies))]
    found = []
    for name, text in texts:
        for number, line in enumerate(plain_lines(text).split("\n"), 1):
            keys = _KNOWN_SHAPES.findall(line) or ["".join(groups) for groups in _NAMED.findall(line)]
            found += [
                Secret(name, number, key[: min(6, len(key) // 4)] + "…")
                for key in keys
                if not _PLACEHOLDER.search(key)
            ]
    return found

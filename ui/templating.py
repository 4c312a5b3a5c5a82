"""The templates. Everything that they print is escaped unless it is Markup."""

import json
import re
import zlib
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from core.trace.text import node_label, plural


def names(sentence: str) -> Markup:
    """One of our sentences, with the names in backticks set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(sentence))))


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt

    # Notes come from links, so there are no images, links or HTML to enable.
    return MarkdownIt("zero").enable(["backticks", "emphasis", "escape", "fence", "list", "newline"])


def prose(text: str) -> Markup:
    return Markup(_markdown().render(text))


def do(*action: Any) -> Markup:
    """The attribute that makes an element send an action. A field's value becomes the last argument."""
    return Markup('data-do="{}"').format(json.dumps(action, ensure_ascii=False, separators=(",", ":")))


def data_attributes(values: dict[str, object]) -> Markup:
    return Markup(" ").join(Markup('data-{}="{}"').format(name, value) for name, value in values.items())


def field_id(path: Any) -> str:
    return f"field-{zlib.crc32(repr(tuple(path)).encode()):x}"


environment = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
environment.filters |= {
    "data": data_attributes,
    "names": names,
    "prose": prose,
    "node_label": node_label,
    "plural": plural,
}
environment.globals |= {"do": do, "field_id": field_id}


def render(template: str, **context: Any) -> str:
    return environment.get_template(template).render(context)

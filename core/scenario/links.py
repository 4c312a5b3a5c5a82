"""Permalinks. All of a link's content is in its `#` fragment, which browsers never send to a server.

    #v1.<length>.<data>&step=0.2

`data` is the document's JSON, deflated and in URL-safe base64. Its length tells a link that was cut
off from one that was damaged, and marks where it ends when a full stop or a bracket follows.
"""

import base64
import json
import re
import zlib
from dataclasses import dataclass
from urllib.parse import unquote

from .. import limits
from ..errors import Refused
from .files import check_format, from_fields, parse_json, to_fields
from .model import FORMAT, Document, Project

DEFAULT_BASE = "http://localhost:8501/"
CODE_PAGE = "Your_code"

# Primes the compressor with what most documents hold. Part of format 1: changing it breaks every link.
_DICTIONARY = (
    b"from typing import Annotated, TypedDict\\nimport operator\\n\\nfrom langgraph.graph import END, START, "
    b"StateGraph\\nclass State(TypedDict):\\n    def return builder.add_node(builder.add_edge(.compile()"
    b'print(graph.invoke({"files":[{"name":"graph.py","text":"RemoveMessage(id=SystemMessage(\\"'
    b'HumanMessage(\\"AIMessage(\\"llm.invoke(state[\\"messages\\"])Overwrite([])Send(\\"interrupt(\\"'
    b" for i in range( reducer, so the update replaces it. Both nodes write each step, and with  keeps "
    b'every parallel search results sources report summary status score count"checkpointer":true,'
    b'"kind":"resume","join":true,"routes":[{"source":"","to":"\\" if len(state[\\"\\"]) < else END"}],'
    b'"reducer":"messages"},{"name":"","type":"str"},{"name":"","type":"int"},{"name":"'
    b'{"keys":[{"name":"","reducer":"add"}],"nodes":[{"name":"a","writes":{"log":"[\\"a\\"]"}},{"name":"'
    b'"}}],"edges":[["__start__","a"],["b","c"],["","__end__"]],"title":"","notes":"'
    b'.","turns":[{"values":{"":"[]"}}]}'
)
_HEADER = re.compile(r"v(\d{1,6})\.(\d{1,9})\.")
_OPTION = re.compile(r"&(?:amp;)?([a-z]+)=([\w.-]*\w)", re.ASCII)
_PUNCTUATION = ".,;:!)]}\"'…"
_CUT_OFF = "This link is cut off: {}. Ask for it again, or for the scenario file."
_DAMAGED = (
    "This link is damaged: part of it was changed on the way. Ask for it again, or for the scenario file."
)


@dataclass(frozen=True)
class Link:
    document: Document
    # How to show it: the selected step and the like.
    options: dict[str, str]


def pack(document: Document) -> str:
    text = json.dumps(to_fields(document), ensure_ascii=False, separators=(",", ":")).encode()
    if len(text) > limits.DOCUMENT:
        raise Refused(f"This is larger than the limit of {limits.DOCUMENT.text}.")
    deflate = zlib.compressobj(9, zdict=_DICTIONARY)
    data = base64.urlsafe_b64encode(deflate.compress(text) + deflate.flush()).decode().rstrip("=")
    return f"v{FORMAT}.{len(data)}.{data}"


def unpack(packed: str) -> Document:
    header = _HEADER.match(packed)
    if header is None:
        if re.fullmatch(r"v\d*\.?\d*", packed):
            raise Refused(_CUT_OFF.format("only its first characters arrived"))
        raise Refused("This link holds no scenario: the part after `#` should begin with `v1.`.")
    check_format(int(header[1]))
    length = int(header[2])
    data = re.split(r"[&?]", packed[header.end() :], maxsplit=1)[0].rstrip(_PUNCTUATION)[:length]
    if len(data) < length:
        raise Refused(_CUT_OFF.format(f"{len(data):,} of its {length:,} characters arrived"))
    inflate = zlib.decompressobj(zdict=_DICTIONARY)
    try:
        raw = inflate.decompress(base64.urlsafe_b64decode(data + "=="), limits.DOCUMENT + 1)
        text = raw.decode(errors="replace" if len(raw) > limits.DOCUMENT else "strict")
    except (ValueError, zlib.error):
        raise Refused(_DAMAGED) from None
    if len(raw) > limits.DOCUMENT:
        raise Refused(f"This link is too large: it unpacks to more than the limit of {limits.DOCUMENT.text}.")
    if not inflate.eof:
        raise Refused(_DAMAGED)
    return from_fields(parse_json(text))


def fragment(packed: str, options: dict[str, str]) -> str:
    return packed + "".join(f"&{name}={value}" for name, value in options.items() if value)


def make_link(document: Document, base: str = DEFAULT_BASE, step: str = "last") -> str:
    """Ending on the step keeps chat programs from trimming a final `-` or `_` off the data."""
    page = CODE_PAGE if isinstance(document, Project) else ""
    address, mark, query = base.strip().partition("#")[0].partition("?")
    link = f"{address.rstrip('/')}/{page}{mark}{query}#{fragment(pack(document), {'step': step})}"
    if len(link) > limits.LINK:
        raise Refused(f"This is too large for a link (the limit is {limits.LINK.text}). Share it as a file.")
    return link


def read_link(link: str) -> Link:
    """Reads a whole address or just its fragment, also after mail or chat has wrapped or encoded it."""
    if len(link) > 2 * limits.LINK:  # room for what wrapping and encoding add
        raise Refused(f"This link is too large: the limit is {limits.LINK.text}.")
    pieces = re.sub(r"[\s>\\\u200b\u00ad]", "", unquote(unquote(link))).split("#")
    # The last: in `[text](address)`, the text may be a shortened copy.
    return read_fragment(next(filter(_HEADER.match, reversed(pieces)), pieces[-1]))


def read_fragment(text: str) -> Link:
    return Link(unpack(text), dict(_OPTION.findall(text)))

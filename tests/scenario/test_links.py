import base64
import random
import textwrap
import zlib
from urllib.parse import quote

import pytest

from core import limits
from core.errors import Refused
from core.scenario.examples import examples
from core.scenario.links import make_link, read_link
from core.scenario.model import File, Project

SCENARIO = examples()["parallel-search"].scenario
LINK = make_link(SCENARIO, step="0.2")
BARE = LINK.partition("&")[0]
DATA_AT = BARE.rindex(".") + 1


def holding(raw):
    data = base64.urlsafe_b64encode(zlib.compress(raw)).decode().rstrip("=")
    return f"#v1.{len(data)}.{data}"


@pytest.mark.parametrize(
    "arrived",
    [
        *(LINK + tail for tail in ("", ".", ")", ").", "]", ",", "!", "\r\n", "#top", "&utm_source=mail")),
        LINK + "?fbclid=Ab_1",
        LINK.replace("#", "?utm_source=chat&utm_medium=x#"),
        f"<{LINK}>",
        f'"{LINK}"',
        f"[{LINK[:40]}…]({LINK})",
        "\r\n".join(textwrap.wrap(LINK, 72)),
        "\n> ".join(textwrap.wrap(LINK, 60)),
        LINK.replace("&", "&amp;"),
        LINK.replace("_", "\\_"),
        quote(LINK, safe=""),
        quote(quote(LINK)),
        f"https://mail.example/open?url={quote(LINK, safe='')}&data=05%7C01",
        LINK.partition("#")[2],
    ],
    ids=lambda arrived: f"{arrived[:12]}…{arrived[-18:]}",
)
def test_a_link_survives_mail_and_chat(arrived):
    link = read_link(arrived)
    assert (link.document, link.options["step"]) == (SCENARIO, "0.2")


@pytest.mark.parametrize("tail", ["", ".", ").", "?utm_source=x", " and more words"])
def test_a_link_needs_no_step(tail):
    assert read_link(BARE + tail).document == SCENARIO


@pytest.mark.parametrize("tail", ["", ").", "?utm_source=mail"])
def test_a_link_cut_anywhere_in_its_data_says_so(tail):
    for end in range(DATA_AT if tail else BARE.index("#") + 2, len(BARE)):
        with pytest.raises(Refused, match="cut off"):
            read_link(BARE[:end] + tail)


def test_a_change_to_any_character_is_never_misread():
    for at in range(DATA_AT, len(BARE) - 1):  # the last character has spare bits
        changed = BARE[:at] + ("A" if BARE[at] != "A" else "B") + BARE[at + 1 :]
        try:
            assert read_link(changed).document == SCENARIO
        except Refused as refusal:
            assert "damaged" in str(refusal)


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        (LINK.replace("#v1.", "#v2."), "newer Reducer Playground"),
        (BARE[:-20] + "A" * 20, "damaged"),
        (holding(b"\xff"), "damaged"),
        ("http://localhost:8501/", "holds no scenario"),
        (holding(b" " * (10 * limits.DOCUMENT)), "too large: it unpacks"),
        (LINK + "a" * 2 * limits.LINK, "too large"),
        (holding(b"[" * 100_000), "cannot be read"),
        (holding(b'{"nodes": [{"name": "a:b"}]}'), "At `nodes.0.name`"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_link_says_what_is_wrong(link, cause):
    with pytest.raises(Refused, match=cause):
        read_link(link)


def test_a_document_too_large_for_a_link_says_to_share_a_file():
    noise = random.Random(0).randbytes(limits.LINK).hex()
    with pytest.raises(Refused, match="Share it as a file"):
        make_link(Project(files=[File(name="a.py", text=noise)]))


@pytest.mark.parametrize(
    ("base", "address"),
    [
        ("https://a.example/app", "https://a.example/app/"),
        (" https://a.example/#v1.old ", "https://a.example/"),
        ("https://a.example/?embed=true", "https://a.example/?embed=true"),
    ],
)
def test_the_base_is_kept(base, address):
    assert make_link(SCENARIO, base).partition("#")[0] == address

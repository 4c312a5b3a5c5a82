import json

import pytest

from core import limits
from core.errors import Refused
from core.scenario.files import dumps, loads, text_of
from core.scenario.model import Scenario

SCENARIO = Scenario(title="Été 🙂", keys=[{"name": "log"}], nodes=[{"name": "a", "writes": {"log": "[1]"}}])


def file(**fields):
    return json.dumps({"format": 1} | fields)


def nested(depth):
    return {"nodes": [{"name": "a", "graph": nested(depth - 1)}]} if depth else {}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_files_as_editors_save_them(encoding, line_end):
    assert loads(text_of(dumps(SCENARIO).replace("\n", line_end).encode(encoding), "a.json")) == SCENARIO


def test_another_encoding_is_refused_and_not_guessed():
    with pytest.raises(Refused, match=r"line 2.*UTF-8"):
        text_of('{\n"title": "Été"}'.encode("cp1252"), "a.json")


def test_a_file_typed_by_hand():
    typed = file(
        title=None,
        keys=[{"name": " log ", "type": "List", "reducer": " ADD"}],
        nodes=[{"name": "a ", "writes": {" log": ["x", True, None]}}],
        turns=[{"kind": "Update", "as_node": "a ", "values": {"log": None}}],
    )
    assert loads(typed) == Scenario(
        keys=[{"name": "log", "reducer": "add"}],
        nodes=[{"name": "a", "writes": {"log": "['x', True, None]"}}],
        turns=[{"kind": "update", "as_node": "a", "values": {"log": "None"}}],
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "is empty"),
        ('{"format": 1,\n oops}', "line 2, column 2"),
        ("[]", "one JSON object"),
        ("{}", 'needs `"format": 1`'),
        (file(format=2, unheard_of=1), "newer"),
        (file(format=float("inf")), "not a scenario"),
        ('{"format": 1, "title": "a", "title": "b"}', "`title` appears twice"),
        (file(title="\ud800"), "cannot be read"),
        (file(node=[]), "At `node`: There is no such field"),
        (file(keys=[{"name": "a", "reducer": "sum"}]), "no reducer `sum`"),
        (file(keys=[{"name": "a"}, {"name": "a "}]), "already a key named `a`"),
        (file(nodes=[{"name": "a", "writes": {"x": 1, "x ": 2}}]), "already an entry for `x`"),
        (file(edges=[["__start__", "a"]]), "leads to `a`"),
        (file(nodes=[{"name": f"n{i}"} for i in range(limits.NODES + 1)]), limits.NODES.text),
        (file(keys=[{"name": f"k{i}"} for i in range(limits.KEYS + 1)]), limits.KEYS.text),
        (file(replies=["1" * limits.EXPRESSION] * 11), limits.EXPRESSIONS.text),
        (file(turns=[{}] * (limits.TURNS + 1)), limits.TURNS.text),
        (file(**nested(limits.SUBGRAPH_DEPTH + 1)), limits.SUBGRAPH_DEPTH.text),
        (file(title="a" * limits.DOCUMENT), limits.DOCUMENT.text),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_file_is_refused_with_the_cause(text, cause):
    with pytest.raises(Refused) as refusal:
        loads(text)
    assert cause in str(refusal.value)

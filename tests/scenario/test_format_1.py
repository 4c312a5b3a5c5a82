"""Links and files that people have saved. Never regenerate format_1/: it has to open as it is."""

import json
import pathlib

import pytest

from core.scenario.files import loads, to_fields
from core.scenario.links import read_link
from tests.scenario.builders import final, states


def saved(name):
    return (pathlib.Path(__file__).parent / "format_1" / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["scenario", "defaults", "project"])
def test_every_field_is_still_read(name):
    document, link = loads(saved(f"{name}.json")), read_link(saved(f"{name}.link"))
    assert {"format": 1} | to_fields(document) == json.loads(saved(f"{name}.json"))
    assert (link.document, link.options) == (document, {"step": "0.0"})


def test_the_fields_still_mean_the_same(run):
    trace = run(loads(saved("scenario.json")))
    assert [one.kind for one in trace.runs] == ["input", "resume", "update", "update", "fork"]
    assert states(trace, 1)[-1] == {"log": ["yes", "in", "glad"], "total": 123, "mood": "glad"}
    assert final(trace) == {"log": ["in", "yes", "bold"], "total": 123, "mood": "bold"}


def test_fields_left_out_still_mean_the_same(run):
    assert final(run(loads(saved("defaults.json")))) == {
        "plain": [2],
        "recent": [2, 3, 4, 5, 6],
        "own": [2, 1],
    }

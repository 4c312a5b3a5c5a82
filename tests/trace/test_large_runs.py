"""Limits that only several large things together can reach."""

import pytest

from core import limits
from core.errors import Refused
from core.trace.tables import to_csv, to_markdown
from core.trace.timeline import Timeline
from tests.scenario.builders import in_line


def looping(update, steps, *, keys=0, given=None, **key):
    scenario = in_line(key, update, given=given)
    return scenario.model_validate(
        scenario.model_dump()
        | {
            "keys": [{"name": "x", **key}, {"name": "n", "type": "int", "reducer": "add"}]
            + [{"name": f"idle{number}"} for number in range(keys)],
            "nodes": [{"name": "n0", "writes": {"x": update, "n": "1"}}],
            "routes": [{"source": "n0", "to": f'"n0" if state["n"] < {steps} else END'}],
        }
    )


def test_many_keys_by_many_steps_end_at_the_limit_with_the_steps_so_far(run):
    trace = run(looping("1", 1_000, keys=98))
    assert limits.CELLS.text in trace.error.message
    assert len(trace.runs[0].steps) == limits.CELLS // 100


def test_rewrites_past_the_limit_show_as_replaced_whole(run, monkeypatch):
    monkeypatch.setattr(limits, "COMPARED", 250)
    rows = Timeline(run(looping('[state["n"]] + list(range(100, 199))', 5))).rows
    assert [row.cells["x"].summary for row in rows[2:]] == ["1 removed, 1 added"] * 2 + ["replaced"] * 2
    assert [chip.folded for chip in rows[-1].cells["x"].chips] == [100]


def test_a_large_state_runs_but_is_not_written_out_at_every_step(run):
    trace = run(looping('state["x"]', 30, given='"x" * 2_000_000'))
    assert trace.error is None
    with pytest.raises(Refused, match=limits.DOWNLOAD.text):
        to_csv(Timeline(trace), limits.DOWNLOAD)
    assert len(to_markdown(Timeline(trace))) < 100_000

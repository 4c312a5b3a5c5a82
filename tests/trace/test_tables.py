import csv
import io

import pytest
from markdown_it import MarkdownIt

from core.scenario.examples import examples
from core.trace.tables import to_csv, to_markdown, to_table
from core.trace.timeline import Timeline
from tests.scenario.builders import in_line


@pytest.fixture
def timeline(run):
    return lambda name: Timeline(run(examples()[name].scenario))


def csv_rows(timeline):
    return list(csv.reader(io.StringIO(to_csv(timeline))))


def test_csv_holds_whole_values(timeline):
    assert csv_rows(timeline("append-vs-replace")) == [
        ["step", "nodes", "log", "score"],
        ["0", "START", "[]", "0"],
        ["1", "a", '["a ran"]', "1"],
        ["2", "b", '["a ran", "b ran"]', "2"],
    ]
    assert csv_rows(timeline("parallel-search"))[-1][3].count("-") == 27


def test_the_table_marks_each_change(timeline):
    last = to_table(timeline("append-vs-replace")).splitlines()[-1]
    assert " ".join(last.split()) == '2 b ["a ran", "b ran"] (1 added) 2 (replaced)'


def test_rows_name_their_turn_subgraph_and_ending(timeline):
    assert ["1", "2", "approve (interrupted)"] in [row[:3] for row in csv_rows(timeline("approval"))]
    assert "review > spell" in [row[1] for row in csv_rows(timeline("subgraph-doubles"))]
    assert csv_rows(timeline("parallel-conflict"))[-1][1] == "news, papers, web (failed)"


def test_a_negative_number_is_not_taken_for_a_formula(run):
    rows = csv_rows(Timeline(run(in_line({"type": "any"}, "-1.5", '"=1+1"'))))
    assert [row[2] for row in rows[1:]] == ["", "-1.5", '"=1+1"']


def test_a_value_stays_text(run):
    text = "| <img src=x> [a](b) \\| `c` \x1b[2J \x9b \u202e\n# d"
    result = Timeline(run(in_line({"type": "str"}, repr(text))))
    assert all(line.isprintable() for line in (to_table(result) + to_markdown(result)).split("\n"))
    html = MarkdownIt("commonmark").enable("table").render(to_markdown(result))
    assert html.count("<td") == 6
    assert r"| &lt;img src=x&gt; [a](b) \\| `c` \u001b[2J \x9b \u202e\n# d" in html

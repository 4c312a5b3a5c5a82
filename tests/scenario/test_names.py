import csv
import io
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from core.errors import Refused
from core.scenario.files import validated
from core.scenario.generate import generate
from core.scenario.model import Key, Node, Scenario
from core.scenario.names import START
from core.trace.diagram import drawn_shapes, to_dot, to_svg
from core.trace.tables import to_csv, to_markdown
from core.trace.timeline import Timeline
from tests.scenario.builders import final
from tests.scenario.plain_langgraph import canonical, run_plainly

GROUPS = {
    "ordinary": ["two words", "two-words", "two_words", "été", "名前", "שלום", "🙂", "1st", "x²", "ﬁ", "fi"],
    "quotes": ['"', "'", "'\"", '"""', "\\", "a\\", "\\n", "\\N", "{x}", "%s", "# no", '"); print("x'],
    "python": ["class", "None", "lambda", "print", "list", "len", "operator", "re", "__private", "true"],
    "ours": ["step", "nodes", "run", "state", "State", "builder", "graph", "config", "llm", "old", "chosen"],
    "langgraph": ["START", "END", "StateGraph", "Annotated", "Send", "log", "Log", "LOG", "keep_last_5"],
    "markup": ["<script>a</script>", "<b>", "&amp;", "a -> b", '"]; x [a="', "![a](b)", "*a*", "`a`", "$a$"],
    "formulas": ["=1+1", "+1", "-a", "@SUM(A1)", "a,b", "www.example.com"],
}
groups = pytest.mark.parametrize("names", GROUPS.values(), ids=GROUPS)


def named(names):
    """Each name is a node, a key that the node reads and writes, a value, and a route's target."""
    return Scenario(
        keys=[{"name": name, "reducer": "custom", "custom": "old + new"} for name in names],
        nodes=[{"name": name, "writes": {name: f"state[{name!r}] + [{name!r}]"}} for name in names],
        edges=[(START, names[0])],
        routes=[{"source": source, "to": repr(target)} for source, target in pairwise(names)],
        turns=[{"thread": names[0]}],
        checkpointer=True,
    )


@groups
def test_odd_names_run_and_export(run, names):
    expected = {name: [name] for name in names}
    assert final(run(named(names))) == expected
    runs, _, error = run_plainly(generate(named(names)).source)
    assert (runs[0][-1][2], error) == (canonical(expected), None)


@groups
def test_odd_names_are_drawn_as_text(names):
    svg = ElementTree.fromstring(to_svg(to_dot(drawn_shapes(named(names)))))
    tags = {element.tag.rpartition("}")[2] for element in svg.iter()}
    assert tags <= {"svg", "g", "title", "text", "path", "polygon"}
    assert sorted(text.text for text in svg.findall(".//{*}text")) == sorted(["START", *names])


@groups
def test_odd_names_stay_text_in_markdown(run, names):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    tokens = parser.parse(to_markdown(Timeline(run(named(names)))))
    cells = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for cell in cells for child in cell} == {"text"}
    assert [cell[0].content for cell in cells[1 :: len(names) + 2]] == ["nodes", "START", *names]


@groups
def test_odd_names_are_never_formulas_in_csv(run, names):
    header, *rows = csv.reader(io.StringIO(to_csv(Timeline(run(named(names))))))
    assert len(set(header)) == len(names) + 2
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in [header, *rows] for cell in row)
    assert [row[1] in (name, f"'{name}") for row, name in zip(rows[1:], names, strict=True)] == [True] * len(
        names
    )


@pytest.mark.parametrize(
    ("part", "name", "cause"),
    [
        (Node, "a:b", "does not allow"),
        (Node, "a|b", "does not allow"),
        (Node, "__end__", "for itself"),
        (Node, " ", "empty"),
        (Node, "a\nb", "line breaks"),
        (Key, "a" * 101, "at most 100"),
        (Key, "configurable", "for itself"),
        (Key, "__interrupt__", "for itself"),
        (Key, "branch:to:a", "for itself"),
    ],
)
def test_a_forbidden_name_is_refused_with_the_reason(part, name, cause):
    with pytest.raises(Refused, match=f"At `name`: .*{cause}"):
        validated(part, {"name": name})

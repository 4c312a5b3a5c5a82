import json
import pathlib
import subprocess
import sys
from collections import namedtuple
from xml.etree import ElementTree

import pytest

from core.cli import main
from core.scenario.examples import examples
from core.scenario.files import dumps, loads
from core.scenario.generate import generate
from tests.scenario.builders import in_line

Done = namedtuple("Done", "status out err")
FIRST = "append-vs-replace"


@pytest.fixture
def cli(capsys):
    return lambda *arguments: Done(main(list(map(str, arguments))), *capsys.readouterr())


@pytest.fixture
def saved(tmp_path):
    def save(text, name="my scenario.json"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


def runs(done):
    return json.loads(done.out)["runs"]


def test_examples_are_listed_name_first(cli):
    status, out, _ = cli("examples")
    assert (status, [line.split()[0] for line in out.splitlines()]) == (0, list(examples()))


def test_run_as_json(cli):
    done = cli("run", FIRST, "--format", "json")
    printed = json.loads(done.out)
    assert (done.status, done.err, printed["error"], printed["findings"]) == (0, "", None, [])
    assert printed["stdout"] == "{'log': ['a ran', 'b ran'], 'score': 2}\n"
    assert printed["runs"][0]["steps"] == [
        {"step": 0, "nodes": ["__start__"], "state": {"log": [], "score": 0}},
        {"step": 1, "nodes": ["a"], "state": {"log": ["a ran"], "score": 1}},
        {"step": 2, "nodes": ["b"], "state": {"log": ["a ran", "b ran"], "score": 2}},
    ]


def test_steps_go_on_counting_in_a_thread(cli):
    turns = runs(cli("run", "chat-prompt-once", "--format", "json"))
    assert [[step["step"] for step in turn["steps"]] for turn in turns] == [[0, 1], [3, 4], [6, 7]]
    first = turns[0]["steps"][0]["state"]["messages"][0]
    assert (first["type"], first["content"], type(first["id"])) == ("system", "Be brief.", str)


def test_a_subgraph_nests_inside_its_step(cli):
    [run] = runs(cli("run", "subgraph-doubles", "--format", "json"))
    [inner] = run["steps"][2]["subgraphs"]
    assert [step["nodes"] for step in inner["steps"]] == [["__start__"], ["spell"], ["facts"]]


def test_sets_and_tuples_are_lists_and_an_unset_key_is_absent(cli, saved):
    file = saved(dumps(in_line({"type": "any"}, "({10, 9}, None)")))
    [run] = runs(cli("run", file, "--format", "json"))
    assert [step["state"] for step in run["steps"]] == [{}, {"x": [[9, 10], None]}]


@pytest.mark.parametrize(
    ("format", "start"), [("table", "step "), ("CSV", "step,nodes,"), ("markdown", "| step"), ("json", "{")]
)
def test_a_run_that_raises_prints_its_steps_and_exits_1(cli, format, start):
    status, out, err = cli("run", "parallel-conflict", "--format", format)
    assert (status, out.startswith(start), "solar power" in out) == (1, True, True)
    assert "InvalidUpdateError" in (out if format == "json" else err)


def test_a_graph_that_cannot_be_built_exits_1(cli, saved):
    file = saved(dumps(in_line({"type": "int", "reducer": "bare_max"}, "1")))
    status, out, err = cli("run", file)
    assert (status, out, "no signature found" in err) == (1, "", True)
    assert json.loads(cli("run", file, "--format", "json").out)["error"]["type"] == "ValueError"


def test_a_link_a_file_and_the_exported_script_run_alike(cli, saved):
    link = cli("link", FIRST, "--base", "https://class.example/app").out.strip()
    assert link.startswith("https://class.example/app/#v1.")
    file = saved(cli("export", link, "--format", "scenario").out)
    script = saved(cli("export", file).out, "graph.py")
    expected = runs(cli("run", FIRST, "--format", "json"))
    for source in (link, f"({link}).", file, script, f" {FIRST.upper()} "):
        assert runs(cli("run", source, "--format", "json")) == expected


def test_exports(cli):
    scenario = examples()[FIRST].scenario
    assert cli("export", FIRST) == (0, generate(scenario).source, "")
    assert loads(cli("export", FIRST, "--format", "scenario").out) == scenario
    assert cli("export", FIRST, "--format", "dot").out.count("->") == 3
    svg = ElementTree.fromstring(cli("export", FIRST, "--format", "svg").out)
    assert sorted(text.text for text in svg.findall(".//{*}text")) == ["END", "START", "a", "b"]


@pytest.mark.parametrize("command", ["run", "export", "link"])
@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("append-vs-replac", f"Did you mean `{FIRST}`?"),
        ("", "not a file, a link or an example"),
        ("\x1b[2J", "`\\x1b[2J`"),
        ("http://localhost:8501/#v1.300.abc", "cut off"),
        ("http://localhost:8501/#v9.3.abc", "newer"),
    ],
)
def test_a_bad_source_exits_2_with_the_cause(cli, command, source, cause):
    status, out, err = cli(command, source)
    assert (status, out) == (2, "")
    assert cause in err


def test_a_half_built_scenario_can_be_shared_but_not_run(cli, saved):
    file = saved(dumps(in_line({}, "open('f')")))
    assert [cli(command, file).status for command in ("link", "export", "run")] == [0, 2, 2]
    assert "At `nodes.0.writes.x`: `open` is not available" in cli("run", file).err


def test_the_status_reaches_the_shell():
    command = [sys.executable, "-c", "import sys, core.cli; sys.exit(core.cli.main())", "link", "nothing"]
    done = subprocess.run(command, cwd=pathlib.Path(__file__).parents[2], capture_output=True, text=True)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)


UNCALLED = """
from typing import TypedDict
from langgraph.graph import START, StateGraph
class State(TypedDict):
    log: list
builder = StateGraph(State)
for name in "ab":
    builder.add_node(name, lambda state: {"log": [1]}).add_edge(START, name)
graph = builder.compile()
"""


@pytest.mark.parametrize("format", ["text", "json"])
@pytest.mark.parametrize(
    ("code", "cause"), [(UNCALLED, """--input '{"log": []}'"""), ("x = 1", "builds no graph")]
)
def test_check_does_not_pass_what_never_ran(cli, saved, format, code, cause):
    done = cli("check", saved(code, "graph.py"), "--format", format)
    assert (done.status, done.out) == (2, "")
    assert cause in done.err


def test_check_reports_a_finding_that_needs_no_run(cli, saved):
    code = "from typing import Annotated\n" + UNCALLED.replace("log: list", "log: Annotated[int, max]")
    done = cli("check", saved(code, "graph.py"))
    assert done.status == 1 and "bad-reducer" in done.out


def test_check_and_link_take_an_input(cli, saved):
    path = saved(UNCALLED, "graph.py")
    link = cli("link", path, "--input", "{}").out.strip()
    for done in (cli("check", path, "--input", "{}"), cli("check", link)):
        assert done.status == 1 and "parallel-conflict" in done.out
    assert cli("check", FIRST, "--input", "{}").status == 2


@pytest.mark.parametrize("command", ["run", "check"])
def test_a_missing_module_comes_with_advice(cli, saved, command):
    done = cli(command, saved("import no_such_package", "graph.py"))
    assert done.status == 1 and "install it beside" in done.err


def test_an_agent_from_langchain_runs_on_the_stand_in(cli, saved):
    code = """
from langchain.agents import create_agent
def weather(city: str):
    "Look up the weather."
    return "sunny"
create_agent("openai:gpt-4o", [weather]).invoke({"messages": ["The weather in Rome?"]})
"""
    done = cli("check", saved(code, "agent.py"), "--format", "json")
    steps = json.loads(done.out)["runs"][0]["steps"]
    assert (done.status, [step["nodes"] for step in steps[1:]]) == (0, [["model"], ["tools"], ["model"]])

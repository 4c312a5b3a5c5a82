import pytest

from core.scenario import edits
from core.scenario.examples import examples
from core.scenario.generate import generate
from core.scenario.names import END, START
from core.trace.comparison import align
from core.trace.durations import timed_steps, total
from core.trace.narration import narrate
from core.trace.placing import place_failures
from core.trace.timeline import Timeline
from tests.scenario.builders import in_line


def example(name):
    return examples()[name].scenario


@pytest.mark.parametrize(
    ("name", "address", "sentence"),
    [
        ("lost-topics", "0.2", '`trends` ran: `topics` was replaced with ["Crypto"].'),
        ("reset-with-overwrite", "0.2", '`try_to_clear` ran: `operator.add` left `queue` at ["a", "b"].'),
        ("reset-with-overwrite", "0.3", "`overwrite` ran: `Overwrite` set `queue` to []."),
        ("map-reduce", "0.1", "`count` (3 times) ran in parallel: `operator.add` made `letters` 13."),
        ("delete-by-id", "0.1", "`delete` ran: `add_messages` removed 1 message in `messages`."),
        ("edit-in-place", "0.1", "`edit` ran: `messages` was changed in place, past any reducer."),
        ("approval", "0.2", '`approve` paused with "Send it?", so nothing is merged yet.'),
        ("fork", "1.0", '`update_state` wrote as `outline`: `tone` was replaced with "playful".'),
    ],
)
def test_a_step_is_told_in_one_sentence(run, name, address, sentence):
    timeline = Timeline(run(example(name)))
    assert narrate(timeline.row(address), timeline.printer) == sentence


def test_a_step_that_wrote_nothing_has_a_row(run):
    timeline = Timeline(run(edits.remove(example("kept-topics"), ("nodes", 0, "writes", "topics"))))
    assert narrate(timeline.rows[1], timeline.printer) == "`research` ran and wrote nothing."


@pytest.mark.parametrize(
    ("name", "edges"),
    [
        ("redact-number", [[], *[[(START, "redact"), ("redact", END)]] * 2]),
        ("command-goto", [[], [(START, "judge")], [("judge", "publish"), ("publish", END)]]),
        (
            "approval",
            [[], [(START, "draft")], *[[("draft", "approve")]] * 2, [("approve", "send"), ("send", END)]],
        ),
    ],
)
def test_the_edges_taken(run, name, edges):
    assert [row.edges for row in Timeline(run(example(name))).rows] == edges


def test_a_join_is_reached_by_all_its_edges(run):
    rows = Timeline(run(edits.put(example("uneven-join"), ("nodes", 3, "join"), True))).rows
    assert rows[-1].edges == [("cache", "report"), ("parse", "report"), ("report", END)]


def test_generated_ids_are_no_difference_between_two_runs(run):
    pairs = align(*(Timeline(run(example("chat-prompt-once"))) for _ in range(2)))
    assert [pair.differs for pair in pairs] == [False] * 6


def test_a_comparison_finds_the_first_difference(run):
    pairs = align(Timeline(run(example("lost-topics"))), Timeline(run(example("kept-topics"))))
    assert [set(pair.differing_keys) for pair in pairs] == [set(), set(), {"topics"}]


def test_a_subgraph_takes_the_time_of_its_steps(run):
    scenario = example("subgraph-doubles")
    for inner in (0, 1):
        scenario = edits.put(scenario, ("nodes", 1, "graph", "nodes", inner, "seconds"), 1.5)
    assert total(timed_steps(run(scenario).runs, scenario)) == 3


@pytest.mark.parametrize(
    ("scenario", "path"),
    [
        (in_line({"reducer": "add"}, "[1]", '"text"'), ("nodes", 1, "writes", "x")),
        (in_line({"reducer": "add"}, "[1]", given="3"), ("turns", 0, "values", "x")),
        (in_line({}, "1 / 0"), ("nodes", 0, "writes", "x")),
        (in_line({"reducer": "bare_max"}, "1"), ("keys", 0)),
        (in_line({}, "1", turns=[{}, {"kind": "fork", "step": 9}], checkpointer=True), ("turns", 1)),
        (example("parallel-conflict"), ("keys", 1)),
    ],
)
def test_a_failure_is_placed_at_its_field(run, scenario, path):
    assert [problem.path for problem in place_failures(scenario, generate(scenario), run(scenario))] == [path]


def test_a_shortened_document_shows_its_text(run_script):
    trace = run_script(
        "from langchain_core.documents import Document\n"
        "from langgraph.graph import StateGraph\n"
        "builder = StateGraph(list).add_node('a', lambda _: [Document('Bees dance.', metadata={'n': 1})])\n"
        "builder.set_entry_point('a').compile().invoke([])"
    )
    timeline = Timeline(trace)
    assert timeline.printer.show(*trace.runs[0].state.values(), 45).startswith('[Document(page_content="Bees')

import pathlib
import pkgutil
import re

import pytest

from core.engine.documents import job_for
from core.findings import diagnose, offer_fixes, other_orders, rules
from core.findings.fixes.proposals import PROPOSALS
from core.findings.rules import RULES
from core.scenario.examples import examples
from core.trace.text import Printer
from core.trace.timeline import Timeline
from tests.findings.programs import FAULTY, HEALTHY, project

EXAMPLE_FAULTS = {
    "lost-topics": "lost-update",
    "parallel-conflict": "parallel-conflict",
    "chat-prompt-piles-up": "repeated-system-message",
    "prune-loses-prompt": "lost-system-message",
    "edit-in-place": "mutated-state",
    "edits-under-add": "message-not-merged",
    "uneven-join": "ran-twice",
    "subgraph-doubles": "echoed-state",
}


def alarms(diagnosis):
    return [finding for finding in diagnosis.findings if finding.severity != "note"]


@pytest.mark.parametrize("name", FAULTY)
def test_a_fault_gives_one_finding_at_its_line_and_a_fix(name):
    kind, body = FAULTY[name]
    document = project(body)
    diagnosis = diagnose(job_for(document))
    assert [finding.kind for finding in alarms(diagnosis)] == [kind]
    finding = alarms(diagnosis)[0]
    assert document.files[0].text.split("\n")[finding.place.line - 1].endswith("# here")
    assert (finding.severity == "error") == diagnosis.trace.failed
    if finding.address:
        assert Timeline(diagnosis.trace).row(finding.address).step.number == finding.step

    fixes = offer_fixes(document, diagnosis, finding)
    assert bool(fixes) == ("# no fix" not in body)
    for fix in fixes[:1]:
        assert fix.proved and re.search(r"(?m)^\+[^+]", fix.changed_lines)
        assert finding.cause not in [other.cause for other in diagnose(job_for(fix.document)).findings]


@pytest.mark.parametrize("name", HEALTHY)
def test_a_look_alike_raises_no_alarm(name):
    diagnosis = diagnose(job_for(project(HEALTHY[name])))
    assert diagnosis.trace.runs and not diagnosis.trace.failed
    assert alarms(diagnosis) == []


@pytest.mark.parametrize("name", examples())
def test_an_example_has_only_the_fault_that_it_teaches(name):
    kinds = [finding.kind for finding in alarms(diagnose(job_for(examples()[name].scenario)))]
    assert kinds == ([EXAMPLE_FAULTS[name]] if name in EXAMPLE_FAULTS else [])


def test_every_rule_has_a_program_and_proposals():
    assert {kind for kind, _ in FAULTY.values()} == set(RULES), "Add a program to FAULTY in programs.py."
    assert set(PROPOSALS) == set(RULES), "Add its cures to PROPOSALS."


def test_every_file_of_the_folder_is_a_listed_rule():
    files = {module.name for module in pkgutil.iter_modules(rules.__path__)}
    assert files == {kind.replace("-", "_") for kind in RULES}, "List the rule in rules/__init__.py."


def test_two_causes_on_one_key_give_two_findings():
    diagnosis = diagnose(
        job_for(
            project("""
        def echo(state): return {"log": state["log"] + ["b"]}
        def clear(state): return {"log": [], "stage": str(state["log"])}
        line(Log, echo, clear).compile().invoke({"log": ["a"]})
    """)
        )
    )
    assert [(f.kind, f.node, f.step) for f in diagnosis.findings] == [
        ("echoed-state", "echo", 1),
        ("empty-does-not-clear", "clear", 2),
    ]
    assert diagnosis.findings[0].message == (
        '`echo` returned what `log` already held, ["a"], so `operator.add` added it again: ["a", "a", "b"].'
    )


def test_an_empty_write_with_no_sign_of_its_purpose_is_a_note():
    findings = diagnose(job_for(examples()["reset-with-overwrite"].scenario)).findings
    assert [(f.kind, f.severity, f.node) for f in findings] == [
        ("empty-does-not-clear", "note", "try_to_clear")
    ]


@pytest.mark.parametrize("name", ["clear_log", "reset", "search"])
def test_a_nodes_name_is_no_evidence(name):
    body = f'def {name}(state): return {{"log": []}}\nline(Log, {name}).compile().invoke({{"log": [1]}})'
    assert [finding.severity for finding in diagnose(job_for(project(body))).findings] == ["note"]


def test_other_orders_come_from_the_reducer():
    diagnosis = diagnose(
        job_for(
            project("""
        def a(state): return {"log": ["a"], "count": 1}
        def b(state): return {"log": ["b"], "count": 2}
        fan(Log, a, b).compile().invoke({"log": ["in"]})
    """)
        )
    )
    assert [
        (o.address, o.key, o.nodes, Printer().show(o.result), o.same) for o in other_orders(diagnosis)
    ] == [
        ("0.1", "log", ("b", "a"), '["in", "b", "a"]', False),
        ("0.1", "count", ("b", "a"), "3", True),
    ]
    assert [(f.kind, f.severity) for f in diagnosis.findings] == [("order-dependent", "note")]


def test_the_documented_table_is_the_rules():
    text = (pathlib.Path(__file__).parents[2] / "docs" / "findings.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| `([a-z-]+)` \| (error|warning|note) \| (.*) \|$", text)
    assert rows == [(rule.kind, rule.severity, rule.description) for rule in RULES.values()]

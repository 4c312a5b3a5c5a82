import json

from core.cli.check import check
from tests.findings.programs import project


def checked(tmp_path, capsys, body, format="text"):
    path = tmp_path / "graph.py"
    path.write_text(project(body).files[0].text, encoding="utf-8")
    return check(str(path), format), capsys.readouterr().out


def test_notes_alone_pass(capsys):
    assert check("searches-in-parallel", "text") == 0
    assert capsys.readouterr().out.endswith("1 note.\n")


def test_json_has_the_runs_and_the_findings(capsys):
    assert check("lost-topics", "json") == 1
    report = json.loads(capsys.readouterr().out)
    assert report["runs"][0]["steps"][-1]["state"] == {"topics": ["Crypto"]}
    [finding] = report["findings"]
    assert [finding[name] for name in ("kind", "severity", "key", "node", "step")] == [
        "lost-update",
        "warning",
        "topics",
        "trends",
        2,
    ]


def test_a_failure_that_no_rule_covers_is_reported(tmp_path, capsys):
    status, out = checked(
        tmp_path, capsys, "def a(state): raise OSError('\\x1b[2J')\nline(Log, a).compile().invoke({})"
    )
    assert status == 1
    assert "no rule covers why\n  OSError: \\x1b[2J" in out


def test_a_failure_that_a_rule_covers_is_reported_once(capsys):
    assert check("parallel-conflict", "text") == 1
    out = capsys.readouterr().out
    assert out.startswith("error: parallel-conflict in step 2\n") and out.endswith("\n\n1 error.\n")

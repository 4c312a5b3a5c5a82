import pytest

from core.scenario.expressions import Context, to_python
from core.scenario.syntax import BadExpression
from tests.scenario.builders import final, in_line

REDUCER = Context("reducer")


@pytest.mark.parametrize(
    ("custom", "result"),
    [
        ("def merge(left: list, right: list) -> list:\n    return right + left", [2, 1, 1]),
        ('def merge(new, old):\n    """Appends."""\n    return (new  # first\n        + old)', [1, 2, 1]),
        ("list(dict.fromkeys(old + new))", [1, 2]),
    ],
)
def test_a_custom_reducer_runs_as_it_was_pasted(run, custom, result):
    assert final(run(in_line({"reducer": "custom", "custom": custom}, "[1]", "[2, 1]"))) == {"x": result}


@pytest.mark.parametrize(
    ("text", "suggestion"),
    [
        ("lambda a, b: b + a", "new + old"),
        ("merge = lambda old, b: old | b", "old | new"),
        ("max", "max(old, new)"),
    ],
)
def test_a_function_as_the_result_suggests_its_body(text, suggestion):
    with pytest.raises(BadExpression) as refusal:
        to_python(text, REDUCER)
    assert refusal.value.suggestion == suggestion


@pytest.mark.parametrize(
    "text",
    [
        "def merge(a, b):\n    a.extend(b)\n    return a",
        "import operator\ndef merge(a, b): return a + b",
        "def merge(a, b, n=3): return (a + b)[-n:]",
        "def merge(a, b): return [old for old in b if old not in a]",
        "lambda a, b: sorted(a + b, key=lambda a: -a)",
    ],
)
def test_any_other_function_is_sent_to_your_code(text):
    with pytest.raises(BadExpression, match="Your code"):
        to_python(text, REDUCER)


def test_a_functions_body_is_checked_like_any_expression():
    with pytest.raises(BadExpression, match="not available"):
        to_python("def merge(a, b): return a.__class__", REDUCER)

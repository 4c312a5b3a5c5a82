"""Whatever a reader is given, it returns a result or refuses. FUZZ_INPUTS sets how many are tried."""

import ast
import json
import os
import random
import warnings
from collections import Counter

import pytest

from core.errors import Refused
from core.scenario import expressions
from core.scenario.examples import examples
from core.scenario.expressions import Context, to_python
from core.scenario.files import dumps, loads, text_of, to_fields
from core.scenario.generate import generate
from core.scenario.links import make_link, read_link
from core.scenario.model import Scenario

INPUTS = int(os.environ.get("FUZZ_INPUTS", "1500"))
SCENARIOS = [example.scenario for example in examples().values()]
LINKS = list(map(make_link, SCENARIOS))
FILES = [json.dumps({"format": 1} | to_fields(scenario)) for scenario in SCENARIOS]
PIECES = [*"\"'\\#;:,.()[]{}*%&=-_ \n\r\t\0\f“’é🙂\u2028\ud800", "%23", "v1.", "9" * 30, "null", '"""', "f'{"]
JSON_VALUES = [
    None,
    True,
    -1,
    1e99,
    "",
    " ",
    "a",
    "__start__",
    "[",
    "Send",
    "llm",
    [],
    {},
    [[]],
    {"name": "a"},
]
ATOMS = [
    *(
        "1",
        "'a'",
        '"b"',
        "true",
        "x",
        "old",
        "log",
        "END",
        "state",
        'state["log"]',
        "state.log",
        "len",
        "graph",
    ),
    *("AIMessage", "re", "llm", r"'\n'", "'#'", "'é'", r"f'{1:\x7bgraph\x7d}'", r'f"\x7bgraph\x7d\x27"'),
]
SHAPES = [
    *("[@, @]", "(@)", "@, @", "{@: @}", "@ + @", "@[@]", "@(@)", "@.get(@)", "@.content", "@ if @ else @"),
    *("[@ for x in @]", "lambda x: @", "f'{@}'", 'f"{@!r:{@}}"', 'f"""{@=}"""', "[*@]", "@ # c", "(\n@)"),
    *("Send('a', @)", "isinstance(@, @)", "@.model_copy(update=@)", "@ = @", "del @", "'log' in @"),
]
ALLOWED = expressions.BUILTINS | expressions.CONSTANTS | expressions.CALLABLES | {"re", "llm", "state", "old"}


def mutated(rng, text):
    for _ in range(rng.randint(1, 3)):
        at = rng.randint(0, len(text))
        text = (
            text[:at] + rng.choice([*PIECES, "", text[at // 2 : at]]) + text[at + rng.choice([0, 1, 1, 9]) :]
        )
    return text


def reshaped(rng, value):
    if not value or not isinstance(value, dict | list) or rng.random() < 0.1:
        return (
            mutated(rng, value) if isinstance(value, str) and rng.random() < 0.7 else rng.choice(JSON_VALUES)
        )
    place = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[place] = reshaped(rng, value[place])
    return value


def expression(rng, depth):
    if not depth:
        return rng.choice(ATOMS)
    first, *rest = rng.choice(SHAPES).split("@")
    return first + "".join(expression(rng, rng.randrange(depth)) + part for part in rest)


def try_link(rng):
    link = rng.choice(LINKS)
    assert read_link(mutated(rng, link)).document == SCENARIOS[LINKS.index(link)]


def try_file(rng):
    text = rng.choice(FILES)
    text = mutated(rng, text) if rng.random() < 0.4 else json.dumps(reshaped(rng, json.loads(text)))
    document = loads(text_of(text.encode(errors="surrogatepass"), "a.json"))
    assert loads(dumps(document)) == document
    if isinstance(document, Scenario):
        compile(generate(document).source, "graph.py", "exec")


def try_expression(rng):
    text = expression(rng, rng.randint(1, 3))
    role = rng.choice(["write", "in_place", "route", "reducer"])
    context = Context(role, ("log",), by_attribute=rng.random() < 0.5)
    source = to_python(mutated(rng, text) if rng.random() < 0.3 else text, context)
    tree = ast.parse(source)
    names = {
        node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
    }
    bound = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    bound |= {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    assert names <= ALLOWED | bound
    if role != "in_place":
        placed = ast.parse(f"{{0: {source}, 1: 2}}", mode="eval").body.values
        assert list(map(ast.dump, placed)) == [ast.dump(tree.body[0].value), ast.dump(ast.Constant(2))]


@pytest.mark.parametrize("attempt", [try_link, try_file, try_expression])
def test_a_result_or_a_refusal(attempt):
    outcomes = Counter()
    for seed in range(INPUTS):
        try:
            with warnings.catch_warnings(action="ignore"):  # Python's own remarks on odd source
                attempt(random.Random(seed))
            outcomes["read"] += 1
        except Refused:
            outcomes["refused"] += 1
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise
    print(outcomes)
    assert min(outcomes["read"], outcomes["refused"]) > INPUTS / 50

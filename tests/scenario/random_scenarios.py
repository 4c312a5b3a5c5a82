"""Random scenarios that use every construct, and mostly run to their end."""

from core.scenario.model import Scenario
from core.scenario.names import END, START
from core.scenario.reducers import KEY_TYPES, REDUCERS

PLAIN_NAMES = ["a", "b", "c", "n2", "n10", "log", "Log", "step", "nodes", "state", "builder", "items", "été"]
ODD_NAMES = ["two words", "a-b", "名前", "🙂", 'say "hi"', "it's", "back\\slash", "class", "list", "<b>"]
CUSTOM = {"list": "new + old", "messages": "old + new", "int": "old * 2 + new", "str": "new + old[:3]"}
MESSAGES = [
    'HumanMessage("hi")',
    'AIMessage("again", id="m1")',
    'SystemMessage("rules", id="s")',
    'ToolMessage("42", tool_call_id="c")',
    '("user", "a tuple")',
    '{"role": "assistant", "content": "a dict"}',
    '"a string"',
    'llm.invoke("question")',
]


def literal(random, key):
    number, word = random.randint(-5, 5), random.choice("xyz")
    if key["reducer"] == "upsert":
        return repr([{"id": number % 3, "v": word}])
    if key["reducer"] == "counter":
        return repr({word: abs(number)})
    if key["type"] == "messages":
        return f"[{random.choice(MESSAGES)}]"
    values = {
        "list": random.choices("xyz", k=random.randint(0, 3)),
        "str": word,
        "int": number,
        "float": number / 2,
        "bool": number > 0,
        "dict": {word: {random.choice("pq"): number}},
        "set": {number, 7},
        "any": random.choice([None, (1, word), [number], word]),
    }
    return repr(values[key["type"]])


def write(random, key, can_read):
    value, held = literal(random, key), f"(state.get({key['name']!r}) or [])"
    if key["reducer"] == "messages" and can_read and random.random() < 0.6:
        return random.choice(
            [
                f"[RemoveMessage(id=m.id) for m in {held}[:1]]",
                f"[AIMessage(re.sub('[aeiou]', '*', m.text), id=m.id) for m in {held}[-1:]]",
                "[RemoveMessage(id=REMOVE_ALL_MESSAGES)]",
                f"[llm.invoke(trim_messages({held}, max_tokens=30, token_counter=llm))]",
            ]
        )
    if key["reducer"] == "add" and random.random() < 0.25:
        return f"Overwrite({value})"
    if key["type"] == "list" and can_read and random.random() < 0.3:
        return f"{held}[-1:] + {value}"
    return value


def random_key(random, name):
    reducer = random.choice([*REDUCERS, *["replace", "add", "messages"] * 3])
    if reducer == "bare_max" and random.random() < 0.7:  # nothing runs with it
        reducer = "max"
    suits = tuple(CUSTOM) if reducer == "custom" else REDUCERS[reducer].suits
    kind = random.choice(KEY_TYPES if random.random() < 0.02 else suits)
    key = {"name": name, "type": kind, "reducer": reducer, "n": random.randint(1, 3)}
    if reducer == "custom":
        key["custom"] = CUSTOM.get(kind, "new")
    if random.random() < 0.1:
        key["start"] = random.choice(["empty", "unset"])
    if kind != "messages" and random.random() < 0.1:
        key["default"] = literal(random, key)
    return key


def random_graph(random, style, keys, can_pause, depth=0):
    names = random.sample(PLAIN_NAMES + ODD_NAMES, random.randint(1, 5 - 2 * depth))
    nodes, edges, routes = [], [], {}
    for index, name in enumerate(names):
        sources = random.sample([START, *names[:index]], min(index + 1, random.choice([1, 1, 2])))
        node = {"name": name, "join": random.random() < 0.6, "defer": random.random() < 0.1}
        way = random.choice(["edge"] * 4 + ["route", "computed", "send"])
        if way == "edge" or sources[0] in routes:
            way = "edge"
            edges += [(source, name) for source in sources]
        else:
            to = {
                "route": f"{name!r} if state.get('ticks', 0) != 1 else END",
                "computed": f"[{name!r}][0]",
                "send": f"[Send({name!r}, {{'ticks': i}}) for i in range(2)]",
            }[way]
            routes[sources[0]] = {"source": sources[0], "to": to, "command": random.random() < 0.4}
        if depth < 2 and way != "send" and random.random() < 0.12:
            node["graph"] = random_graph(random, style, keys, can_pause, depth + 1)
        else:
            node |= random_action(random, keys, can_pause, is_sent_to=way == "send")
        nodes.append(node)
    last = nodes[-1]
    if "writes" in last and not any("Send" in r["to"] for r in routes.values()) and random.random() < 0.35:
        last["writes"]["ticks"] = "1"
        routes[last["name"]] = {
            "source": last["name"],
            "to": f"{last['name']!r} if state['ticks'] < 3 else END",
        }
    else:
        edges.append((last["name"], END))
    ticks = {"name": "ticks", "type": "int", "reducer": "add"}
    return {
        "style": style,
        "keys": [*keys, ticks],
        "nodes": nodes,
        "edges": edges,
        "routes": [*routes.values()],
    }


def random_action(random, keys, can_pause, is_sent_to):
    chosen = [key for key in keys if random.random() < (0.3 if key["reducer"] == "replace" else 0.7)]
    writes = {key["name"]: write(random, key, can_read=not is_sent_to) for key in chosen}
    if is_sent_to:
        return {"writes": writes | {"ticks": "state['ticks']"}}
    if can_pause and random.random() < 0.2:
        writes["ticks"] = "interrupt('how many?')"
    if random.random() < 0.05:
        writes["not a key"] = "1"
    edits = [
        f"(state.get({key['name']!r}) or []).reverse()"
        if key["type"] == "list"
        else f"(state.get({key['name']!r}) or [AIMessage('')])[-1].content = 'edited'"
        for key in keys
        if (key["type"] == "list" or key["reducer"] == "messages") and random.random() < 0.15
    ]
    return {"writes": writes, "in_place": edits}


def random_turns(random, graph, checkpointer):
    def values():
        return {key["name"]: literal(random, key) for key in graph["keys"][:-1] if random.random() < 0.6}

    turns = [{"values": values()}]
    if "interrupt" in repr(graph):
        turns.append({"kind": "resume", "answer": "2"})
    for _ in range(random.randint(0, 2)):
        kind = random.choice(["input", "update", "fork"]) if checkpointer else "input"
        turn = {"kind": kind, "values": values() if random.random() < 0.7 else {}}
        if kind == "input":
            turn["thread"] = random.choice(["1", 'the "other"'])
        else:
            turn["as_node"] = graph["nodes"][0]["name"]
        turns.append(turn)
    return turns


def random_scenario(random):
    style = random.choice(["typeddict", "typeddict", "pydantic", "dataclass"])
    names = random.sample(PLAIN_NAMES + ODD_NAMES * (style == "typeddict"), random.randint(1, 4))
    checkpointer = random.random() < 0.5
    graph = random_graph(random, style, [random_key(random, name) for name in names], checkpointer)
    replies = ['"scripted"', 'AIMessage("", tool_calls=[{"name": "f", "args": {}, "id": "c"}])']
    return Scenario(
        **graph,
        turns=random_turns(random, graph, checkpointer),
        checkpointer=checkpointer,
        replies=replies[: random.randint(0, 2)],
        title=random.choice(["", *ODD_NAMES]),
    )

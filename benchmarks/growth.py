"""What ten times the input costs, up to the painted timeline. LangGraph's own time is taken out."""

import tracemalloc
from statistics import median

from core.scenario.generate import generate
from core.scenario.links import pack
from tests.browser.driver import App, chromium, served
from ui.views.playground import PLAYGROUND

from . import workloads
from .features import ask
from .page import reducer_change
from .recorder import bare
from .rows import ms, timed, verdict

_SIZES = {
    "steps": (workloads.string_loop, 150),
    "nodes": (workloads.chain, 25),
    "items": (workloads.items, 5_000),
}


def _cost(app, make, size):
    painted = median(reducer_change(app, make(size)) for _ in range(3))
    own_time = painted - median(timed(lambda: bare(generate(make(size)).source)) for _ in range(3))
    fragment = pack(make(size))
    tracemalloc.start()
    sent = len(ask(PLAYGROUND, fragment=fragment).model_dump_json())
    memory = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return own_time, memory, sent


def measure(options):
    ask(PLAYGROUND)
    with served() as (url, _), chromium() as browser:
        app = App(browser, url)
        for noun, (make, size) in _SIZES.items():
            small, large = _cost(app, make, size), _cost(app, make, 10 * size)
            ratios = [more / less for more, less in zip(large, small, strict=True)]
            shown = [
                f"{ms(time)}, {memory / 1e6:.1f} MB held, {sent / 1e3:,.0f} kB sent"
                for time, memory, sent in (large, small)
            ]
            growth = ", ".join(f"{ratio:.1f}x" for ratio in ratios)
            yield (
                f"{10 * size:,} {noun}",
                shown[0],
                f"{size:,}: {shown[1]}",
                growth,
                "at most 12x",
                verdict(max(ratios) <= 12),
            )
        app.context.close()

"""A class on one server."""

import asyncio
import multiprocessing
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from statistics import median

import psutil

from tests.browser.driver import served

from .client import Tab
from .peer import Peer
from .rows import ms, p95, timed, verdict, within
from .workloads import endless, five_nodes

_CLASS, _SCHOOL, _EVERY_SECONDS = 30, 100, 10


async def _tabs(url, count):
    return [await Tab(url).open() for _ in range(count)]


async def _at_one_instant(url):
    tabs = await _tabs(url, _CLASS)
    rounds = [await asyncio.gather(*[tab.edit(five_nodes()) for tab in tabs]) for _ in range(6)]
    return [seconds for each in rounds[1:] for seconds in each]


async def _steadily(tabs, seconds, every):
    """Each tab edits every so often, from a random start. Returns the waits and the errors."""
    waits, errors, end = [], [], time.monotonic() + seconds

    async def user(tab, due):
        while due < end:
            await asyncio.sleep(due - time.monotonic())
            try:
                waits.append(await tab.edit(five_nodes()))
            except Exception as error:
                errors.append(error)
            due += every

    chance = random.Random(0)
    await asyncio.gather(*(user(tab, time.monotonic() + chance.uniform(0, every)) for tab in tabs))
    return waits, errors


async def _spin(url):
    hog = await Tab(url).open()
    while True:
        await hog.edit(endless())


def _hog(url):
    asyncio.run(_spin(url))


async def _beside_endless_loops(url):
    tabs = await _tabs(url, _CLASS)
    calm, _ = await _steadily(tabs, 30, 3)
    # A process of its own: reading its large replies here would delay the tabs that are being timed.
    hog = multiprocessing.get_context("spawn").Process(target=_hog, args=(url,), daemon=True)
    hog.start()
    await asyncio.sleep(2)
    busy, errors = await _steadily(tabs, 30, 3)
    assert hog.is_alive() and not errors, errors
    hog.kill()
    return p95(busy), p95(calm)


def measure(options):
    with Peer() as peer, ThreadPoolExecutor(_CLASS) as clients:
        theirs = [wait for _ in range(5) for wait in clients.map(timed, [peer.history] * _CLASS)]
    with served() as (url, _):
        ours = asyncio.run(_at_one_instant(url))
        yield within(f"{_CLASS} users at one instant, p95", p95(ours), p95(theirs), "`langgraph dev`", 0.5)
        yield within(
            "Others' p95 beside endless loops", *asyncio.run(_beside_endless_loops(url)), "without them", 2
        )


def _memory(pid):
    """Of the server and its workers, with shared pages counted once."""
    total, server = 0, psutil.Process(pid)
    for process in [server, *server.children(recursive=True)]:
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total / 1e6


async def _soak(url, pid, seconds):
    running = asyncio.create_task(_steadily(await _tabs(url, _SCHOOL), seconds, _EVERY_SECONDS))
    memory = []
    while not running.done():
        memory.append(await asyncio.to_thread(_memory, pid))
        await asyncio.wait([running], timeout=5)
    return *running.result(), memory


def soak(options):
    with served() as (url, server):
        waits, errors, memory = asyncio.run(_soak(url, server.pid, 60 * options.soak_minutes))
    fifth = len(memory) // 5
    early, late = median(memory[fifth : 2 * fifth]), median(memory[-fifth:])
    work = f"{_SCHOOL} users, an edit every {_EVERY_SECONDS} s for {options.soak_minutes:g} min"
    ours = f"p95 {ms(p95(waits))}; {len(errors)} errors in {len(waits) + len(errors):,}"
    ours += f"; {late:.0f} MB, peak {max(memory):.0f}"
    met = not errors and p95(waits) < 1 and max(memory) < 1000 and late < 1.1 * early
    yield (
        work,
        ours,
        f"its second fifth: {early:.0f} MB",
        f"{late / early:.2f}x",
        "1 s, 1 GB, flat",
        verdict(met),
    )

"""One line of the table."""

import statistics
import time


def ms(seconds):
    return f"{seconds * 1000:,.0f} ms" if seconds >= 0.01 else f"{seconds * 1000:.1f} ms"


def verdict(met):
    return "yes" if met else "**no**"


def sooner(work, ours, theirs, against, times):
    ratio = theirs / ours
    return (
        work,
        ms(ours),
        f"{against}: {ms(theirs)}",
        f"{ratio:.1f}x sooner",
        f"{times}x sooner",
        verdict(ratio >= times),
    )


def within(work, ours, theirs, against, times):
    ratio = ours / theirs
    return (
        work,
        ms(ours),
        f"{against}: {ms(theirs)}",
        f"{ratio:.2f}x",
        f"at most {times}x",
        verdict(ratio <= times),
    )


def p95(samples):
    return statistics.quantiles(samples, n=20, method="inclusive")[-1]


def timed(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started

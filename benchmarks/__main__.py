"""python -m benchmarks [SECTION ...]. Every server is started here, on loopback."""

import argparse
import platform

import psutil

from . import crowd, features, growth, page, recorder, replicas

SECTIONS = {
    "page": page.measure,
    "recorder": recorder.measure,
    "growth": growth.measure,
    "crowd": crowd.measure,
    "soak": crowd.soak,
    "features": features.measure,
    "replicas": replicas.measure,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of: {', '.join(SECTIONS)}")
    parser.add_argument("--soak-minutes", type=float, default=10)
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(unknown)}")
    memory = psutil.virtual_memory().total / 2**30
    print(f"{psutil.cpu_count()} cores, {memory:.0f} GB, Python {platform.python_version()}\n")
    print("| Work | Ours | Against | Ratio | Target | Met |\n|---|---|---|---|---|---|")
    for name in options.sections or SECTIONS:
        for row in SECTIONS[name](options):
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()

"""Prints the tables of docs/performance.md; words as arguments pick the rows that hold them."""

import compileall
import os
import sys

from tests.benchmarks import control, fitting, growth, minimax, nonlinear, window
from tests.benchmarks.harness import line


def wanted(title):
    return not sys.argv[1:] or any(word in title for word in sys.argv[1:])


# As an installed package is, and as the peers are.
compileall.compile_dir("basisgui", quiet=1)
print("| Work | basisgui | Peer | Its time | Ratio | Wanted |\n|---|--:|---|--:|--:|--:|")
for row in (*fitting.ROWS, *nonlinear.ROWS, *minimax.ROWS, *control.ROWS, *window.ROWS):
    if wanted(row.work):
        print(line(row), flush=True)
print("\n| Growth and responsiveness | Measured |\n|---|--:|")
for title, measure in growth.FACTS.items():
    if wanted(title):
        print(f"| {title} | {measure()} |", flush=True)
fitting.SCRATCH.cleanup()
# The peer's window and ours are still open, and need no orderly end.
os._exit(0)

"""Times basisgui beside its peers; words as arguments pick the rows that hold them."""

import compileall
import os
import sys

from tests.benchmarks import (
    commands,
    control,
    fitting,
    growth,
    methods,
    minimax,
    nonlinear,
    searching,
    window,
)
from tests.benchmarks.harness import line


def wanted(title):
    return not sys.argv[1:] or any(word in title for word in sys.argv[1:])


# As an installed package is, and as the peers are.
compileall.compile_dir("basisgui", quiet=1)
print("| Work | basisgui | Peer | Its time | Ratio | Wanted |\n|---|--:|---|--:|--:|--:|")
groups = (fitting, methods, searching, nonlinear, minimax, control, commands, window)
for row in (row for group in groups for row in group.ROWS):
    if wanted(row.work):
        print(line(row), flush=True)
print("\n| Growth and responsiveness | Measured |\n|---|--:|")
for title, measure in growth.FACTS.items():
    if wanted(title):
        print(f"| {title} | {measure()} |", flush=True)
commands.SCRATCH.cleanup()
# The peer's window and ours are still open, and need no orderly end.
os._exit(0)

"""How time and memory grow, and how long the window is held up."""

import gc
import re
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np

import basisgui
from tests.benchmarks import window
from tests.benchmarks.commands import write_table
from tests.benchmarks.harness import duration, timed


def samples(count, dimension):
    points = np.random.default_rng(0).random((count, dimension))
    return points, np.sin(5 * points.sum(axis=1))


def time_growth(dimension):
    def seconds(count):
        data = samples(count, dimension)
        return min(timed(lambda: basisgui.fit(*data, "poly:6").mse)[0] for _ in range(3))

    return f"{seconds(10**7) / seconds(10**6):.1f}x"


def peak_memory(inputs, values):
    size = values.nbytes + (0 if isinstance(inputs, tuple) else inputs.nbytes)
    tracemalloc.start()
    fit = basisgui.fit(inputs, values, "poly:6")
    assert fit.mse < fit.loo_mse
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{1 + peak / size:.2f}x"


def resident_megabytes(field="VmRSS"):
    gc.collect()
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1000


def window_on_ten_million_rows():
    random, seconds = np.random.default_rng(0), []
    for count in (10**6, 10**7):
        person, path = window.fresh(random), write_table(random, count)
        idle = resident_megabytes()
        # This makes Linux forget the peak so far.
        Path("/proc/self/clear_refs").write_text("5")
        seconds.append(timed(partial(person.open, path))[0])

    def peak():
        return f"{(resident_megabytes('VmHWM') - idle) / (16e-6 * count):.1f}x"

    opened = peak()
    window.exclude(person)
    person.settle()
    time = f"{duration(seconds[1])}, {seconds[1] / seconds[0]:.1f}x the time of 10⁶"
    return f"{time}; {opened} the data's memory, or {peak()} with an exclusion"


def memory_after_edits():
    person, marks = window.fresh(np.random.default_rng(0)), []
    for edit in range(1301):
        person.cards[edit % 3].order.setValue(edit % 7)
        if edit % 10 == 0:
            person.window.formula_bar.box.setText(f"sin({edit}x/99)cos(y)")
        person.settle()
        marks += [resident_megabytes()] if edit in (300, 1300) else []
    return f"{marks[1] - marks[0]:+.1f} MB"


_AXIS = np.linspace(0, 1, 3162)
FACTS = {
    "Time for 10⁷ samples over time for 10⁶, one input": lambda: time_growth(1),
    "The same, two inputs": lambda: time_growth(2),
    "Peak memory over the data's own, 10⁷ samples, one input": lambda: peak_memory(
        *samples(10**7, 1)
    ),
    "The same, on a grid": lambda: peak_memory(
        (_AXIS, _AXIS), np.sin(5 * np.add.outer(_AXIS, _AXIS))
    ),
    "The window on 10⁷ rows, at its peak": window_on_ten_million_rows,
    "Change in the window's memory over 1,000 edits": memory_after_edits,
    "Longest stall of the GUI thread while 10⁶ rows are read, fitted and searched": lambda: (
        duration(window.longest_stall(np.random.default_rng(0)))
    ),
}

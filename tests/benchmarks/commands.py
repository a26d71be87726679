"""Rows for the table reader, and for each command as a whole process."""

import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from basisgui.core.tables.reader import read_table
from tests.benchmarks.harness import Row

SCRATCH = tempfile.TemporaryDirectory()
BASISGUI = Path(sys.executable).with_name("basisgui")
LOADING = "import sys, numpy as np; x, y = np.loadtxt(sys.argv[1], delimiter=',', skiprows=1).T\n"
POLYNOMIAL = LOADING + "print(np.mean((np.polynomial.Chebyshev.fit(x, y, 10)(x) - y) ** 2))"
PROCESS = LOADING + (
    "from sklearn.gaussian_process import GaussianProcessRegressor as G, kernels as k\n"
    "fit = G(1 * k.RBF(0.2) + k.WhiteKernel(1e-3)).fit(x[:, None], y)\n"
    "print(np.mean((fit.predict(x[:, None]) - y) ** 2))"
)
TYPED = LOADING + (
    "from scipy.optimize import curve_fit\n"
    "f = lambda x, a, k: np.sin(k * x) * np.cos(6 * x) * a\n"
    "print(np.mean((f(x, *curve_fit(f, x, y, [1, 6])[0]) - y) ** 2))"
)
PLOT = LOADING + (
    "import matplotlib.figure\n"
    "fit, figure = np.polynomial.Chebyshev.fit(x, y, 10), matplotlib.figure.Figure()\n"
    "top, bottom = figure.subplots(2)\n"
    "top.plot(x, y, '.', *fit.linspace(), rasterized=len(x) > 9999)\n"
    "bottom.plot(x, y - fit(x), '.', rasterized=len(x) > 9999)\n"
    "figure.savefig(sys.argv[1] + '.pdf')"
)


def write_table(random, count, name="plain.csv"):
    path, x = Path(SCRATCH.name, name), random.random(count)
    y = np.sin(random.uniform(5, 7) * x) * np.cos(6 * x) + 0.01 * random.normal(size=count)
    with path.open("w") as file:
        file.write("x,y\n")
        file.writelines(map("{:.9f},{:.9f}\n".format, x.tolist(), y.tolist()))
    return path


def load(path):
    return np.loadtxt(path, delimiter=",", skiprows=1).T


def against_loadtxt(commas, random):
    plain = path = write_table(random, 1_000_000)
    if commas:
        path = plain.with_name("commas.csv")
        path.write_text(plain.read_text().replace(",", ";").replace(".", ","))
    return lambda: read_table(path).columns[1], lambda: load(plain)[1]


def timestamps(random):
    import pandas as pd

    path, count = Path(SCRATCH.name, "log.csv"), 500_000
    times = np.datetime64("2024-01-01T00:00:00") + random.integers(1, 99, count).cumsum()
    pd.DataFrame({"time": times, "y": random.random(count).round(6)}).to_csv(path, index=False)

    def peer():
        since = pd.read_csv(path, parse_dates=["time"])["time"] - np.datetime64("1899-12-30")
        return since / np.timedelta64(1, "D")

    return lambda: read_table(path).columns[0], peer


def workbook(random):
    import pandas as pd

    path = Path(SCRATCH.name, "book.xlsx")
    pd.DataFrame(random.random((50_000, 4)), columns=list("abcd")).to_excel(path, index=False)
    return lambda: read_table(path).columns[1], lambda: pd.read_excel(path, engine="calamine")["b"]


def run(*words):
    return subprocess.check_output(words, cwd=SCRATCH.name)


def against_a_script(words, script, count, random):
    """Where both print a mean squared error, those are compared."""
    path = write_table(random, count)

    def ours():
        printed = run(BASISGUI, *words, "--data", path)
        return json.loads(printed)["fits"][0]["mse"] if "--json" in words else 0

    def peer():
        return float(run(sys.executable, "-c", script, path) or 0)

    return ours, script and peer


def _on_tables(command, script=None, peer="", targets=(None, None), tolerance=1e-6, large=10**6):
    return [
        Row(
            work=f"`basisgui {command}`, {count:,} rows",
            peer=peer,
            target=target,
            prepare=partial(against_a_script, command.split(), script, count),
            rounds=5 if count < 1000 else 2,
            tolerance=tolerance,
        )
        for count, target in zip((60, large), targets, strict=True)
    ]


def _alone(command):
    jobs = partial(run, BASISGUI, *command.split()), None
    return Row(f"`basisgui {command}`", "", None, lambda _: jobs, rounds=2)


ROWS = [
    Row("Reading 10⁶ rows", "`loadtxt`", 0.5, partial(against_loadtxt, False), 3),
    Row("Reading them with decimal commas", "`loadtxt`", 0.5, partial(against_loadtxt, True), 3),
    Row("Reading 500,000 timestamps", "pandas", 0.5, timestamps, 2, 1e-12),
    Row("Reading a workbook of 50,000 rows", "pandas on calamine", 0.5, workbook, 2),
    *_on_tables("fit --basis poly:10 --json", POLYNOMIAL, "a numpy script", (0.5, 1.5)),
    *_on_tables("best --json", PROCESS, "a Gaussian process script", (2, 2), 0.5, large=1500),
    *_on_tables("fit --model a*sin(k*x)*cos(6x) --json", TYPED, "`curve_fit` from a good start"),
    *_on_tables("report --basis poly:10 -o report.pdf", PLOT, "a matplotlib figure alone"),
    *_on_tables("sweep --basis poly"),
    *_on_tables("export --to c"),
    *_on_tables("export --basis poly:10 -o fit.xlsx", large=50_000),
    _alone("best --formula atan(x) --x -2:3 --max-error 1e-7"),
    _alone("learn --world car --basis fourier-q:3"),
    _alone("learn --world walk --basis poly:3"),
    _alone("figure --example franke -o figure.png"),
]

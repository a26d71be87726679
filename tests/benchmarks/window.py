"""Rows for the real window, each timed until its result is painted."""

import os
import subprocess
import sys
import tempfile
import time
from functools import cache, partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from basisgui.core.fitting.method import parse_method
from basisgui.core.study.card import FitCard
from basisgui.core.study.examples import load_example
from basisgui.core.study.file import save_study
from basisgui.core.study.summary import Summary
from basisgui.gui import app
from basisgui.gui.documents.figure import Figure
from basisgui.gui.documents.report import PdfReport
from basisgui.gui.pages.fits.comparison import with_picked_samples
from basisgui.gui.plots import opengl
from basisgui.gui.store import Document
from tests.benchmarks.classic_script import Script
from tests.benchmarks.commands import SCRATCH, load, write_table
from tests.benchmarks.harness import Row
from tests.gui.user import User

MATPLOTLIB = "a matplotlib script"
NUMPY = "`loadtxt` + one `Chebyshev.fit`"
_WITH_OPENGL = opengl.renderer


@cache
def user():
    application = QApplication(["basisgui"])
    application.collector = app.prepare(application)
    person = User(app.open_window(None, None, Path(SCRATCH.name)))
    person.wait_until(lambda: not opengl.is_loading())
    return person


@cache
def script():
    return Script()


def fresh(random, example="poly-vs-fourier", cards=0, use_opengl=True, **source):
    """The window on an example, with a seed or a table that no cache has seen."""
    person, study = user(), load_example(example)
    opengl.renderer = _WITH_OPENGL if use_opengl else lambda: None
    person.window.drawer.show_tab(None)
    if study.fitting.source.kind == "formula":
        study = study.with_source(study.fitting.source.but(seed=random.integers(10**6), **source))
    person.window.store.open(study, Document(example))
    while len(person.window.store.study.experiment.cards) < cards:
        person.window.page_area.strip.add_card()
    person.window.raise_()
    person.settle()
    return person


def painted(person, act):
    def job():
        act()
        person.settle()
        return person.scores

    return job


def scored(person, act):
    return lambda: [float(score) for score in painted(person, act)()]


def order_step(use_opengl, random):
    person, peer = fresh(random, use_opengl=use_opengl), script()
    position = random.integers(3)
    orders = 4 + np.eye(3, dtype=int)[position]
    return scored(person, person.cards[position].order.stepUp), partial(peer.draw, 2.0, orders)


def new_formula(use_opengl, random):
    person, peer, k = fresh(random, use_opengl=use_opengl), script(), random.uniform(1.5, 3)
    typing = partial(person.window.formula_bar.box.setText, f"sin({k}πx)cos(2πy)")
    return scored(person, typing), partial(peer.draw, k)


def start(random):
    def first_line(name):
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, Path(__file__).with_name(name)]
            environment = os.environ | {"XDG_DATA_HOME": folder}
            process = subprocess.Popen(command, stdout=subprocess.PIPE, env=environment)
            words = process.stdout.readline().split()
            process.kill()
            process.stdout.close()
            return [float(word) for word in words]

    return partial(first_line, "first_window.py"), partial(first_line, "classic_script.py")


def on_table(count, random):
    person = fresh(random)
    person.open(write_table(random, count))
    return person


def alone(work, prepare, act, rounds=3):
    """A row with no peer."""

    def jobs(random):
        person = prepare(random)
        return painted(person, partial(act, person)), None

    return Row(work, "", None, jobs, rounds)


def opening(count, random):
    person, path = fresh(random), write_table(random, count)
    probes = np.linspace(0.1, 0.9, 5)

    def ours():
        person.open(path)
        return 5 + person.window.presenter.scene.report.results[0].fit.predict(probes)

    return ours, lambda: 5 + np.polynomial.Chebyshev.fit(*load(path), 10)(probes)


def opening_example(name, random):
    """From another study, so that nothing of the example is remembered."""
    person = fresh(random)
    return painted(person, partial(person.window.opener.open_example, name)), None


def opening_many(random):
    """Friedman's function, of which three of the eight inputs are idle."""
    person, path = fresh(random), Path(SCRATCH.name, "many.csv")
    x = random.uniform(size=(8, 10_000))
    y = 10 * np.sin(np.pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4]
    table = np.column_stack([*x, y + random.normal(size=len(y))])
    np.savetxt(path, table, delimiter=",", header="a,b,c,d,e,f,g,h,y", comments="")
    person.open(path)
    return painted(person, person.window.opener.accept), None


def hold(person):
    slider = person.find("hold Temperature (°C)")
    slider.setValue((slider.value() + 7) % slider.maximum())


def turn(person):
    person.window.view_state.set_camera(person.window.view_state.look.camera.turned(5, 0))


def resize(person):
    person.window.resize(person.window.width() ^ 32, person.window.height() ^ 16)


def page(name):
    return lambda person: person.window.store.look(page=name)


def tab(title):
    return lambda person: person.window.drawer.show_tab(title)


def card(spec):
    def with_card(study):
        return study.but(fitting=study.fitting.but(cards=[FitCard(method=parse_method(spec))]))

    return lambda person: person.window.store.edit("change the card", with_card)


def exclude(person):
    person.window.store.edit("exclude", lambda study: with_picked_samples(study, [5]))


def save_report(person):
    scene = person.window.presenter.scene
    report = PdfReport.of(Summary(scene.study.fitting, scene.report.results[0]))
    report.drawn_for(Path(SCRATCH.name, "report.pdf"))()


def save_figure(suffix):
    def act(person):
        figure = Figure.of(person.window.presenter.scene, person.window.view_state.look)
        figure.save(Path(SCRATCH.name, f"figure{suffix}"))

    return act


def longest_stall(random):
    """Seconds for which a 1 ms timer is held up while a long file is read and fitted."""
    person, path = fresh(random), write_table(random, 1_000_000)
    ticks, timer = [], QTimer(interval=1)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    person.window.setUpdatesEnabled(False)
    timer.start()
    person.open(path)
    person.window.find_best()
    person.settle()
    timer.stop()
    person.window.setUpdatesEnabled(True)
    return np.diff(ticks).max()


_SMALL, _LARGE = partial(on_table, 60), partial(on_table, 1_000_000)
_TABS = ("Scores", "Weights", "Formula", "Data", "Best", "Residuals", "Spectrum")
_SPECS = (
    "smooth,loss=robust",
    "rational:4",
    "model:a*sin(k*x)*cos(6x)",
    "poly:8,loss=max",
    "spline:9,shape=convex",
    "trig:2,period=auto",
)
_ON_TABLES = {
    "Sample density page": page("density"),
    "Convergence page": page("convergence"),
    "Excluding a sample": exclude,
    **{f"{title} tab": tab(title) for title in _TABS},
    **{f"A card of `{spec}`": card(spec) for spec in _SPECS},
    "The inverse at a value": lambda person: person.window.store.look(inverse=0.2),
    "PDF report": save_report,
    "Bands": lambda person: person.window.store.look(bands=True),
    "Copy as Excel": lambda person: person.window.exporter.copy_formula("excel", 0),
}
ROWS = [
    Row("Order step until painted", MATPLOTLIB, 15, partial(order_step, True), 9, 1e-3),
    Row("New formula until painted", MATPLOTLIB, 6, partial(new_formula, True), 9, 1e-3),
    Row("Start until the first comparison", MATPLOTLIB, 1.25, start, 7, 1e-3),
    Row("Order step, without OpenGL", MATPLOTLIB, 2, partial(order_step, False), 5, 1e-3),
    Row("New formula, without OpenGL", MATPLOTLIB, 2, partial(new_formula, False), 5, 1e-3),
    alone("Turning, classic", fresh, turn),
    alone("Resizing, eight cards", partial(fresh, cards=8), resize),
    alone("Convergence page, classic", fresh, page("convergence")),
    alone("Sample density page, classic", fresh, page("density")),
    alone("Find best, classic", fresh, lambda person: person.window.find_best()),
    alone("Value functions page, three cards", fresh, page("values")),
    *(
        alone(f"Figure as {s[1:].upper()}, classic", fresh, save_figure(s))
        for s in (".png", ".pdf")
    ),
    alone("Dragging one of four inputs", partial(fresh, example="response-surface"), hold),
    Row("10⁴ rows of 8 inputs until starred", "", None, opening_many, 2),
    Row("Opening 60 rows until starred", "", None, lambda random: (opening(60, random)[0], None)),
    Row("Opening 10⁶ rows until starred", NUMPY, 1 / 8, partial(opening, 10**6), 3, 0.02),
    *(
        Row(f"Opening the example {name}", "", None, partial(opening_example, name), 1)
        for name in ("calibration", "minimax", "typed-model", "bias-and-variance", "mountain-car")
    ),
    *(alone(f"{work}, 60 rows", _SMALL, act) for work, act in _ON_TABLES.items()),
    *(alone(f"{work}, 10⁶ rows", _LARGE, act, 1) for work, act in _ON_TABLES.items()),
    alone(
        "Saving a study of 100,000 rows",
        partial(on_table, 100_000),
        lambda person: save_study(person.window.store.study, Path(SCRATCH.name, "a.json")),
    ),
]

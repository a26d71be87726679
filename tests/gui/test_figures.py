import os
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRectF, QTimer
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication
from scipy import ndimage

from basisgui.cli.main import main
from basisgui.gui.documents.figure import Figure
from basisgui.gui.plots.canvas import Canvas
from basisgui.gui.plots.drawing import draw
from basisgui.gui.plots.flat.scene import PlotScene
from basisgui.gui.plots.layers import ColourBar, Image, Shades
from basisgui.gui.plots.pictures import Plot
from basisgui.gui.plots.scale import Scale
from basisgui.gui.plots.view_state import PlotStyle
from basisgui.gui.theme import LIGHT
from tests.gui.user import pixels, share_coloured
from tests.programs import program

BASISGUI = [
    sys.executable,
    "-c",
    "import sys; from basisgui.cli.main import main; sys.exit(main())",
]


def test_a_figure_needs_no_display(tmp_path):
    environment = {k: v for k, v in os.environ.items() if "DISPLAY" not in k}
    words = ["figure", "--example", "poly-vs-fourier", "-o", "a.png", "--size", "1600x900"]
    subprocess.run([*BASISGUI, *words], cwd=tmp_path, env=environment, check=True)
    rgb = pixels(QImage(str(tmp_path / "a.png")))
    assert rgb.shape == (900, 1600, 3)
    assert share_coloured(rgb[:450]) > 0.05 and share_coloured(rgb[450:]) > 0.3


@pytest.mark.parametrize("example", ["poly-vs-fourier", "runge", "grid-world", "sample-density"])
def test_vector_figures_look_like_the_png_in_other_viewers(application, tmp_path, example):
    def draw(name):
        assert main(["figure", "--example", example, "-o", str(tmp_path / name)]) == 0
        return tmp_path / name

    def blurred(name):
        return pixels(QImage(str(tmp_path / name)).smoothScaled(100, 60))

    draw("a.png")
    subprocess.run(
        [program("rsvg-convert"), "-z", "2", draw("a.svg"), "-o", tmp_path / "svg.png"], check=True
    )
    subprocess.run(
        [program("pdftoppm"), "-png", "-singlefile", draw("a.pdf"), tmp_path / "pdf"], check=True
    )
    for name in ("svg.png", "pdf.png"):
        assert np.abs(blurred(name) - blurred("a.png")).mean() < 3
    assert "Polynomial " in subprocess.check_output(
        [program("pdftotext"), tmp_path / "a.pdf", "-"], text=True
    )
    assert "Polynomial " in (tmp_path / "a.svg").read_text("utf-8")


def test_an_svg_is_exact_over_one_hour_of_dates(start, table, tmp_path):
    rows = [f"2024-03-01 10:{m:02},{np.sin(m / 6) + 0.3 * (-1) ** m}" for m in range(60)]
    user = start(file=table("\n".join(["time,level", *rows])))
    user.click("Bands")
    figure = Figure.of(user.window.presenter.scene, user.window.view_state.look, (0, 1))
    figure.save(tmp_path / "a.svg")
    subprocess.run(
        [program("rsvg-convert"), "-z", "2", "a.svg", "-o", "a.png"], cwd=tmp_path, check=True
    )
    drawn, expected = pixels(QImage(str(tmp_path / "a.png"))), pixels(figure.image())
    # The curve, its band and the samples each lie within a pixel of their place.
    for colour in ((37, 99, 217), (233, 239, 251), (29, 35, 48)):
        here, there = (np.abs(rgb - colour).max(axis=-1) < 6 for rgb in (drawn, expected))
        assert here.sum() > 500
        assert (here & ndimage.binary_dilation(there, iterations=2)).sum() > 0.9 * here.sum()


@pytest.mark.parametrize("place", [None, (0, 2)])
def test_a_figure_has_a_legend_and_each_models_whole_name(start_on, tmp_path, place):
    specs = ["poly:2", "spline:4,degree=2", *["legendre:1"] * 6]
    user = start_on(*specs, formula="exp(x)", source={"noise": 0.1}, view={"bands": True})
    with user.options(user.cards[1]) as options:
        user.click("ridge penalty", options)
    scene = user.window.presenter.scene
    Figure.of(scene, user.window.view_state.look, place).save(tmp_path / "a.svg")
    texts = [each.text for each in ElementTree.parse(tmp_path / "a.svg").findall(".//{*}text")]
    assert {"samples", "true", "95% confidence", "95% prediction"} <= set(texts)
    assert "B-spline 4, ridge 0.001, degree 2" in " ".join(texts)
    assert not any("…" in text for text in texts)


def test_a_figure_from_the_dark_window_is_on_white_at_the_chosen_size(user, save_to):
    def choose_size():
        dialog = QApplication.activeModalWidget()
        user.find("Width", dialog).setValue(900)
        user.find("Height", dialog).setValue(500)
        dialog.accept()

    user.menu("View", "Theme", "Dark")
    path = save_to("slide.png")
    QTimer.singleShot(0, choose_size)
    user.menu("File", "Export", "Figure as PNG…")
    rgb = pixels(QImage(str(path)))
    assert rgb.shape == (500, 900, 3) and np.median(rgb) == 255


def test_a_single_plot_goes_to_the_clipboard(user):
    user.view(1, 2).customContextMenuRequested.emit(QPoint(80, 80))
    menu = user.window.menus.plot
    (copy,) = (action for action in menu.actions() if "clipboard" in action.text())
    menu.close()
    copy.trigger()
    user.settle()
    assert share_coloured(pixels(QApplication.clipboard().image())) > 0.4


def test_tables_are_exported_as_csv(start, save_to):
    user = start("line")
    path = save_to("weights.csv")
    user.menu("File", "Export", "Weights as CSV…")
    assert path.read_text("utf-8-sig").splitlines()[2].startswith("poly:1,x,3.6335548")
    path = save_to("values.csv")
    user.menu("File", "Export", "Fitted values as CSV…")
    assert len(path.read_text("utf-8-sig").splitlines()) == 21


def test_the_formula_tab_shows_its_deviation_and_warns_of_plain_powers(start):
    user = start("calibration")
    user.type(user.cards[0].order, "7")
    tab = user.drawer("Formula")

    def deviation():
        return float(tab.remark.text().split()[-1].rstrip("."))

    assert "def f(x):" in tab.code.toPlainText() and deviation() < 1e-12
    user.click("Plain powers")
    assert deviation() > 1e-3 and tab.remark.property("tone") == "warning"


def test_a_plot_that_is_drawn_after_a_colour_bar_has_its_labels_beside_it(application):
    def drawn(*pictures):
        """The last of the pictures, after one scene has drawn them all."""
        scene, image = PlotScene(), QImage(300, 200, QImage.Format.Format_RGB32)
        for picture in pictures:
            image.fill("white")
            with QPainter(image) as painter:
                draw(
                    Canvas(painter, LIGHT), QRectF(image.rect()), picture, PlotStyle(), scene, None
                )
        return image

    scale = Scale("", low=0, high=1)
    plot = Plot(scale, scale, layers=(), widest=1)
    bar = ColourBar(scale)
    heatmap = replace(plot, layers=(Image(Shades(np.eye(2), bar), x=(0, 1), y=(0, 1)),))
    assert drawn(heatmap, bar, plot) == drawn(plot)

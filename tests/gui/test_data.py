import numpy as np
import openpyxl
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.gui.user import cells, pixels

LINE = "x,y\n3,7\n0,1\n2,5\n1,3\n4,9\n5,11\n"


def weights(user):
    return [float(row[1]) for row in cells(user.drawer("Weights").view)]


def test_a_dropped_file_is_fitted_with_automatic_orders(user, table):
    user.open(table(LINE))
    assert (user.orders[0], user.best, weights(user)) == (1, 0, [1, 2])
    assert user.window.windowTitle().startswith("table.csv")


def test_a_table_pasted_into_the_formula_box_is_opened(user):
    QApplication.clipboard().setText(LINE.replace(",", "\t"))
    user.find("formula").setFocus()
    user.press("Ctrl+V")
    assert weights(user) == [1, 2]


def test_a_file_that_is_no_table_is_a_message_and_changes_nothing(user, table):
    before = user.scores
    user.open(table("just words\nand more\n"))
    assert "table.csv" in user.message
    assert user.scores == before


def test_another_sheet_can_be_chosen(user, tmp_path):
    book = openpyxl.Workbook()
    for plots, slope in ((book.active, 2), (book.create_sheet("second"), 5)):
        for row in [("x", "y"), *((x, 1 + slope * x) for x in range(6))]:
            plots.append(row)
    book.save(tmp_path / "book.xlsx")
    user.open(tmp_path / "book.xlsx")
    user.drawer("Data")
    user.choose("Sheet", "second")
    assert weights(user) == [1, 5]


def test_samples_are_excluded_by_click_or_box_and_stay_so_through_a_reload(user, table):
    path = table(LINE + "6,30\n")
    user.open(path)
    user.click_at(user.view(0, 1), 6, 30)
    assert weights(user) == [1, 2]
    path.write_text("x,y\n-1,-1\n" + LINE[4:] + "6,30\n")
    user.press("F5")
    assert (user.texts("terms")[0], weights(user)) == ("7 samples", [1, 2])
    plot = user.view(0, 1)
    corners = user.spot(plot, -0.5, -2), user.spot(plot, 1.5, 5)
    user.drag(plot, *corners, Qt.KeyboardModifier.ShiftModifier)
    user.click("Restore 3 samples")
    assert user.texts("terms")[0] == "8 samples"


def test_extrapolation_is_shaded_and_noted_and_bands_need_valid_intervals(start):
    user = start("calibration")
    user.type("value at", "2035")
    assert "Extrapolation" in user.cards[0].warnings.text()
    plot = user.view(0, 1)
    top = plot.frame.y.high - 0.3
    assert user.colour_at(plot, 2031.5, top).sum() < user.colour_at(plot, 2011.5, top).sum() - 20
    user.type("value at", "")
    banded = pixels(user.view(0, 1))
    user.click("Bands")
    assert pixels(user.view(0, 1)).sum() > banded.sum()
    user.click("Bands")
    user.type(user.cards[0].order, "40")
    assert "No band: the weights are not unique" in user.cards[0].warnings.text()


def test_markup_in_a_columns_name_is_shown_as_text(user, table):
    user.open(table("<b>x</b>,<img src=a>\n0,1\n1,3\n2,5\n"))
    user.hover(user.view(0, 1), user.spot(user.view(0, 1), 1, 3))
    assert "&lt;b&gt;x&lt;/b&gt;" in user.texts("readout")[0]


def test_a_long_table_is_drawn_as_a_density_and_saved_by_reference(user, tmp_path, save_to):
    x, angle = np.random.default_rng(0).random((2, 120_000))
    np.save(tmp_path / "long.npy", np.column_stack([x, np.cos(np.pi * angle)]))
    user.open(tmp_path / "long.npy")
    edge, middle = (user.colour_at(user.view(0, 1), 0.5, y).sum() for y in (0.98, 0.4))
    assert edge < middle < 700
    assert user.drawer("Data").view.model().rowCount() == 120_000
    path = save_to("long.json")
    user.press("Ctrl+S")
    assert '"path": "long.npy"' in path.read_text() and path.stat().st_size < 5000

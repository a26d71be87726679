"""Jobs that are taken to their end in the window: checked, read off, and filed."""

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from tests.documents import equation_in, pdf_pages, pdf_text, recalculated
from tests.gui.user import LEFT, cells, pixels, share_coloured

CTRL = Qt.KeyboardModifier.ControlModifier
FIRST_TWO = {"layout": {"kind": "columns", "inputs": [0], "output": 1}}
# A line up to x = 12, and a plateau after it.
KNEE = "x,y\n" + "".join(f"{x},{3 * min(x, 12) + 0.01 * (-1) ** x}\n" for x in range(21))


def rig(offset=0, order=("sensor", "t", "a", "b")):
    """Two sensors with two channels each, as a file's text."""
    rows = [
        {"sensor": name, "t": t, "a": offset + start + 2 * t, "b": offset + start - t}
        for t in range(8)
        for name, start in (("left", 10), ("right", 30))
    ]
    return "\n".join([",".join(order), *(",".join(str(row[k]) for k in order) for row in rows)])


def copied():
    return [line.split("\t") for line in QGuiApplication.clipboard().text().splitlines()]


def value_at(user, x):
    """The selected card's value, as the Values tab shows it."""
    user.type("value at", f"{x}; {x}")
    return pytest.approx(float(cells(user.drawer("Values").view)[0][1]), abs=0.05)


def test_thermistor_readings_become_a_formula_and_a_report_in_five_actions(user, table, save_to):
    celsius = np.arange(-40, 126, 5)
    ohms = 10_000 * np.exp(3950 * (1 / (celsius + 273.15) - 1 / 298.15))
    rows = "".join(f"{t},{r:.1f}\n" for t, r in zip(celsius, ohms, strict=True))
    path = save_to("calibration.pdf")

    user.open(table("T (°C),R (Ω)\n" + rows, "ntc.csv"))
    user.drawer("Data")
    user.click("Swap input and output")
    user.menu("Edit", "Copy as", "Excel")
    user.menu("File", "Export", "Report as PDF…")

    assert QGuiApplication.clipboard().text().startswith("=")
    text = pdf_text(path)
    assert pdf_pages(path) <= 2
    assert "T (°C) against R (Ω)" in text and "ntc.csv: 34 rows" in text
    assert equation_in(text)(np.array([10_000.0])) == pytest.approx(25, abs=0.05)
    assert equation_in(text)(ohms) == pytest.approx(celsius, abs=0.05)


def test_a_year_of_carbon_dioxide_is_forecast(user, reference_data):
    path = reference_data / "co2_mm_mlo.txt"
    years, ppm = np.loadtxt(path, usecols=(2, 3))[-12:].T
    user.open(path)
    opener = user.window.opener
    opener.use_layout(opener.source.layout.but(inputs=(2,), output=3, sigma=None))
    user.click("Open")
    user.type("hold out last", "12")
    user.type("value at", f"{years[0]} to {years[-1] + 0.001} step 1/12")
    user.click("Copy")

    headings, *rows = copied()
    forecast = np.array([row[:6] for row in rows], float)
    assert headings[4:] == ["new sample low", "new sample high", "note"]
    assert forecast[:, 0] == pytest.approx(years, abs=1e-3)
    assert np.sqrt(np.mean((forecast[:, 1] - ppm) ** 2)) < 1
    assert np.sum((forecast[:, 4] < ppm) & (ppm < forecast[:, 5])) >= 10
    assert {row[-1] for row in rows} == {"extrapolated"}


def test_a_forecast_is_drawn_as_far_as_it_is_asked_for(start_on):
    user = start_on(
        "poly:1",
        source=FIRST_TWO,
        columns={"t": range(10), "v": [t + t % 2 / 9 for t in range(10)]},
    )
    user.type("value at", "10 to 20")
    assert len(cells(user.drawer("Values").view)) == 11
    view = user.view(0, 1)
    assert view.frame.area.contains(user.spot(view, 20, 20))
    assert np.ptp(user.colour_at(view, 18, 18.1)) > 40


def test_a_map_is_regridded_and_copied_with_the_systems_decimal_mark(start_on):
    user = start_on("poly:2", formula="x y + 0.25")
    user.type("value at", "0 to 1 step 0.5, 0 to 2 step 2")
    QLocale.setDefault(QLocale("de_DE"))
    try:
        user.click("Copy")
    finally:
        QLocale.setDefault(QLocale.system())
    *_, last = rows = copied()
    assert (len(rows), rows[3][0], last[-1]) == (7, "0,5", "extrapolated")
    assert float(last[2].replace(",", ".")) == pytest.approx(2.25)


def test_every_solution_is_listed(start_on):
    user = start_on("fourier:8", formula="cos(8pi x)")
    user.type("value at", "y = 0")
    found = [float(row[0]) for row in cells(user.drawer("Values").view)]
    assert found == pytest.approx((np.arange(8) + 0.5) / 8)


def test_the_residuals_tab_tells_a_wrong_model_from_a_right_one(start_on):
    x = np.repeat(np.arange(8.0), 4)
    y = x**2 + np.random.default_rng(1).normal(size=32)
    user = start_on("poly:1", "poly:2", source=FIRST_TWO, columns={"x": x, "y": y})
    tab = user.drawer("Residuals")
    assert "no clear lack of fit: F(5, 24)" in user.texts("verdict")[0]
    assert [share_coloured(pixels(view)) > 0.001 for view in tab.plots.views.values()] == [True] * 3
    user.choose("card", tab.card.itemText(0))
    assert "it lacks something: F(6, 24)" in user.texts("verdict")[0]


def test_a_drag_limits_the_fit_and_is_undone_and_saved(user, start, table, save_to):
    user.open(table(KNEE))
    view = user.view(0, 1)
    user.drag(view, user.spot(view, 11.5, 5), user.spot(view, 1.5, 20), keys=CTRL)
    ends = [float(end) for end in user.find("fitted range").text().split(" to ")]
    assert ends == pytest.approx([1.5, 11.5], abs=0.15)
    assert view.frame.area.contains(user.spot(view, 20, 36))
    assert value_at(user, 15) == 45

    path = save_to("knee.basis.json")
    user.menu("File", "Save")
    user.menu("Edit", "Undo limit the range")
    assert user.find("fitted range").text() == ""
    user.window.close()

    again = start(file=path)
    assert value_at(again, 15) == 45
    again.click("Fit the whole range")
    assert value_at(again, 15) == 36


def open_rig(user, table):
    user.open(table(rig(), "monday.csv"))
    user.click("Open")
    user.choose("group", "right")


def choose_output(user, name):
    box = user.find("output column")
    (item,) = box.findItems(name, Qt.MatchFlag.MatchExactly)
    QTest.mouseClick(box.viewport(), LEFT, pos=box.visualItemRect(item).center())
    user.settle()


def test_groups_are_pooled_with_a_word_and_outputs_switch_in_a_click(user, table):
    open_rig(user, table)
    choose_output(user, "a")
    assert value_at(user, 2) == 34
    choose_output(user, "b")
    assert value_at(user, 2) == 28
    user.choose("group", "all together")
    assert value_at(user, 3.5) == 16.5
    assert "2 groups of sensor pooled" in " ".join(
        label.text() for label in user.window.findChildren(QLabel)
    )


def test_a_group_is_saved_without_the_other_rows(user, start, table, save_to, tmp_path):
    open_rig(user, table)
    choose_output(user, "a")
    path = save_to("rig.basis.json")
    user.menu("File", "Save")
    user.window.close()
    assert '"left"' not in path.read_text("utf-8")
    again = start(file=path)
    again.choose("group", "left")
    assert value_at(again, 2) == 14
    again.menu("Edit", "Undo choose the group")
    again.window.close()
    (tmp_path / "monday.csv").unlink()
    assert value_at(start(file=path), 2) == 34


def test_a_file_with_the_same_columns_keeps_the_choices_and_the_cards(user, table):
    open_rig(user, table)
    choose_output(user, "b")
    user.type("fitted range", "0 to 6")
    user.type(user.cards[0].order, "3")
    orders = user.orders
    user.open(table(rig(offset=100, order=("b", "t", "a", "sensor")), "tuesday.csv"))
    assert (user.orders, user.find("fitted range").text()) == (orders, "0 to 6")
    assert value_at(user, 2) == 128
    assert user.window.windowTitle().startswith("tuesday.csv")

    user.open(table(KNEE))
    assert user.find("fitted range").text() == ""
    assert user.orders != orders


def test_the_workbook_is_of_the_selected_card(start_on, save_to):
    user = start_on(
        "poly:0", "poly:1", source=FIRST_TWO, columns={"t": range(6), "v": [1, 3, 5, 7, 9, 11]}
    )
    path = save_to("fit.xlsx")
    user.menu("File", "Export", "Excel workbook…")
    assert float(recalculated(path, "Data")[-1][2]) == pytest.approx(11)
    user.choose("card", user.drawer("Residuals").card.itemText(0))
    user.menu("File", "Export", "Excel workbook…")
    assert openpyxl.load_workbook(path, data_only=True)["Data"]["C7"].value == pytest.approx(6)


def test_a_file_without_the_chosen_group_is_read_as_the_first_was(user, table):
    def log(names):
        rows = [f"0{day}/03/2024,{day + 10 * k},{name}" for day in range(1, 9) for k, name in names]
        return "\n".join(["day,level,tank", *rows])

    user.open(table(log([(0, "A"), (1, "B")]), "first.csv"))
    user.click("Open")
    user.choose("group", "A")
    user.open(table(log([(2, "C"), (2, "D")]), "second.csv"))
    assert user.find("group").currentText() == "all together"
    assert value_at(user, "2024-03-05") == 25


def test_a_report_that_was_asked_for_is_written_before_the_window_closes(user, save_to):
    path = save_to("last.pdf")
    user.window.menus.exports.export.actions()[1].trigger()
    user.window.close()
    assert "Approximation of sin" in pdf_text(path)

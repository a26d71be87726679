"""Questions about a file, its lines in the Data tab, and studies whose file has gone."""

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from tests.gui.user import LEFT, cells, pixels

CHANNELS = "t,a,b,sd\n0,1,5,1\n1,3,4,1\n2,50,3,2\n3,7,2,1\n4,9,1,1\n"
LOG = "Run 7\n\nt;v\n0;1,5\n1;n/a\n2;5,5\n3;7,5\n4;-9999\nTotal;14,5\n"
HEADER, FIRST = 1, 2


def weights(user):
    user.type(user.cards[0].order, "1")
    return [pytest.approx(float(row[1]), abs=1e-9) for row in cells(user.drawer("Weights").view)]


def click_line(user, line, column):
    view = user.drawer("Data").view
    index = view.model().index(line - 1, column)
    view.scrollTo(index)
    QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(index).center())
    user.settle()


def parts(user):
    return [row[3] for row in cells(user.drawer("Data").view)]


def target(user):
    labels = user.window.page_area.strip.target.findChildren(type(user.window.banner.message))
    return " ".join(label.text() for label in labels if label.isVisible())


def test_a_question_replaces_the_earlier_work_and_enter_takes_the_likelier_answer(user, table):
    user.open(table(CHANNELS))
    assert user.window.windowTitle().startswith("table.csv")
    assert (user.scores, user.window.plot_grid.isVisible()) == ([], False)
    assert user.find("a against t").isChecked()
    user.press("Return")
    assert (user.view(0, 1).frame.x.label, user.view(0, 1).frame.y.label) == ("t", "a")
    assert user.window.drawer.current is None


def test_escape_goes_back_to_the_earlier_work(user, table):
    before = user.window.windowTitle(), user.scores
    user.open(table(CHANNELS))
    user.press("Esc")
    assert (user.window.windowTitle(), user.scores) == before


def test_questions_come_one_at_a_time_and_an_answer_shows_at_once(user, table):
    user.open(table("day,a,b\n01/02/2024,1,0\n01/03/2024,3,29\n01/05/2024,7,90\n"))
    user.choose("Date order", "month first")
    assert user.find("Month first (2024-01-02)").isChecked()
    user.click("Day first (2024-02-01)")
    user.click("Month first (2024-01-02)")
    assert user.find("Date order").currentText() == "month first"
    user.press("Return")
    user.click("b against day")
    assert (
        user.drawer("Data")
        .view.model()
        .headerData(6, user.drawer("Data").view.horizontalHeader().orientation())
        == "b · output"
    )
    user.click("Open")
    assert (user.view(1, 1).frame.x.kind, user.view(0, 1).frame.y.label) == ("date", "b")
    assert user.window.store.study.fitting.source.table.columns[0].tolist() == [45293, 45294, 45296]


def test_other_columns_than_those_offered_can_be_chosen_with_sigma(user, table):
    user.open(table("a,b,c,d\n5,0,0,1\n2,1,0,1\n9,2,3,2\n"))
    for control, name in (("Output", "c"), ("Input", "b"), ("σ", "d")):
        user.choose(control, name)
    user.press("Return")
    user.type(user.cards[0].order, "0")
    assert float(cells(user.drawer("Weights").view)[0][1]) == pytest.approx(1 / 3)


def test_the_lines_are_marked_and_what_is_left_out_is_counted_on_the_target(user, table):
    user.open(table(LOG))
    assert all(
        words in target(user) for words in ("1 excluded", "2 lines skipped", "Skipped 1 sample")
    )
    assert parts(user) == ["skipped", "", "header", "", "no number", "", "", "excluded", "skipped"]
    view = user.drawer("Data").view
    assert [row[4:] for row in cells(view)[2:5]] == [["t", "v"], ["0", "1,5"], ["1", "n/a"]]
    header, data = (view.visualRect(view.model().index(row, 3)).topRight() for row in (2, 3))
    shown = pixels(view.viewport())
    assert np.ptp(shown[header.y() + 2, header.x()]) > np.ptp(shown[data.y() + 2, data.x()]) + 10
    assert weights(user) == [1.5, 2]
    user.click("Restore 1 sample")
    assert user.texts("terms")[0] == "4 samples"


def test_a_click_sets_the_header_or_the_first_row_and_can_be_undone(user, table):
    user.open(table("p,q\nr,w\n0,9\n1,3\n2,5\n3,7\n"))
    click_line(user, 1, HEADER)
    assert user.view(0, 1).frame.x.label == "p"
    click_line(user, 4, FIRST)
    assert parts(user) == ["header", "skipped", "skipped", "", "", ""]
    assert weights(user) == [1, 2]
    user.menu("Edit", next(title for title in user.offered("Edit") if title.startswith("Undo")))
    user.press("Ctrl+Z")
    assert user.texts("terms")[0] == "4 samples"


def test_the_description_is_typed_and_a_refused_change_is_put_back(user, table):
    user.open(table("t,v\n0.0,1\n1.0,-1\n2.0,5\n3.0,7\n4.0,0\n"))
    user.drawer("Data")
    user.type("Missing", "-1")
    user.type("Lines", "2:5")
    user.choose("Separator", "semicolon")
    assert "only text" in user.message
    assert user.find("Separator").currentText() == "comma"
    assert weights(user) == [1, 2]


def test_input_and_output_swap_in_one_click_and_the_row_number_can_be_the_input(user, table):
    user.open(table("a,b\n0,1\n1,3\n2,5\n4,9\n"))
    user.drawer("Data")
    user.click("Swap input and output")
    assert weights(user) == [-0.5, 0.5]
    user.drawer("Data")
    user.choose("Input", "row number")
    assert weights(user) == [-1.5, 1.3]


def test_exclusions_and_all_pasted_columns_outlast_another_output_and_a_restart(start):
    user = start()
    QApplication.clipboard().setText(CHANNELS)
    user.menu("Edit", next(title for title in user.offered("Edit") if title.startswith("Paste")))
    user.press("Return")
    user.click_at(user.view(0, 1), 2, 50)
    user.drawer("Data")
    user.choose("Output", "b")
    assert (user.texts("terms")[0], weights(user)) == ("5 samples", [5, -1])
    user.window.close()

    user = start()
    assert cells(user.drawer("Data").view)[0][4:] == ["t", "a", "b", "sd"]
    user.choose("Output", "a")
    assert weights(user) == [1, 2]


@pytest.fixture
def long_study(user, table, save_to):
    data = table("t,v\n" + "".join(f"{t},{1 + 2 * t}\n" for t in range(100_001)))
    user.open(data)
    user.type(user.cards[0].order, "2")
    study = save_to("long.basis.json")
    user.press("Ctrl+S")
    return study, data


def test_a_study_whose_file_has_changed_opens_and_offers_the_file(user, long_study):
    study, data = long_study
    data.write_text(data.read_text() + "100001,200003\n")
    user.open(study)
    assert ("has changed" in user.message, user.orders[0]) == (True, 2)
    user.click("Use the changed file")
    assert (user.texts("terms")[0], user.orders[0], user.message) == ("100,002 samples", 2, "")


def test_a_study_whose_file_has_moved_asks_where_it_is(user, start, long_study, monkeypatch):
    user.window.close()
    moved = long_study[1].rename(long_study[1].with_name("moved.csv"))
    user = start()
    assert "no longer at" in user.message
    user.drawer("Data")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(moved), ""))
    user.click("Find the file…")
    assert (user.texts("terms")[0], user.orders[0]) == ("100,001 samples", 2)

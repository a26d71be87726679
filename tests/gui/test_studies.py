import sys
import threading

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from basisgui.core.linalg import leverage
from basisgui.core.progress import steps
from basisgui.core.study import evaluator
from basisgui.core.study.file import load_study
from basisgui.gui import app


def open_only_recent(user):
    (title,) = user.offered("File", "Open recent")
    user.menu("File", "Open recent", title)


def test_every_edit_can_be_undone_and_redone(user, table):
    edits = [
        lambda: user.type("formula", "x^2 y"),
        lambda: user.type("noise", "0.5"),
        lambda: user.click("Add a card"),
        lambda: user.menu("Examples", "Line"),
        lambda: user.open(table("0,1\n1,3\n2,4\n3,9\n")),
    ]
    screens = [(user.find("formula").text(), user.scores)]
    for edit in edits:
        edit()
        screens.append((user.find("formula").text(), user.scores))
    user.find("formula").setFocus()
    for keys, expected in (("Ctrl+Z", screens[-2::-1]), ("Ctrl+Shift+Z", screens[1:])):
        for screen in expected:
            user.press(keys)
            assert (user.find("formula").text(), user.scores) == screen


def test_the_title_has_the_files_name_and_a_mark_for_changes(user, save_to):
    assert not user.window.isWindowModified()
    user.type("noise", "1")
    assert user.window.isWindowModified()
    path = save_to("mine")
    user.press("Ctrl+S")
    user.press("Ctrl+2")
    assert user.window.windowTitle().startswith("mine.basis.json")
    assert not user.window.isWindowModified()
    assert load_study(path.with_suffix(".basis.json")).fitting.source.noise == 1


def test_saving_after_undoing_an_open_does_not_overwrite_the_opened_file(user, save_to):
    first = save_to("first.json")
    user.press("Ctrl+S")
    user.menu("Examples", "Line")
    user.menu("File", "Open recent", str(first))
    user.press("Ctrl+Z")
    second = save_to("second.json")
    user.press("Ctrl+S")
    assert [len(load_study(path).fitting.cards) for path in (first, second)] == [3, 1]


def test_a_study_that_cannot_be_opened_or_saved_harms_nothing(user, table, save_to):
    user.type("noise", "1")
    scores = user.scores
    user.open(table('{"format": "basisgui study", "version": 99}', "future.json"))
    assert "newer basisgui" in user.message
    save_to("missing/folder.json")
    user.press("Ctrl+S")
    assert "Cannot save" in user.message
    assert (user.scores, user.window.isWindowModified()) == (scores, True)


def test_it_reopens_where_it_was_left_with_its_layout(start):
    user = start("quartic")
    user.type("noise", "5")
    user.drawer("Scores")
    user.press("Ctrl+2")
    scores = user.scores
    user.window.close()
    again = start()
    assert (again.scores, again.window.drawer.current) == (scores, "Scores")
    assert again.window.page_area.pages.tabs.currentIndex() == 1
    assert again.window.isWindowModified()


def test_work_is_kept_without_ever_closing(start, tmp_path):
    user = start()
    user.type("formula", "x^7")
    path = tmp_path / "memory/autosave.basis.json"
    user.wait_until(lambda: path.exists() and "x^7" in path.read_text("utf-8"))
    again = start("line")
    again.press("Ctrl+Z")
    assert again.find("formula").text() == "x^7"


def test_an_unreadable_autosave_is_set_aside(start, tmp_path):
    (tmp_path / "memory").mkdir()
    (tmp_path / "memory/autosave.basis.json").write_bytes(b"\xff{")
    (tmp_path / "memory/settings.ini").write_text("[General]\ngeometry=no\ndrawer=a,b\nrecent=,\n")
    user = start()
    assert user.scores[0] == "0.114360"
    assert "could not be restored" in user.message
    user.type("noise", "1")
    user.window.close()
    (copy,) = tmp_path.glob("memory/Last work (unsaved *")
    assert copy.read_bytes() == b"\xff{"


@pytest.fixture
def endless(monkeypatch):
    """Makes fits run until they are cancelled."""

    def never_finish(*_):
        for _ in steps(range(10**12)):
            pass

    return lambda: monkeypatch.setattr(evaluator, "fit_one", never_finish)


def test_long_work_shows_progress_takes_stale_numbers_down_and_can_be_cancelled(
    user, endless, monkeypatch
):
    endless()
    user.cards[0].order.stepUp()
    user.wait_until(user.window.status.bar.isVisible)
    assert user.scores == ["…"] * 3
    user.click("Cancel")
    assert not user.window.status.bar.isVisible()
    monkeypatch.undo()
    user.click("Resume")
    assert (user.texts("terms")[1], user.message) == ("21 terms", "")


@pytest.mark.parametrize("cancel", [False, True])
def test_a_fit_stuck_in_a_library_does_not_hold_up_the_next_edit(start, monkeypatch, cancel):
    user = start("quartic")
    user.press("Ctrl+2")
    gate, stuck, leave_one_out = threading.Event(), threading.Event(), leverage.leave_one_out

    def stick_once(*arguments):
        if not stuck.is_set():
            stuck.set()
            gate.wait()
        return leave_one_out(*arguments)

    # It is called from a cached property, whose lock the next fit must not need.
    monkeypatch.setattr(leverage, "leave_one_out", stick_once)
    try:
        user.find("points").stepUp()
        user.wait_until(lambda: stuck.is_set() and user.window.status.bar.isVisible())
        if cancel:
            user.click("Cancel")
        user.type("points", "30")
        assert user.texts("terms")[0] == "30 samples"
    finally:
        gate.set()


def test_closing_during_work_stops_it_and_keeps_the_edit(start, endless, monkeypatch):
    user = start()
    endless()
    user.cards[0].order.stepUp()
    user.window.close()
    monkeypatch.undo()
    assert start().orders == [5, 4, 4]


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_exception_is_a_message_and_the_work_goes_on(user, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    app.report_errors_in(user.window)
    with monkeypatch.context() as broken:
        broken.setattr(evaluator, "fit_one", lambda *_: 1 / 0)
        user.type(user.cards[0].order, "6")
    assert "ZeroDivisionError" in user.message
    assert user.scores == ["…"] * 3
    user.type(user.cards[0].order, "5")
    assert user.texts("terms")[1] == "21 terms"


def test_help_lists_syntax_and_shortcuts(user):
    user.press("F1")
    text = user.find("help").toPlainText()
    assert all(part in text for part in ("where(x < 0, 0, x)", "cbrt", "Ctrl+B", "Reset views"))
    assert QApplication.activeModalWidget() is None


def test_undo_works_while_a_number_box_has_the_focus(user):
    for name in ("order", "noise"):
        before = user.scores
        user.type(name, "7")
        user.press("Ctrl+Z")
        assert user.scores == before


def test_unsaved_work_that_was_replaced_is_under_open_recent_after_a_restart(start):
    user = start()
    user.type("formula", "x^7")
    user.menu("Examples", "Line")
    user.window.close()
    again = start()
    open_only_recent(again)
    assert again.find("formula").text() == "x^7"


def test_deleting_a_stray_key_brings_the_table_back(start):
    user = start("calibration")
    scores, box = user.scores, user.find("formula")
    QTest.keyClicks(box, "2")
    user.settle()
    assert user.scores != scores
    user.press("Backspace")
    assert user.scores == scores


def test_a_second_window_does_not_overwrite_the_first_ones_work(start):
    first, second = start(), start()
    for user, formula in ((first, "x^7"), (second, "x^8")):
        user.activate()
        user.type("formula", formula)
        user.window.close()
    again = start()
    assert again.find("formula").text() == "x^7"
    open_only_recent(again)
    assert again.find("formula").text() == "x^8"


def test_a_pasted_table_that_is_typed_over_is_kept(user, start):
    QApplication.clipboard().setText("1 2\n2 4\n3 7\n")
    user.menu("Edit", "Paste a table")
    user.type("formula", "x")
    user.window.close()
    again = start()
    open_only_recent(again)
    assert again.texts("terms")[0] == "3 samples"


def test_redo_comes_back_to_what_was_being_looked_at(user):
    user.type("noise", "1")
    user.press("Ctrl+2")
    user.press("Ctrl+Z")
    user.press("Ctrl+Y")
    assert user.window.page_area.pages.tabs.currentIndex() == 1


def test_an_export_is_finished_before_closing_but_dropped_by_cancel(
    start, endless, save_to, monkeypatch
):
    user, dropped = start(), save_to("dropped.csv")
    endless()
    user.cards[0].order.stepUp()
    user.window.exporter.save_table("scores")
    user.wait_until(user.window.status.bar.isVisible)
    user.click("Cancel")
    monkeypatch.undo()
    user.click("Resume")
    finished = save_to("finished.csv")
    user.window.exporter.save_table("values")
    user.window.close()
    assert not dropped.exists()
    assert len(finished.read_text("utf-8-sig").splitlines()) == 10_001

"""What Windows, macOS and Linux desktops expect of the window."""

import configparser
import sys
import tomllib
from pathlib import Path

import pytest
from PySide6.QtCore import QLocale, QStandardPaths, Qt
from PySide6.QtGui import (
    QFileOpenEvent,
    QGuiApplication,
    QKeySequence,
    QStyleHints,
)
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QMenu, QTextBrowser

from tests.gui.user import drag_and_drop

ROOT = Path(__file__).parents[2]
LINE = "x,y\n" + "".join(f"{x},{2 * x + 0.5}\n" for x in range(9))


@pytest.fixture
def german():
    QLocale.setDefault(QLocale("de_DE"))
    yield
    QLocale.setDefault(QLocale.system())


@pytest.fixture
def on_a_mac(start, monkeypatch):
    start().window.close()
    # Every library has loaded by now, so that only the window sees this.
    monkeypatch.setattr(sys, "platform", "darwin")
    return start


def test_a_file_from_the_finder_is_opened(user, table):
    QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(str(table(LINE, "mac.csv"))))
    user.settle()
    assert user.window.windowTitle().startswith("mac.csv")


def test_a_drop_is_accepted_as_a_copy_so_that_its_source_keeps_the_file(user, table):
    for event in drag_and_drop(table(LINE), Qt.DropAction.MoveAction | Qt.DropAction.CopyAction):
        event.setDropAction(Qt.DropAction.MoveAction)
        QApplication.sendEvent(user.window, event)
        assert (event.isAccepted(), event.dropAction()) == (True, Qt.DropAction.CopyAction)
    user.settle()


def test_dialogs_start_in_the_last_folder_or_else_in_documents(user, monkeypatch, tmp_path):
    documents, stick = tmp_path / "Documents", tmp_path / "stick"
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda _: str(documents))
    shown = []
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *a: shown.append(a[2]) or ("", ""))

    def folder():
        user.press("Ctrl+O")
        return Path(shown[-1])

    assert folder() == Path.home()
    documents.mkdir()
    assert folder() == documents
    stick.mkdir()
    (stick / "a.csv").write_text(LINE, "utf-8")
    user.open(stick / "a.csv")
    assert folder() == stick
    stick.rename(tmp_path / "unplugged")
    assert folder() == documents


def test_the_desktop_file_names_this_program(application):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    desktop = configparser.ConfigParser(interpolation=None)
    assert desktop.read(ROOT / f"resources/{application.desktopFileName()}.desktop")
    assert desktop["Desktop Entry"]["Exec"].split()[0] in project["gui-scripts"]


def test_the_system_is_told_the_chosen_theme_and_again_at_the_next_start(start, monkeypatch):
    told = []
    monkeypatch.setattr(QStyleHints, "setColorScheme", lambda _, scheme: told.append(scheme.name))
    user = start()
    for theme in ("Light", "System", "Dark"):
        user.menu("View", "Theme", theme)
    user.window.close()
    start()
    assert told == ["Unknown", "Light", "Unknown", "Dark", "Dark"]


def test_excel_means_the_users_own_decimal_mark(german, start_on):
    user = start_on("poly:0", formula="0.114")
    user.menu("Edit", "Copy as", "Excel")
    assert QGuiApplication.clipboard().text() == "=0,114"
    user.menu("Edit", "Copy as", "Excel, decimal point")
    assert QGuiApplication.clipboard().text() == "=0.114"
    tab = user.drawer("Formula")
    user.choose("language", "Excel")
    assert tab.code.toPlainText() == "=0,114\n"


def test_a_formula_with_english_functions_points_to_the_workbook(german, start_on):
    user = start_on("fourier:2", formula="cos(pi x)")
    said = []
    user.window.exporter.done.connect(said.append)
    user.menu("Edit", "Copy as", "Excel")
    assert "COS" in said[-1] and "workbook" in said[-1]
    QLocale.setDefault(QLocale("en_GB"))
    user.menu("Edit", "Copy as", "Excel")
    assert "workbook" not in said[-1]


def test_no_menu_starts_empty_since_a_mac_would_hide_it(user):
    assert all(QMenu.menuInAction(entry).actions() for entry in user.window.menuBar().actions())


def test_a_mac_keeps_its_own_keys_and_is_told_of_command(on_a_mac, table):
    user = on_a_mac(file=table(LINE))
    view = next(menu for menu in user.window.findChildren(QMenu) if menu.title() == "&View")
    keys = {action.shortcut().toString() for action in view.actions()}
    assert {"Ctrl+Alt+1", QKeySequence("Ctrl+Meta+F").toString()} <= keys
    assert not {"Alt+1", "F11"} & keys
    hints = [label.text() + label.toolTip() for label in user.window.findChildren(QLabel)]
    assert not any("Ctrl+" in hint for hint in hints)
    user.press("F1")
    assert "⌘-drag" in user.window.findChild(QTextBrowser).toPlainText()

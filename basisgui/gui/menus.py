"""The menus and their shortcuts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from basisgui.core.study.examples import example_groups, example_note, example_title
from basisgui.gui.appearance import Appearance
from basisgui.gui.documents.figure import FORMATS
from basisgui.gui.drawer.drawer import Drawer
from basisgui.gui.help import show_help
from basisgui.gui.pages.catalogue import PAGES
from basisgui.gui.panels.axis_menu import add_drawing_actions
from basisgui.gui.panels.sample_editor import SampleEditor
from basisgui.gui.plots.grid import PlotGrid
from basisgui.gui.plots.layout import Place
from basisgui.gui.presenter import Presenter
from basisgui.gui.session.exporting import Exporter
from basisgui.gui.session.opening import Opener
from basisgui.gui.session.recent import RecentFiles
from basisgui.gui.session.saving import Saver
from basisgui.gui.store import Store
from basisgui.gui.widgets.builders import set_tip
from basisgui.gui.widgets.keys import tab_key
from basisgui.gui.widgets.languages import language_titles

_Key = QKeySequence.StandardKey


class Commands(NamedTuple):
    """What the window does itself."""

    choose_file: Callable[[], None]
    reload: Callable[[], None]
    paste: Callable[[], None]
    focus_formula: Callable[[], None]
    add_card: Callable[[], None]
    find_best: Callable[[], None]
    reset_views: Callable[[], None]


@dataclass(eq=False, kw_only=True)
class Menus:
    """Builds the menu bar, and the menus that buttons and plots open."""

    window: QMainWindow
    store: Store
    presenter: Presenter
    opener: Opener
    saver: Saver
    exporter: Exporter
    recent: RecentFiles
    plot_grid: PlotGrid
    sample_editor: SampleEditor
    drawer: Drawer
    appearance: Appearance
    commands: Commands

    def __post_init__(self) -> None:
        window = self.window
        self.examples = _filled_when_shown("E&xamples", window, self._fill_examples)
        self.copy_as = _filled_when_shown("Copy &as", window, self._fill_copy_as)
        self.export = QMenu("&Export", window)
        of_one_fit = [
            _add(self.export, "Report as PDF…", self.exporter.save_report),
            _add(self.export, "Excel workbook…", self.exporter.save_workbook),
        ]
        self.export.aboutToShow.connect(partial(self._offer_for_fits, of_one_fit))
        self.export.addSeparator()
        copy_figure = self._add_figure_actions(self.export, noun="Figure", place=None)
        copy_figure.setShortcut("Ctrl+Shift+C")
        self.export.addSeparator()
        tables = {"scores": "Scores", "weights": "Weights", "values": "Fitted values"}
        for which, title in tables.items():
            _add(self.export, f"{title} as CSV…", partial(self.exporter.save_table, which))
        curves = _add(
            self.export, "Learning curves as CSV…", partial(self.exporter.save_table, "curves")
        )
        self.export.aboutToShow.connect(
            lambda: curves.setVisible(self.store.study.experiment is not self.store.study.fitting)
        )
        self.plot = QMenu(window)
        bar = window.menuBar()
        self._fill_file(bar.addMenu("&File"))
        self._fill_edit(bar.addMenu("&Edit"))
        self._fill_view(bar.addMenu("&View"))
        bar.addMenu(self.examples)
        _add(bar.addMenu("&Help"), "&Formulas and shortcuts", partial(show_help, window), "F1")

    def show_for_plot(self, place: Place, point: QPoint) -> None:
        """Open the context menu of one plot."""
        menu = self.plot
        menu.clear()
        view = self.plot_grid.views[place]
        self.sample_editor.add_actions(menu, view, pixel=view.mapFromGlobal(point).toPointF())
        title = "Show all plots" if self.plot_grid.enlarged else "Enlarge"
        _add(menu, title, partial(self.plot_grid.toggle_enlarged, place))
        _add(menu, "Reset views", self.commands.reset_views)
        menu.addSeparator()
        add_drawing_actions(menu, self.plot_grid.views[place], self.plot_grid.view_state, at=point)
        menu.addSeparator()
        self._add_figure_actions(menu, noun="Plot", place=place)
        menu.popup(point)

    def _offer_for_fits(self, actions: list[QAction]) -> None:
        study = self.store.study
        for action in actions:
            action.setVisible(study.experiment is study.fitting)

    def _fill_file(self, menu: QMenu) -> None:
        window = self.window
        _add(menu, "&New empty plot", self.opener.open_empty_plot, _Key.New)
        _add(menu, "&Open…", self.commands.choose_file, _Key.Open)
        fill_recent = partial(self.recent.fill, open_file=self.opener.open_file)
        menu.addMenu(_filled_when_shown("Open &recent", window, fill_recent))
        _add(menu, "Re&load data", self.commands.reload, "F5")
        menu.addSeparator()
        _add(menu, "&Save", self.saver.save, _Key.Save)
        _add(menu, "Save &as…", self.saver.save_as, "Ctrl+Shift+S")
        menu.addMenu(self.export)
        menu.addSeparator()
        _add(menu, "&Quit", window.close, "Ctrl+Q")

    def _fill_edit(self, menu: QMenu) -> None:
        undo = self.store.history.createUndoAction(self.window, "&Undo")
        redo = self.store.history.createRedoAction(self.window, "&Redo")
        undo.setShortcut(_Key.Undo)
        redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        menu.addActions([undo, redo])
        menu.addSeparator()
        _add(menu, "Edit the &formula", self.commands.focus_formula, "Ctrl+L")
        _add(menu, "&Paste a table", self.commands.paste, _Key.Paste)
        menu.addMenu(self.copy_as)
        menu.addSeparator()
        _add(menu, "Add a &card", self.commands.add_card, "Ctrl+T")
        _add(menu, "Find &best", self.commands.find_best, "Ctrl+B")

    def _fill_view(self, menu: QMenu) -> None:
        for number, (page, kind) in enumerate(PAGES.items(), start=1):
            _add(menu, kind.title, partial(self.store.look, page=page), f"Ctrl+{number}")
        menu.addSeparator()
        for number, title in enumerate(self.drawer.buttons, start=1):
            _add(menu, f"{title} tab", partial(self.drawer.toggle, title), tab_key(number))
        menu.addSeparator()
        _add(menu, "&Reset views", self.commands.reset_views, "Ctrl+0")
        menu.addAction(self.appearance.presenting)
        themes = menu.addMenu("&Theme")
        group = QActionGroup(menu)
        for name in ("system", "light", "dark"):
            action = _add(themes, name.capitalize(), partial(self.appearance.choose, name))
            group.addAction(action)
            action.setCheckable(True)
            action.setChecked(name == self.appearance.choice)

    def _add_figure_actions(self, menu: QMenu, noun: str, place: Place | None) -> QAction:
        """Add the ways to export a plot, or the page for None. Return the action that copies."""
        exporter = self.exporter
        for suffix in FORMATS:
            file_type = suffix.removeprefix(".").upper()
            _add(menu, f"{noun} as {file_type}…", partial(exporter.save_figure, suffix, place))
        return _add(menu, f"{noun} to the clipboard", partial(exporter.copy_figure, place))

    def _fill_examples(self, menu: QMenu) -> None:
        menu.setToolTipsVisible(True)
        for title, names in example_groups().items():
            menu.addSection(title)
            for name in names:
                action = _add(menu, example_title(name), partial(self.opener.open_example, name))
                set_tip(action, example_note(name))

    def _fill_copy_as(self, menu: QMenu) -> None:
        """Offer the best card's formula in the menu itself, and the others' in submenus."""
        scene = self.presenter.scene
        if scene is None:
            return
        titles = [
            f"{i + 1}. {caption.heading}".replace("&", "&&")
            for i, caption in enumerate(scene.captions)
        ]
        best = next((i for i, caption in enumerate(scene.captions) if caption.best), 0)

        def offer(target: QMenu, position: int) -> None:
            for name, title in language_titles().items():
                if name in scene.report.languages:
                    _add(target, title, partial(self.exporter.copy_formula, name, position))

        menu.addAction(titles[best] + (" ★" if len(titles) > 1 else "")).setEnabled(False)
        offer(menu, best)
        menu.addSeparator()
        for position, title in enumerate(titles):
            if position != best:
                offer(menu.addMenu(title), position)


def _add(menu: QMenu, title: str, act: Callable[[], object], keys: str | _Key = "") -> QAction:
    action = menu.addAction(title)
    action.setShortcut(QKeySequence(keys))
    action.triggered.connect(lambda: act())
    return action


def _filled_when_shown(title: str, window: QMainWindow, fill: Callable[[QMenu], None]) -> QMenu:
    """Return a menu that is filled afresh each time it opens."""
    menu = QMenu(title, window)
    # macOS hides a menu that is empty.
    menu.addAction("…")

    def refill() -> None:
        for submenu in menu.findChildren(QMenu):
            submenu.deleteLater()
        menu.clear()
        fill(menu)

    menu.aboutToShow.connect(refill)
    return menu

"""The menus that take results away: Copy as, and Export."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from basisgui.gui.documents.figure import FORMATS
from basisgui.gui.menus.actions import add_action, filled_when_shown
from basisgui.gui.pages.scene import Scene
from basisgui.gui.plots.layout import Place
from basisgui.gui.presenter import Presenter
from basisgui.gui.session.exporting import Exporter
from basisgui.gui.widgets.builders import without_mnemonic
from basisgui.gui.widgets.languages import language_titles

_TABLES = {"scores": "Scores", "weights": "Weights", "values": "Fitted values"}


class ExportMenus:
    """What concerns one model is of the selected card, whose name heads each menu."""

    def __init__(self, presenter: Presenter, exporter: Exporter, window: QWidget) -> None:
        self._presenter = presenter
        self._exporter = exporter
        self.copy_as = filled_when_shown("Copy &as", window, self._fill_copy_as)

        # This menu is built once, so that its shortcut works before it has been opened.
        self.export = menu = QMenu("&Export", window)
        self._heading = _add_heading(menu, "")
        self._report = add_action(menu, "Report as PDF…", exporter.save_report)
        self._workbook = add_action(menu, "Excel workbook…", exporter.save_workbook)
        menu.addSeparator()
        copy_figure = add_figure_actions(menu, exporter, noun="Figure", place=None)
        copy_figure.setShortcut("Ctrl+Shift+C")
        menu.addSeparator()
        for which, title in _TABLES.items():
            add_action(menu, f"{title} as CSV…", partial(exporter.save_table, which))
        save_curves = partial(exporter.save_table, "curves")
        self._curves = add_action(menu, "Learning curves as CSV…", save_curves)
        menu.aboutToShow.connect(self._offer_exports)

    def _offer_exports(self) -> None:
        scene = self._presenter.scene
        shows_fits = scene is not None and scene.study.experiment is scene.study.fitting
        if scene is not None:
            self._heading.setText(_card_title(scene, self._presenter.selection.position))
        for action in (self._heading, self._report, self._workbook):
            action.setVisible(shows_fits)
        self._curves.setVisible(not shows_fits)

    def _fill_copy_as(self, menu: QMenu) -> None:
        """Offer the selected card's formula in the menu itself, and the others' in submenus."""
        scene = self._presenter.scene
        if scene is None:
            return

        def offer(target: QMenu, position: int) -> None:
            for name, title in language_titles().items():
                if name in scene.report.languages:
                    add_action(target, title, partial(self._exporter.copy_formula, name, position))

        selected = self._presenter.selection.position
        _add_heading(menu, _card_title(scene, selected))
        offer(menu, selected)
        menu.addSeparator()
        for position in range(len(scene.captions)):
            if position != selected:
                offer(menu.addMenu(_card_title(scene, position)), position)


def add_figure_actions(menu: QMenu, exporter: Exporter, noun: str, place: Place | None) -> QAction:
    """Add the ways to export a plot, or the page for None. Return the action that copies."""
    for suffix in FORMATS:
        file_type = suffix.removeprefix(".").upper()
        add_action(menu, f"{noun} as {file_type}…", partial(exporter.save_figure, suffix, place))
    return add_action(menu, f"{noun} to the clipboard", partial(exporter.copy_figure, place))


def _add_heading(menu: QMenu, title: str) -> QAction:
    heading = menu.addAction(title)
    heading.setEnabled(False)
    return heading


def _card_title(scene: Scene, position: int) -> str:
    caption = scene.captions[position]
    title = f"{position + 1}. {caption.heading}"
    if caption.best and len(scene.captions) > 1:
        title += " ★"
    return without_mnemonic(title)

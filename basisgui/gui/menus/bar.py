"""The menu bar and its shortcuts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from basisgui.core.study.examples import example_groups, example_note, example_title
from basisgui.gui.appearance import Appearance
from basisgui.gui.drawer.drawer import Drawer
from basisgui.gui.help import show_help
from basisgui.gui.menus.actions import add_action, add_alternatives, filled_when_shown
from basisgui.gui.menus.exports import ExportMenus
from basisgui.gui.menus.plot import PlotMenu
from basisgui.gui.pages.catalogue import PAGES
from basisgui.gui.panels.page_area import PageArea
from basisgui.gui.session.session import Session
from basisgui.gui.store import Store
from basisgui.gui.widgets.builders import set_tip
from basisgui.gui.widgets.keys import tab_key

_Key = QKeySequence.StandardKey
_THEMES = {"system": "System", "light": "Light", "dark": "Dark"}


@dataclass(eq=False, kw_only=True)
class Menus:
    """Fills a window's menu bar."""

    window: QMainWindow
    store: Store
    session: Session
    page_area: PageArea
    drawer: Drawer
    appearance: Appearance
    exports: ExportMenus
    plot: PlotMenu
    edit_formula: Callable[[], None]
    find_best: Callable[[], None]

    def __post_init__(self) -> None:
        window = self.window
        self.examples = filled_when_shown("E&xamples", window, self._fill_examples)
        bar = window.menuBar()
        self._fill_file(bar.addMenu("&File"))
        self._fill_edit(bar.addMenu("&Edit"))
        self._fill_view(bar.addMenu("&View"))
        bar.addMenu(self.examples)
        add_action(bar.addMenu("&Help"), "&Quick guide", partial(show_help, window), "F1")

    def _fill_file(self, menu: QMenu) -> None:
        session = self.session
        add_action(menu, "&New empty plot", session.opener.open_empty_plot, _Key.New)
        add_action(menu, "&Open…", session.choose_file, _Key.Open)
        fill_recent = partial(session.recent.fill, open_file=session.opener.open_file)
        menu.addMenu(filled_when_shown("Open &recent", self.window, fill_recent))
        add_action(menu, "Re&load data", session.reload, "F5")
        menu.addSeparator()
        add_action(menu, "&Save", session.saver.save, _Key.Save)
        add_action(menu, "Save &as…", session.saver.save_as, "Ctrl+Shift+S")
        menu.addMenu(self.exports.export)
        menu.addSeparator()
        add_action(menu, "&Quit", self.window.close, "Ctrl+Q")

    def _fill_edit(self, menu: QMenu) -> None:
        undo = self.store.history.createUndoAction(self.window, "&Undo")
        redo = self.store.history.createRedoAction(self.window, "&Redo")
        undo.setShortcut(_Key.Undo)
        redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        menu.addActions([undo, redo])
        menu.addSeparator()
        add_action(menu, "Edit the &formula", self.edit_formula, "Ctrl+L")
        add_action(menu, "&Paste a table", self.session.paste, _Key.Paste)
        menu.addMenu(self.exports.copy_as)
        menu.addSeparator()
        add_action(menu, "Add a &card", self.page_area.strip.add_card, "Ctrl+T")
        add_action(menu, "Find &best", self.find_best, "Ctrl+B")

    def _fill_view(self, menu: QMenu) -> None:
        for number, (page, kind) in enumerate(PAGES.items(), start=1):
            add_action(menu, kind.title, partial(self.store.look, page=page), f"Ctrl+{number}")
        menu.addSeparator()
        tabs = {}
        for number, title in enumerate(self.drawer.buttons, start=1):
            toggle = partial(self.drawer.toggle, title)
            tabs[title] = add_action(menu, f"{title} tab", toggle, tab_key(number))
        self.drawer.offered.connect(lambda title, is_offered: tabs[title].setVisible(is_offered))
        menu.addSeparator()
        menu.addMenu(self.plot.error_units)
        add_action(menu, "&Reset views", self.page_area.plot_grid.reset_views, "Ctrl+0")
        menu.addAction(self.appearance.presenting)
        menu.addMenu(filled_when_shown("&Theme", self.window, self._fill_themes))

    def _fill_themes(self, menu: QMenu) -> None:
        appearance = self.appearance
        add_alternatives(menu, _THEMES, chosen=appearance.choice, choose=appearance.choose)

    def _fill_examples(self, menu: QMenu) -> None:
        menu.setToolTipsVisible(True)
        for title, names in example_groups().items():
            menu.addSection(title)
            for name in names:
                open_example = partial(self.session.opener.open_example, name)
                action = add_action(menu, example_title(name), open_example)
                set_tip(action, example_note(name))

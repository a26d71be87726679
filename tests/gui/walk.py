"""A user who does anything that the window allows, at random, favouring what is least tried."""

import random
import re
import time
from collections import Counter
from functools import partial

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QMenu,
    QSlider,
    QSpinBox,
    QTabBar,
    QTableView,
)

from basisgui.gui.plots.pictures import Plot, Surface
from basisgui.gui.plots.view import PlotView
from tests.gui import walk_texts
from tests.gui.user import LEFT, NO_KEY

Key = Qt.Key
MODIFIERS = {
    "": NO_KEY,
    "Shift+": Qt.KeyboardModifier.ShiftModifier,
    "Ctrl+": Qt.KeyboardModifier.ControlModifier,
}
PLOT_KEYS = [Key.Key_Plus, Key.Key_Minus, Key.Key_Left, Key.Key_Up, Key.Key_Return, Key.Key_Escape]
# How often moves that start so are made, against the rest. Examples would soon end every state.
SHARES = {"paste": 5, "drop": 3, "formula": 3, "Open button": 9, "Edit > Undo": 3, "Examples": 0.2}
# Learning is kept to this, so that the walk spends its time on controls.
MOST_EPISODES = 8
MOST_RUNS = 2
PATIENCE_SECONDS = 10


def _share_of(move):
    return next((share for start, share in SHARES.items() if move.startswith(start)), 1)


class Walk:
    def __init__(self, seed, folder):
        self.chance = random.Random(seed)
        self.folder = folder
        self.user = None
        # How often each move was on offer, and how often it was made.
        self.offered = Counter()
        self.made = Counter()
        self.trail = []
        self.given_up = []

    def step(self):
        # As the event loop would, so that a widget that is used after its deletion is caught.
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        moves = {}
        for name, move in self._moves():
            # The same control of another card, or of another input, is the same move.
            moves.setdefault(re.sub(r"\d+", "#", name), []).append(move)
        self.offered.update(moves.keys())
        weights = [(_share_of(name) / (1 + self.made[name])) ** 2 for name in moves]
        (name,) = self.chance.choices(list(moves), weights)
        self.made[name] += 1
        self.trail.append(name)
        self.chance.choice(moves[name])()

    def settle(self):
        """Waits for the work to end. Long work is cancelled, and given up for an example."""
        window = self.user.window
        deadline = time.monotonic() + PATIENCE_SECONDS

        def is_idle():
            nonlocal deadline
            self._shorten_learning()
            if time.monotonic() > deadline and window.status.cancel.isVisible():
                self.given_up.append(self.trail[-1])
                QTest.mouseClick(window.status.cancel, LEFT)
                window.opener.open_example("line")
                deadline = time.monotonic() + PATIENCE_SECONDS
            return not any(worker.busy for worker in window.workers)

        self.user.wait_until(is_idle, seconds=100)

    def path_to_save(self, _window, _title, suggestion, _types):
        return str(self.folder / re.split(r"[/\\]", suggestion)[-1]), ""

    def path_to_open(self, *_):
        saved = sorted(self.folder.glob("*.json"))
        return str(self.chance.choice([self._write_table(), *saved[-2:]])), ""

    def _moves(self):
        """Each thing that can be done now: its name, and a function that does it."""
        window = self.user.window
        front = QApplication.activeModalWidget() or QApplication.activePopupWidget()
        for dialog in window.findChildren(QDialog):
            front = front or (dialog if dialog.isVisible() else None)
        if isinstance(front, QMenu):
            yield from self._menu_moves("plot menu", front)
            return
        if front is not None:
            yield from self._control_moves(front)
            # Named afresh, so that a pop-up is left as readily on each visit.
            self.made["close a pop-up"] = 1 + min(self.made[name] for name in self.trail[-2:])
            yield "close a pop-up", front.close
            return

        for action in window.menuBar().actions():
            yield from self._menu_moves(action.text().replace("&", ""), QMenu.menuInAction(action))
        yield from self._control_moves(window)
        for card in self.user.cards:
            yield "click a card", partial(QTest.mouseClick, card, LEFT, NO_KEY, QPoint(3, 3))
        yield "paste", self._paste
        yield "drop a file", lambda: self.user.drop(self._write_table())
        yield "resize", lambda: window.resize(*self.chance.choice([(960, 640), (1366, 740)]))
        yield "Tab", partial(QTest.keyClick, window, Key.Key_Tab)
        yield "Escape", partial(QTest.keyClick, window, Key.Key_Escape)

    def _menu_moves(self, path, menu):
        def trigger(action):
            if popup := QApplication.activePopupWidget():
                popup.close()
            action.trigger()

        menu.aboutToShow.emit()
        for action in menu.actions():
            title = action.text().replace("&", "")
            if not (title and action.isEnabled() and action.isVisible()):
                continue
            if action.isSeparator() or title == "Quit":
                continue
            # These name a step, a card or a file, of which any one will do.
            title = re.sub(r"^(Undo|Redo) .*", r"\1", title)
            title = re.sub(r"^\d\. .*", "another card", title)
            if "Open recent" in path and not (QMenu.menuInAction(action) or title.endswith("…")):
                title = "a file"
            if QMenu.menuInAction(action):
                yield from self._menu_moves(f"{path} > {title}", QMenu.menuInAction(action))
            else:
                yield f"{path} > {title}", partial(trigger, action)

    def _control_moves(self, region):
        menu_bar = self.user.window.menuBar()
        for widget in self.user.controls(region):
            if widget.window() is not region.window() or menu_bar.isAncestorOf(widget):
                continue
            name = re.sub(r"^(hold|scale of) .*|.* (held at)$", r"\1\2", widget.accessibleName())
            if not name and isinstance(widget, QAbstractButton):
                name = "an answer"
            if isinstance(widget, PlotView):
                yield from self._plot_moves(widget)
            elif isinstance(widget, QSpinBox):
                yield name, partial(self._spin, widget)
            elif isinstance(widget, QLineEdit):
                yield name, partial(self._type, widget)
            elif isinstance(widget, QComboBox):
                yield f"{name} list", partial(self._choose, widget)
            elif isinstance(widget, QSlider):
                yield f"{name} slider", partial(self._slide, widget)
            elif isinstance(widget, QAbstractItemView):
                yield f"{name} row", partial(self._click_anywhere, widget.viewport())
                if isinstance(widget, QTableView):
                    header = widget.horizontalHeader().viewport()
                    yield f"{name} heading", partial(self._click_anywhere, header)
                for action in widget.actions():
                    yield f"{name} > {action.text()}", action.trigger
            elif isinstance(widget, QTabBar):
                yield name, partial(self._click_anywhere, widget)
            elif isinstance(widget, QAbstractButton):
                yield from self._button_moves(name, widget)

    def _button_moves(self, name, button):
        menu = hasattr(button, "menu") and button.menu()
        if not menu:
            place = QPoint(8, button.height() // 2)
            yield f"{name} button", partial(QTest.mouseClick, button, LEFT, NO_KEY, place)
        elif not menu.title():
            # The menus that have titles are in the menu bar too.
            yield from self._menu_moves(name, menu)

    def _plot_moves(self, view):
        kind = f"{self.user.window.store.study.view.page} {type(view.picture).__name__}"
        if not isinstance(view.picture, Plot | Surface):
            kind = "legend, colour bar or notice"
        elif self.user.window.drawer.isAncestorOf(view):
            kind = "drawer's plot"
        spot = partial(self._spot_on, view)

        def click(keys):
            QTest.mouseClick(view, LEFT, keys, spot())

        def double_click():
            place = spot()
            QTest.mouseClick(view, LEFT, NO_KEY, place)
            QTest.mouseDClick(view, LEFT, NO_KEY, place)
            # QTest leaves the button down, which the window would take for a drag.
            QTest.mouseRelease(view, LEFT, NO_KEY, place)

        def drag(keys):
            self.user.stroke(view, spot(), spot(), keys)

        for held, keys in MODIFIERS.items():
            yield f"{kind}: {held}click", partial(click, keys)
            yield f"{kind}: {held}drag", partial(drag, keys)
        yield f"{kind}: double-click", double_click
        yield f"{kind}: hover", lambda: self.user.hover(view, spot())
        yield f"{kind}: wheel", lambda: self.user.scroll(view, spot(), self.chance.randint(-9, 9))
        yield f"{kind}: key", lambda: QTest.keyClick(view, self.chance.choice(PLOT_KEYS))
        yield f"{kind}: right-click", lambda: view.customContextMenuRequested.emit(spot())

    def _spot_on(self, view):
        """A pixel of a plot; more often than not, one of a point that can be picked."""
        targets = getattr(view.picture, "targets", None)
        if targets and view.frame and len(targets.x) and self.chance.random() < 0.6:
            point = self.chance.randrange(len(targets.x))
            x, y = view.frame.across(targets.x[point]), view.frame.down(targets.y[point])
            if 0 <= x < view.width() and 0 <= y < view.height():
                return QPoint(round(float(x)), round(float(y)))
        return self._anywhere_on(view)

    def _anywhere_on(self, widget):
        return QPoint(*(self.chance.randint(1, max(n, 1)) for n in widget.size().toTuple()))

    def _click_anywhere(self, widget):
        place = self._anywhere_on(widget)
        # A table's first rows and columns are the ones that are sure to be filled.
        QTest.mouseClick(widget, LEFT, NO_KEY, place / self.chance.choice([1, 3]))

    def _spin(self, box):
        box.setFocus()
        if self.chance.random() < 0.5:
            QTest.keyClick(box, self.chance.choice([Key.Key_Up, Key.Key_Down]))
        else:
            box.selectAll()
            QTest.keyClicks(box, str(self.chance.randrange(10)))
            QTest.keyClick(box, Key.Key_Return)

    def _type(self, box):
        box.setFocus()
        box.setText(self.chance.choice(walk_texts.texts_for(box.accessibleName(), self.chance)))
        if self.chance.random() < 0.9:
            QTest.keyClick(box, Key.Key_Return)

    def _choose(self, box):
        model = box.model()
        offered = [row for row in range(box.count()) if model.item(row).isEnabled()]
        if offered:
            box.setCurrentIndex(self.chance.choice(offered))

    def _slide(self, slider):
        # High orders are slow, and no different.
        highest = (3 * slider.minimum() + slider.maximum()) // 4
        if slider.accessibleName() != "order":
            highest = slider.maximum()
        slider.setSliderDown(True)
        for _ in range(3):
            slider.setSliderPosition(self.chance.randint(slider.minimum(), highest))
        slider.setSliderDown(False)

    def _paste(self):
        QApplication.clipboard().setText(walk_texts.any_table(self.chance))
        self.user.window.session.paste()

    def _write_table(self):
        path = self.folder / f"table{self.chance.randrange(3)}.csv"
        path.write_text(walk_texts.any_table(self.chance), "utf-8")
        return path

    def _shorten_learning(self):
        store = self.user.window.store
        if store.study.view.page != "values":
            return
        path = (store.study.task, "learning")
        episodes = (*path, "episodes")
        if store.study.task == "prediction":
            episodes = (*path, store.study.world, "episodes")
        for place, most in ((episodes, MOST_EPISODES), ((*path, "runs"), MOST_RUNS)):
            if store.study.value_at(place) > most:
                store.adopt(store.study.setting(place, most), store.document)

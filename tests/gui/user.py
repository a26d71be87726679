"""Drives the window as a person would: by clicks and keys, reading what is on screen."""

import time
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import (
    QEvent,
    QLibraryInfo,
    QMimeData,
    QPoint,
    QPointF,
    Qt,
    QUrl,
    QVersionNumber,
)
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QSlider,
    QSpinBox,
    QTabBar,
    QWidget,
)

from basisgui.gui.plots.view import PlotView

LEFT, NO_KEY = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
CONTROLS = (
    QAbstractButton,
    QComboBox,
    QLineEdit,
    QSlider,
    QSpinBox,
    QTabBar,
    QAbstractItemView,
    QPlainTextEdit,
)


def pixels(picture):
    """RGB of shape (height, width, 3), of a widget, a pixmap or an image."""
    picture = picture.grab() if isinstance(picture, QWidget) else picture
    image = picture if isinstance(picture, QImage) else picture.toImage()
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    rows = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    return rows[..., :3].astype(int)


def share_coloured(rgb):
    return (np.ptp(rgb, axis=-1) > 40).mean()


def cells(view):
    """The texts of a table on screen, row by row."""
    model = view.model()
    columns = range(model.columnCount())
    return [[model.index(r, c).data() for c in columns] for r in range(model.rowCount())]


def drag_and_drop(path, actions=Qt.DropAction.CopyAction):
    """Yields the two events of a file that is dragged in and dropped."""
    offered = QMimeData()
    offered.setUrls([QUrl.fromLocalFile(str(path))])
    place = QPointF(300, 300)
    # Qt 6.12 deprecates the only form that older releases have.
    entry = place if QLibraryInfo.version() >= QVersionNumber(6, 12) else place.toPoint()
    yield QDragEnterEvent(entry, actions, offered, LEFT, NO_KEY)
    yield QDropEvent(place, actions, offered, LEFT, NO_KEY)


class User:
    def __init__(self, window):
        self.window = window
        window.resize(1366, 740)
        window.show()
        self.wait_until(window.windowHandle().isExposed)
        self.activate()
        self.settle()

    def activate(self):
        self.window.activateWindow()
        self.wait_until(self.window.windowHandle().isActive)

    def wait_until(self, condition, seconds=40):
        deadline = time.monotonic() + seconds
        while QApplication.processEvents() or not condition():
            assert time.monotonic() < deadline, f"stuck on {self.window.store.study!r}"
            time.sleep(0.0005)

    def _is_busy(self):
        return any(worker.busy for worker in self.window.workers)

    def settle(self):
        self.wait_until(lambda: not (self.window.isVisible() and self._is_busy()))
        QApplication.processEvents()

    @property
    def cards(self):
        return self.window.page_area.strip.cards

    def texts(self, name):
        labels = self.window.findChildren(QLabel, name)
        target = self.window.page_area.strip.target
        labels.sort(key=lambda label: not target.isAncestorOf(label))
        return [label.text() for label in labels if label.isVisible()]

    @property
    def scores(self):
        return self.texts("score")

    @property
    def orders(self):
        return [card.order.value() for card in self.cards]

    @property
    def best(self):
        return self.texts("best").index("★")

    @property
    def message(self):
        return "".join(self.texts("message"))

    def find(self, name, within=None):
        """The visible control with that accessible name or text. Folds are opened to look."""
        for fold in (None, "More settings", "File format"):
            button = fold and self._visible(fold, within)
            if button and not button.isChecked():
                self.click(button)
            if widget := self._visible(name, within):
                return widget
        raise AssertionError(f"nothing called {name!r} is on screen")

    def _visible(self, name, within):
        for widget in (within or self.window).findChildren(QWidget):
            text = widget.text() if isinstance(widget, QAbstractButton) else None
            if widget.isVisible() and name in (widget.accessibleName(), text):
                return widget
        return None

    def controls(self, region):
        """Those on screen, without the parts that Qt builds inside them."""
        return [
            widget
            for widget in region.findChildren(QWidget)
            if isinstance(widget, (*CONTROLS, PlotView))
            and widget.isVisible()
            and widget.isEnabled()
            and not isinstance(widget.parent(), CONTROLS)
        ]

    def click(self, target, within=None):
        widget = self.find(target, within) if isinstance(target, str) else target
        QTest.mouseClick(widget, LEFT, pos=QPoint(8, widget.height() // 2))
        self.settle()

    def type(self, target, text, within=None):
        widget = self.find(target, within) if isinstance(target, str) else target
        widget.setFocus()
        widget.selectAll()
        QTest.keyClick(widget, Qt.Key.Key_Delete)
        for character in text:
            # In older releases of PySide, QTest garbles what is not ASCII.
            for kind in (QEvent.Type.KeyPress, QEvent.Type.KeyRelease):
                event = QKeyEvent(kind, Qt.Key.Key_unknown, NO_KEY, character)
                QApplication.sendEvent(widget, event)
        QTest.keyClick(widget, Qt.Key.Key_Return)
        self.settle()

    def choose(self, target, title, within=None):
        box = self.find(target, within) if isinstance(target, str) else target
        index = box.model().index(box.findText(title), 0)
        assert index.isValid(), f"{title!r} is not on offer"
        box.showPopup()
        box.view().setCurrentIndex(index)
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        if not QApplication.activePopupWidget():
            self.activate()
        self.settle()

    def menu(self, *titles, of=None):
        """Picks from the menu bar, or from the menu of a button."""
        action = self._entries(titles[:-1], of)[titles[-1]]
        assert action.isEnabled()
        action.trigger()
        self.settle()

    def offered(self, *titles):
        """The titles in a menu."""
        return list(self._entries(titles))

    def _entries(self, titles, of=None):
        if titles:
            # Not QAction.menu, with which older releases of PySide delete the menu.
            menu = QMenu.menuInAction(self._entries(titles[:-1], of)[titles[-1]])
        else:
            menu = of.menu() if of else self.window.menuBar()
        if hasattr(menu, "aboutToShow"):
            menu.aboutToShow.emit()
        return {a.text().replace("&", ""): a for a in menu.actions() if not a.isSeparator()}

    def answer(self, title):
        """Clicks a button of the modal box, and returns what the box asked."""
        box = QApplication.activeModalWidget()
        question = box.text()
        self.click(title, within=box)
        if self.window.isVisible() and QApplication.activeModalWidget() is None:
            self.activate()
        return question

    def press(self, keys):
        QTest.keySequence(QApplication.focusWidget() or self.window, keys)
        self.settle()

    def view(self, row, column):
        view = self.window.plot_grid.views[row, column]
        assert view.isVisible()
        return view

    def spot(self, view, x, y):
        """Where on a plot a point of data is drawn."""
        return QPointF(float(view.frame.across(x)), float(view.frame.down(y))).toPoint()

    def colour_at(self, view, x, y):
        spot = self.spot(view, x, y)
        return pixels(view)[spot.y(), spot.x()]

    def click_at(self, view, x, y):
        QTest.mouseClick(view, LEFT, pos=self.spot(view, x, y))
        self.settle()

    def drag(self, widget, start, end, keys=NO_KEY, each=lambda: None):
        self.stroke(widget, start, end, keys, each)
        self.settle()

    def stroke(self, widget, start, end, keys=NO_KEY, each=lambda: None):
        """A drag that does not wait for its result."""
        QTest.mousePress(widget, LEFT, keys, start)
        for step in range(1, 11):
            _move(widget, start + (end - start) * step / 10, LEFT, keys)
            each()
        QTest.mouseRelease(widget, LEFT, keys, end)

    def hover(self, widget, point):
        _move(widget, point, Qt.MouseButton.NoButton, NO_KEY)

    def scroll(self, widget, point, notches):
        places = QPointF(point), QPointF(widget.mapToGlobal(point))
        turn = QPoint(), QPoint(0, 120 * notches)
        state = Qt.MouseButton.NoButton, NO_KEY, Qt.ScrollPhase.NoScrollPhase, False
        QApplication.sendEvent(widget, QWheelEvent(*places, *turn, *state))

    def plot_menu(self, view):
        """The entries of a plot's own menu, by title."""
        view.customContextMenuRequested.emit(view.rect().center())
        menu = self.window.menus.plot
        menu.close()
        return {action.text(): action for action in menu.actions()}

    def open(self, path):
        self.drop(path)
        self.settle()

    def drop(self, path):
        """Drops a file on the window, and does not wait for it to open."""
        for event in drag_and_drop(path):
            QApplication.sendEvent(self.window, event)

    @contextmanager
    def options(self, card):
        """Holds a card's options open."""
        self.click("Options", card)
        assert QTest.qWaitForWindowExposed(card.options)
        yield card.options
        QTest.keyClick(card.options, Qt.Key.Key_Escape)
        self.activate()
        self.settle()

    def drawer(self, title):
        if self.window.drawer.current != title:
            self.click(self.window.drawer.buttons[title])
        return self.window.drawer.tabs[title]


def _move(widget, point, buttons, keys):
    """QTest's own move warps the real pointer, and carries no modifiers."""
    places = QPointF(point), QPointF(widget.mapToGlobal(point))
    event = QMouseEvent(QEvent.Type.MouseMove, *places, Qt.MouseButton.NoButton, buttons, keys)
    QApplication.sendEvent(widget, event)

"""What the drawer's tabs about the scene in view have in common."""

import time
from collections.abc import Callable
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from basisgui.core.errors import InputError
from basisgui.gui.pages.scene import Scene
from basisgui.gui.plots.grid import PlotGrid
from basisgui.gui.plots.view_state import ViewState
from basisgui.gui.presenter import Presenter
from basisgui.gui.widgets.builders import (
    ElidedLabel,
    row,
    set_tip,
    set_tone,
)
from basisgui.gui.widgets.choices import Choice

# While learning goes on, a tab is filled again after so many times as long as that took.
_REST = 10
# In pixels. The list of cards gives way to the other tools.
_LEAST_CARD_WIDTH = 100
_MOST_CARD_WIDTH = 340


class ResultTab(QWidget):
    """A tab that computes its content on the worker, and only while it is in view."""

    def __init__(self, presenter: Presenter) -> None:
        super().__init__()
        self._presenter = presenter
        self.card = Choice({})
        self.card.setAccessibleName("card")
        set_tip(self.card, "The card that this tab is about. Clicking a card also selects it.")
        self.card.setMinimumWidth(_LEAST_CARD_WIDTH)
        self.card.setMaximumWidth(_MOST_CARD_WIDTH)
        self.card.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.card.edited.connect(presenter.selection.pick)
        self.remark = ElidedLabel(tone="muted")
        self.tools = QWidget()
        self._next_due = 0.0
        presenter.shown.connect(self.refresh)
        presenter.selection.changed.connect(self._refresh_unless_behind)

    def showEvent(self, event: QShowEvent) -> None:
        self.blank()
        self._refresh_unless_behind()

    def refresh(self) -> None:
        scene = self._presenter.scene
        if scene is None or not self.isVisible():
            return
        self.card.offer(
            {i: f"{i + 1}. {caption.heading}" for i, caption in enumerate(scene.captions)}
        )
        self.card.present(self._presenter.selection.position)
        if scene.growing:
            self._show_meanwhile(scene)
            return
        work = self.work(scene)
        self._presenter.worker.submit(
            type(self).__name__.removesuffix("Tab"), lambda: [work()], self.present, self._fail
        )

    def work(self, scene: Scene) -> Callable[[], Any]:
        """Return the function that the worker is to call."""
        raise NotImplementedError

    def present(self, result: Any) -> None:
        """Show what that function returned."""
        raise NotImplementedError

    def blank(self) -> None:
        """Show nothing, in place of content that is out of date."""
        raise NotImplementedError

    def _refresh_unless_behind(self) -> None:
        """An earlier scene may be of another page, on which this tab has no meaning."""
        if self._presenter.up_to_date:
            self.refresh()

    def _show_meanwhile(self, scene: Scene) -> None:
        """Follow learning here, since the worker is busy with it; but only now and then."""
        started = time.monotonic()
        if scene.episode is None:
            self.blank()
        elif started > self._next_due:
            try:
                self.present(self.work(scene)())
            except InputError as error:
                self._fail(error)
            self._next_due = started + _REST * (time.monotonic() - started)

    def _fail(self, error: InputError) -> None:
        self.blank()
        self.remark.say(str(error))
        set_tone(self.remark, "warning")

    def _lay_out_tools(self, *tools: QWidget) -> None:
        line = row(self.remark, *tools)
        line.setStretchFactor(self.remark, 1)
        self.tools.setLayout(line)

    def _new_plots(self, view_state: ViewState) -> PlotGrid:
        """Return a grid that is zoomed apart from the page's plots, but shares their theme."""
        own_state = ViewState(self)

        def follow_theme() -> None:
            own_state.use_theme(view_state.look.theme)

        view_state.changed.connect(follow_theme)
        follow_theme()
        return PlotGrid(own_state)

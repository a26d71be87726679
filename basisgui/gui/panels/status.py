"""The status bar: the cursor's readout, and the progress of any long job."""

import html
import time
from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QLabel, QProgressBar, QSizePolicy, QStatusBar

from basisgui.gui.plots.layout import ReadoutItem
from basisgui.gui.theme import Theme
from basisgui.gui.widgets.builders import button, holding, label, row
from basisgui.gui.worker import Worker

# Progress is shown only for a job that has run this long.
_DELAY_SECONDS = 0.25
_POLL_MS = 50
_MESSAGE_MS = 8000
# How many characters are kept of the name of a column where room is short.
_SHORT_NAME = 12
_DOT = "●"
_SEPARATOR = " &nbsp;·&nbsp; "


class Status(QStatusBar):
    # Carries a worker that has been busy for long enough that the user is waiting.
    slow = Signal(object)
    # Carries a worker whose job the user has cancelled.
    cancelled = Signal(object)

    def __init__(self, workers: Sequence[Worker]) -> None:
        super().__init__(sizeGripEnabled=False)
        self._workers = workers
        self._shown: Worker | None = None
        self.readout = QLabel(textFormat=Qt.TextFormat.RichText, indent=10)
        self.readout.setObjectName("readout")
        self.readout.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.title = label(tone="muted")
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName("progress")
        self.bar.setMaximumWidth(180)
        self.bar.setMaximumHeight(10)
        self.cancel = button("Cancel", tip="Stop this work.", action=self._cancel)
        self.progress = holding(row(self.title, self.bar, self.cancel))
        self._fit_height()
        self.addWidget(self.readout, 1)
        self.addPermanentWidget(self.progress)
        self.progress.hide()
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)
        for worker in workers:
            worker.activity_changed.connect(self._poll)

    def say(self, text: str) -> None:
        self.showMessage(text, _MESSAGE_MS)

    def show_readout(self, items: Sequence[ReadoutItem], hint: str, theme: Theme) -> None:
        """Show the values under the cursor; or the hint, if there are none."""
        self._fit_height()
        if not items:
            self.readout.setText(f'<span style="color:{theme.muted}">{hint} F1 for help.</span>')
            return
        self.clearMessage()
        parts = []
        for name, text, ink in self._fitted(items):
            colour = theme.colour("muted" if ink == "text" else ink).name()
            name = html.escape(name)
            if isinstance(ink, int) and name != _DOT:
                # A model's name can end in its order, which must not run into the value.
                name += ":"
            parts.append(f'<span style="color:{colour}">{name}</span> {html.escape(text)}')
        self.readout.setText(_SEPARATOR.join(parts))

    def _fit_height(self) -> None:
        """Keep to one line of the readout, whose text is larger in a presentation."""
        self.setFixedHeight(self.readout.fontMetrics().height() + 9)

    def _fitted(self, items: Sequence[ReadoutItem]) -> list[ReadoutItem]:
        """Return what there is room for, so that no number is ever cut short."""

        def fits(shown: Sequence[ReadoutItem]) -> bool:
            line = html.unescape(_SEPARATOR).join(f"{item.label}: {item.text}" for item in shown)
            room = self.readout.width() - 2 * self.readout.indent()
            return self.readout.fontMetrics().horizontalAdvance(line) <= room

        if fits(items):
            return list(items)
        # A card's colour can stand for its name.
        short = [
            item._replace(label=_DOT if isinstance(item.ink, int) else item.label[:_SHORT_NAME])
            for item in items
        ]
        while short and not fits(short):
            short.pop()
        return short

    def _poll(self) -> None:
        self._shown = None
        for worker in self._workers:
            job = worker.running
            if not worker.busy or job is None or job.cancelled:
                continue
            if time.monotonic() - job.started > _DELAY_SECONDS:
                self._shown = worker
                self.title.setText(f"{job.title.split()[0]}…")
                self.bar.setValue(round(100 * job.fraction))
                self.slow.emit(worker)
        self.progress.setVisible(self._shown is not None)
        if not any(worker.busy for worker in self._workers):
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()

    def _cancel(self) -> None:
        if worker := self._shown:
            worker.cancel()
            self.cancelled.emit(worker)

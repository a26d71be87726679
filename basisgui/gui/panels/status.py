"""The status bar: the cursor's readout, and the progress of any long job."""

import html
import time
from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QLabel, QProgressBar, QSizePolicy, QStatusBar

from basisgui.gui.plots.pictures import ReadoutItem
from basisgui.gui.theme import Theme
from basisgui.gui.widgets.builders import button, holding, label, row
from basisgui.gui.worker import Worker

_PATIENCE_SECONDS, _POLL_MS = 0.25, 50


class Status(QStatusBar):
    # A runner has been busy for long enough that the user is waiting; or it was cancelled.
    slow = Signal(object)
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
        self.cancel = button("Cancel", "Stop this work.", self._cancel)
        self.progress = holding(row(self.title, self.bar, self.cancel))
        self.setFixedHeight(self.fontMetrics().height() + 9)
        self.addWidget(self.readout, 1)
        self.addPermanentWidget(self.progress)
        self.progress.hide()
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)
        for worker in workers:
            worker.activity_changed.connect(self._poll)

    def say(self, text: str) -> None:
        self.showMessage(text, 8000)

    def show_readout(self, probed: Sequence[ReadoutItem], hint: str, theme: Theme) -> None:
        if probed:
            self.clearMessage()
        parts = (
            f'<span style="color:{theme.colour(ink if ink != "text" else "muted").name()}">'
            f"{html.escape(name[:24])}</span> {html.escape(text)}"
            for name, text, ink in probed
        )
        hint = f'<span style="color:{theme.muted}">{hint} F1 for help.</span>'
        self.readout.setText(" &nbsp;·&nbsp; ".join(parts) or hint)

    def _poll(self) -> None:
        now, self._shown = time.monotonic(), None
        for worker in self._workers:
            job = worker.running
            if worker.busy and job and not job.cancelled and now - job.started > _PATIENCE_SECONDS:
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

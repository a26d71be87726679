"""Plays, pauses and scrubs through the episodes of learning."""

import math

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QSlider, QWidget

from basisgui.core.learning.learner import MAX_FRAMES
from basisgui.gui.pages.scene import Scene
from basisgui.gui.presenter import Presenter
from basisgui.gui.store import Store
from basisgui.gui.widgets.builders import button, column, label, row

# A replay takes five seconds: so many steps, of so many milliseconds each.
_REPLAY_STEPS = 125
_STEP_MS = 40


class Player(QWidget):
    """Learning runs as fast as it can, up to the episode in view; playing moves that episode."""

    def __init__(self, store: Store, presenter: Presenter) -> None:
        super().__init__()
        self._store = store
        self._presenter = presenter
        self._timer = QTimer(self, interval=_STEP_MS)
        self._timer.timeout.connect(self._step)
        self.play = button(
            "Play", tip="Replay the learning, or pause it.", action=self._toggle, framed=True
        )
        self.play.setMinimumWidth(56)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("episode")
        self.slider.valueChanged.connect(self._scrub)
        self.episode = label(tone="muted", small=True)
        self.setLayout(column(row(self.play, self.slider), self.episode, spacing=3))
        self.hide()
        presenter.shown.connect(self._show)
        presenter.worker.activity_changed.connect(self._show_state)

    @property
    def _is_playing(self) -> bool:
        """Whether the episode in view moves on: by a replay, or as learning proceeds."""
        if self._timer.isActive():
            return True
        scene = self._presenter.scene
        return scene is not None and scene.growing and self._presenter.worker.busy

    def _toggle(self) -> None:
        if self._is_playing:
            self._scrub(self.slider.value())
        else:
            self._timer.start()
            at_end = self.slider.value() == self.slider.maximum()
            self._store.look(episode=0 if at_end else self.slider.value())
        self._show_state()

    def _step(self) -> None:
        if not self._presenter.worker.busy:
            episode = self._store.study.view.episode or 0
            self._go_to(episode + max(1, self.slider.maximum() // _REPLAY_STEPS))

    def _scrub(self, episode: int) -> None:
        self._timer.stop()
        self._go_to(episode)

    def _go_to(self, episode: int) -> None:
        if episode < self.slider.maximum():
            self._store.look(episode=episode)
        else:
            # None stands for the last episode, however many there come to be.
            self._timer.stop()
            self._store.look(episode=None)
        self._show_state()

    def _show(self, scene: Scene) -> None:
        self.setVisible(scene.episode is not None)
        if scene.episode is None or scene.study.view.episode is None:
            self._timer.stop()
        if scene.episode is None:
            return
        last = scene.study.learning_experiment.learning.episodes
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, last)
            # Weights are kept for at most MAX_FRAMES episodes, and a step must reach the next.
            self.slider.setSingleStep(math.ceil(last / MAX_FRAMES))
            self.slider.setPageStep(max(1, last // 10))
            if not self.slider.isSliderDown():
                self.slider.setValue(scene.episode)
        self.episode.setText(f"episode {scene.episode:,} of {last:,}")
        self._show_state()

    def _show_state(self) -> None:
        self.play.setText("Pause" if self._is_playing else "Play")

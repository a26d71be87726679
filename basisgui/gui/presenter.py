"""Keeps the scene in step with the study, by computing the visible page on a worker."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from basisgui.core.study.evaluator import Evaluator
from basisgui.gui.pages.catalogue import PAGES, scenes
from basisgui.gui.pages.scene import Scene
from basisgui.gui.pages.selection import CardSelection
from basisgui.gui.store import Store
from basisgui.gui.worker import Worker


class Presenter(QObject):
    """Computes a scene after each change of the study, and hands it to the widgets."""

    # Carries the new scene.
    shown = Signal(object)

    def __init__(self, store: Store, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.scene: Scene | None = None
        self.selection = CardSelection(self)
        self.worker = Worker(self, abandons_stuck_jobs=True)
        self._store = store
        self.evaluator = Evaluator()
        # Functions to call with the next complete scene.
        self._waiting: list[Callable[[Scene], None]] = []
        store.changed.connect(self.refresh)
        # What waited for a study must not be handed a later one.
        store.edited.connect(self.drop_waiting)

    @property
    def up_to_date(self) -> bool:
        return self.scene is not None and self.scene.study == self._store.study

    @property
    def _complete(self) -> Scene | None:
        """The scene, if it is of the present study and no fuller one is to come."""
        if self.scene is None or self.scene.growing or not self.up_to_date:
            return None
        return self.scene

    def refresh(self) -> None:
        """Start computing the present study's scene, in place of any earlier work."""
        work = partial(scenes, self.evaluator, self._store.study)
        title = PAGES[self._store.study.view.page].activity
        self.worker.submit(title, work, self._show, replaces_all=True)

    def with_scene(self, use: Callable[[Scene], None]) -> None:
        """Call `use` with the scene of the present study, as soon as there is one."""
        if scene := self._complete:
            use(scene)
        else:
            self._waiting.append(use)
            if not self.worker.busy:
                self.refresh()

    def drop_waiting(self) -> None:
        self._waiting.clear()

    def _show(self, scene: Scene) -> None:
        if scene.searched_for is not None:
            self._store.complete(waiting=scene.searched_for, searched=scene.study.fitting)
        # An outdated scene still gives a drag its motion, if it is of the same cards and page.
        if not scene.is_laid_out_for(self._store.study):
            return
        self.scene = scene
        self.selection.follow(scene)
        self.shown.emit(scene)
        while self._waiting and self._complete:
            self._waiting.pop(0)(scene)

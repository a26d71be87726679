"""The card of the drawer and the exports: the starred one, until the user picks another."""

from PySide6.QtCore import QObject, Signal

from basisgui.gui.pages.scene import Scene


class CardSelection(QObject):
    # The user has picked another card.
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        # The selected card of the latest scene, counted from 0.
        self.position = 0
        # A card is known by its colour, which it keeps when others come and go.
        self._colours: list[int] = []
        self._picked: int | None = None
        self._topic = ""

    def follow(self, scene: Scene) -> None:
        """Find the card in a new scene. A pick ends with its card, and with the target."""
        earlier = set(self._colours)
        self._colours = [card.colour for card in scene.study.experiment.cards]
        if len(self._colours) == len(earlier) + 1 and earlier < set(self._colours):
            # A card that has just been added is the one that the user is after.
            (self._picked,) = set(self._colours) - earlier
        if scene.topic != self._topic:
            self._picked = self._saved_pick(scene)
        if self._picked not in self._colours:
            self._picked = None
        self._topic = scene.topic

        if self._picked is None:
            self.position = next((i for i, each in enumerate(scene.captions) if each.best), 0)
        else:
            self.position = self._colours.index(self._picked)

    def _saved_pick(self, scene: Scene) -> int | None:
        """Return the colour of the card whose plots a study of many inputs was saved with."""
        position = scene.study.view.card
        if scene.held is None or position is None or position >= len(self._colours):
            return None
        return self._colours[position]

    @property
    def picked(self) -> int | None:
        """The position of the card that the user has picked; None while the star is followed."""
        return None if self._picked is None else self.position

    def pick(self, position: int) -> None:
        if position >= len(self._colours):
            return
        if self._picked != self._colours[position]:
            self._picked = self._colours[position]
            self.position = position
            self.changed.emit()

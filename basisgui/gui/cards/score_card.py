"""The scores and the star of a model's card."""

from PySide6.QtCore import QRect, Qt

from basisgui.gui.cards.frame import CardFrame
from basisgui.gui.pages.scene import Caption, ShownScore
from basisgui.gui.widgets.builders import STRETCH, column, label, row, set_tip

_NO_SCORE = ShownScore(title="", text="")


class ScoreCard(CardFrame):
    """A card with a leading score and a second one, and a star if it is the best."""

    def __init__(self) -> None:
        super().__init__()
        self.caption = Caption("")
        self.best = label(tone="accent", name="best")
        self._titles = (label(tone="muted", small=True), label(tone="muted", small=True))
        self._texts = (label(name="score"), label(name="second score"))
        self._first_line = row(self.terms, STRETCH, self._titles[0], self._texts[0], spacing=3)
        self.second_line = row(STRETCH, self._titles[1], self._texts[1], spacing=3)
        self.scores = column(self._first_line, self.second_line, STRETCH, spacing=1)

    def show_caption(self, caption: Caption) -> None:
        super().show_caption(caption)
        self.caption = caption
        first, second, *_ = (*caption.scores, _NO_SCORE, _NO_SCORE)
        for title, text, score in zip(self._titles, self._texts, (first, second), strict=True):
            title.setText(score.title)
            text.setText(score.text)
            set_tip(title, score.meaning)
            set_tip(text, score.meaning)
        # The star stands by the score that earned it.
        line = self.second_line if second.decides else self._first_line
        if line.indexOf(self.best) < 0:
            line.insertWidget(line.count() - 2, self.best)
        self.best.setText("★" if caption.best else "")
        self.best.setAccessibleDescription(caption.best)
        set_tip(self.best, caption.best)
        self._fit_titles()

    def place(self, rect: QRect) -> None:
        is_resized = rect.width() != self.width()
        super().place(rect)
        if is_resized:
            self._fit_titles()

    def _fit_titles(self) -> None:
        """In a narrow card the scores' titles are shortened, and never their numbers."""
        room = self._inner_width(self.width())
        lines = (self._first_line, self.second_line)
        for line, title, score in zip(lines, self._titles, self.caption.scores, strict=False):
            # A nested layout keeps the size that it had with the last texts.
            line.invalidate()
            left = room - (line.sizeHint().width() - title.sizeHint().width())
            title.setText(
                title.fontMetrics().elidedText(score.title, Qt.TextElideMode.ElideRight, left)
            )

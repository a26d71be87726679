"""What every card shows of its caption: size, scores, details and warnings."""

from PySide6.QtWidgets import QFrame, QLayout, QWidget

from basisgui.gui.pages.scene import Caption, ShownScore
from basisgui.gui.widgets.builders import STRETCH, column, label, row, set_text, set_tip

_NO_SCORE = ShownScore(title="", text="")


class CardFrame(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self.terms = label(name="terms")
        self.option_words = label(name="option words", wrap=True)
        self.details = label(tone="muted", name="details", small=True, wrap=True)
        self.value = label(name="value", wrap=True)
        self.warnings = label(tone="warning", name="warnings", small=True, wrap=True)

    def lay_out(self, *parts: QWidget | QLayout) -> None:
        """Puts these above the texts of the caption."""
        texts = (self.option_words, self.details, self.value, self.warnings)
        self.setLayout(column(*parts, *texts, STRETCH, spacing=3, margins=(8, 6, 6, 5)))

    def show_caption(self, caption: Caption) -> None:
        self.terms.setText(caption.terms)
        set_text(self.option_words, " · ".join(caption.options))
        set_text(self.details, "\n".join(filter(None, [*caption.details, *caption.remarks])))
        set_text(self.value, caption.value)
        set_text(self.warnings, "\n".join(caption.warnings))


class TargetCard(CardFrame):
    def __init__(self, player: QWidget) -> None:
        super().__init__()
        self.title = label("Target", name="heading")
        self.title.setMinimumHeight(24)
        self.lay_out(self.title, self.terms, player)

    def show_caption(self, caption: Caption) -> None:
        super().show_caption(caption)
        self.title.setText(caption.title)


class ScoreCard(CardFrame):
    """A card with a leading score and a second one, and a star if it is the best."""

    def __init__(self) -> None:
        super().__init__()
        self.caption = Caption("")
        self.best = label(tone="accent", name="best")
        self._titles = (label(tone="muted"), label(tone="muted"))
        self._texts = (label(name="score"), label(name="second score"))
        self._first_line = row(self.terms, STRETCH, self._titles[0], self._texts[0], spacing=4)
        self.second_line = row(STRETCH, self._titles[1], self._texts[1], spacing=4)
        self.scores = column(self._first_line, self.second_line, spacing=1, margins=(0, 0, 2, 0))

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

"""What every card shows of its caption: size, scores, details and warnings."""

from PySide6.QtWidgets import QFrame, QLayout, QWidget

from basisgui.core.selection.scores import SCORES
from basisgui.gui.pages.scene import Caption
from basisgui.gui.widgets.builders import STRETCH, column, holding, label, row, set_text, set_tip

_MEANINGS = {
    **{name: score.meaning for score in SCORES for name in (score.title, score.words)},
    "RMSE": "Root mean squared error of the learned values against the true ones.",
    "": "",
}


class CardFrame(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self.terms = label(name="terms")
        self.details = label(tone="muted", name="details", small=True, wrap=True)
        self.reading = label(name="value", wrap=True)
        self.warnings = label(tone="warning", name="warnings", small=True, wrap=True)

    def lay_out(self, *parts: QWidget | QLayout) -> None:
        parts = (*parts, self.details, self.reading, self.warnings)
        self.setLayout(column(*parts, STRETCH, spacing=3, margins=(8, 6, 6, 5)))

    def show_caption(self, caption: Caption) -> None:
        self.terms.setText(caption.terms)
        set_text(self.details, "\n".join(filter(None, [*caption.details, *caption.remarks])))
        set_text(self.reading, caption.reading)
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
    def __init__(self) -> None:
        super().__init__()
        self.score_title, self.score = label(tone="muted"), label(name="score")
        self.selection_score_title, self.selection_score = (
            label(tone="muted"),
            label(name="selection score"),
        )
        self.best = label(tone="accent", name="best")
        self._score_row = row(self.terms, STRETCH, self.score_title, self.score, spacing=4)
        self._selection_score_row = row(
            STRETCH, self.best, self.selection_score_title, self.selection_score, spacing=4
        )
        self._selection_score_line = holding(self._selection_score_row)
        self.scores = column(
            self._score_row, self._selection_score_line, spacing=1, margins=(0, 0, 2, 0)
        )

    def show_caption(self, caption: Caption) -> None:
        super().show_caption(caption)
        shown = (
            (self.score_title, self.score, caption.score_title, caption.score),
            (
                self.selection_score_title,
                self.selection_score,
                caption.selection_score_title,
                caption.selection_score,
            ),
        )
        for title_label, value_label, title, value in shown:
            title_label.setText(title)
            value_label.setText(value)
            for part in (title_label, value_label):
                set_tip(part, _MEANINGS[title])
        # The star stands by the score that earned it.
        line, place = (
            (self._selection_score_row, 1) if caption.selection_score else (self._score_row, 2)
        )
        if line.indexOf(self.best) < 0:
            line.insertWidget(place, self.best)
        self._selection_score_line.setVisible(bool(caption.selection_score))
        self.best.setText("★" if caption.best else "")
        self.best.setAccessibleDescription(caption.best)
        set_tip(self.best, caption.best)

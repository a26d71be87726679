"""What every card shows of its caption: size, score, details and warnings."""

from PySide6.QtWidgets import QFrame, QLayout, QWidget

from basisgui.gui.pages.scene import Caption
from basisgui.gui.panels.widgets import STRETCH, column, label, row, set_text, set_tip

_MEANINGS = {
    "MSE": "Mean squared error at the fitted samples.",
    "RMSE": "Root mean squared error of the learned values against the true ones.",
}


class CardFrame(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self.terms = label(name="terms")
        self.details = label(tone="muted", name="details", small=True, wrap=True)
        self.warnings = label(tone="warning", name="warnings", small=True, wrap=True)

    def lay_out(self, *parts: QWidget | QLayout) -> None:
        parts = (*parts, self.details, self.warnings)
        self.setLayout(column(*parts, STRETCH, spacing=4, margins=(8, 6, 6, 5)))

    def show_caption(self, caption: Caption) -> None:
        self.terms.setText(caption.terms)
        set_text(self.details, "\n".join(caption.details))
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


class ScoredCard(CardFrame):
    def __init__(self) -> None:
        super().__init__()
        self.score_title = label(tone="muted")
        self.score = label(name="score")
        self.best = label(tone="accent", name="best")
        self.score_row = row(
            self.terms,
            STRETCH,
            self.best,
            self.score_title,
            self.score,
            spacing=4,
            margins=(0, 0, 2, 0),
        )

    def show_caption(self, caption: Caption) -> None:
        super().show_caption(caption)
        self.score_title.setText(caption.score_title)
        self.score.setText(caption.score)
        self.best.setText("★" * bool(caption.best))
        self.best.setAccessibleDescription(caption.best)
        set_tip(self.best, caption.best)
        for part in (self.score_title, self.score):
            set_tip(part, _MEANINGS[caption.score_title])

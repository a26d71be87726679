"""The card of a basis whose terms are the features of a value function."""

from basisgui.core.study.card import FeatureCard
from basisgui.gui.cards.model_card import ModelCard
from basisgui.gui.pages.scene import Caption
from basisgui.gui.store import Store
from basisgui.gui.widgets.boxes import NumberBox


class FeatureCardView(ModelCard[FeatureCard]):
    family_path = ("basis",)

    def __init__(self, store: Store, position: int) -> None:
        super().__init__(store, position)
        self.step = NumberBox(blank="auto")
        step_row = self.add_own_row(FeatureCard, ("step_size",), self.step)
        # There is no second score, so that line has room for it.
        self.second_line.insertWidget(0, step_row, 100)

    def show_card(self, card: FeatureCard) -> None:
        super().show_card(card)
        self.step.present(card.step_size)
        self.options_button.setVisible(bool(self.offered_options()))

    def show_caption(self, caption: Caption) -> None:
        super().show_caption(caption)
        self.step.setPlaceholderText(f"{caption.step_size:g}" if caption.step_size else "auto")

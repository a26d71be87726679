"""What the three pages about fits share: the fitted cards, and the scene made of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from basisgui.core.data.dataset import Dataset
from basisgui.core.fitting.equivalence import earlier_twins
from basisgui.core.readout.inverse import solution_lines
from basisgui.core.selection.scored_fit import Failure, Result, ScoredFit, starred
from basisgui.core.study.card import FitCard
from basisgui.core.study.evaluator import Evaluation, Evaluator
from basisgui.core.study.study import Study
from basisgui.core.text import with_minus_signs
from basisgui.gui.pages.fits.captions import card_caption, short_names, target_caption, with_verdict
from basisgui.gui.pages.fits.held import middle_of
from basisgui.gui.pages.fits.readout import readout
from basisgui.gui.pages.reports import FitReport
from basisgui.gui.pages.scales import has_log_output
from basisgui.gui.pages.scene import Caption, Scene
from basisgui.gui.plots.layout import PlotCell, PlotLayout
from basisgui.gui.plots.pictures import Notice

# A card lists so many of the inputs at which its fit has a value.
_LISTED = 3


@dataclass(frozen=True)
class Comparison:
    evaluator: Evaluator
    study: Study
    evaluation: Evaluation

    @classmethod
    def of(cls, evaluator: Evaluator, study: Study) -> "Comparison":
        return cls(evaluator, study, evaluator.evaluate(study.fitting))

    @property
    def dataset(self) -> Dataset:
        return self.evaluation.dataset

    @property
    def results(self) -> list[Result]:
        return self.evaluation.results

    @property
    def fitted(self) -> list[tuple[int, FitCard, ScoredFit]]:
        """The cards that have a fit, each with its column."""
        pairs = enumerate(zip(self.evaluation.cards, self.results, strict=True), start=1)
        return [(column, card, r) for column, (card, r) in pairs if isinstance(r, ScoredFit)]

    @property
    def winner(self) -> int | None:
        """The position of the starred card. A single card needs no star."""
        winner, _ = self.evaluator.remember(starred, tuple(self.results))
        return winner if len(self.results) > 1 else None

    @property
    def point(self) -> tuple[float, ...]:
        """Where the fits are read off; empty for nowhere. Many inputs are always held somewhere."""
        at = self.study.view.at
        if len(at) == self.dataset.dimension:
            return at
        if self.dataset.dimension > 2 and self.study.view.page == "compare":
            return self.evaluator.remember(middle_of, self.dataset)
        return ()

    @property
    def inverse(self) -> float | None:
        """The output from which the fits are read backwards, if they are."""
        return self.study.view.inverse if self.dataset.dimension == 1 else None

    @property
    def in_percent(self) -> bool:
        """Whether errors are shown as a share of the value: as asked, or as suits the fits."""
        if self.study.view.percent is not None:
            return self.study.view.percent
        are_relative = all(card.method.relative for card in self.evaluation.cards)
        return are_relative or self.evaluator.remember(has_log_output, self.dataset)

    @property
    def error_cap(self) -> float:
        """The most that a scale of errors need show: any fit that errs by more is useless."""
        if self.in_percent:
            return 100.0
        low, high = self.dataset.fitted.extremes
        return 0.65 * (high - low) or math.inf

    def failure_notices(self, rows: int) -> list[PlotCell]:
        """Return a notice in place of the plots of each card that has no fit."""
        columns = [c for c, r in enumerate(self.results, start=1) if isinstance(r, Failure)]
        return [PlotCell(Notice("No fit"), row=0, column=column, rows=rows) for column in columns]

    def scene(
        self,
        cells: Sequence[PlotCell],
        heights: tuple[float, ...],
        warnings: dict[int, tuple[str, ...]] | None = None,
    ) -> Scene:
        """Return the scene of these plots. `warnings` are those that drawing found, by column."""
        captions = []
        for position in range(len(self.results)):
            caption = self._caption(position)
            drawn = (warnings or {}).get(position + 1, ())
            captions.append(replace(caption, warnings=(*caption.warnings, *drawn)))
        source = self.study.fitting.source
        title = f"f = {self.dataset.observations.formula}"
        if source.kind == "table":
            title = source.name
        return Scene(
            study=self.study,
            title=title,
            target=target_caption(self.dataset),
            captions=tuple(captions),
            plots=PlotLayout(tuple(cells), heights, partial(readout, self.dataset, self.fitted)),
            report=FitReport(cards=self.evaluation.cards, results=self.results, winner=self.winner),
            dataset=self.dataset,
        )

    def _caption(self, position: int) -> Caption:
        remember, cards = self.evaluator.remember, self.evaluation.cards
        card, result = cards[position], self.results[position]
        caption = card_caption(
            card,
            result,
            self.point,
            wants_bands=self.study.view.bands,
            beside_minimax=any(each.method.loss == "max" for each in cards),
        )
        if self.inverse is not None and isinstance(result, ScoredFit):
            names = short_names(self.dataset)
            lines = remember(solution_lines, result.fit, self.inverse, _LISTED, names)
            caption = replace(caption, value=with_minus_signs("\n".join(lines)))

        _, reasons = remember(starred, tuple(self.results))
        is_star = position == self.winner
        caption = with_verdict(
            caption, card, self.dataset, reasons[position], is_star, alone=len(cards) == 1
        )

        fits = tuple(each.fit if isinstance(each, ScoredFit) else None for each in self.results)
        if (twin := remember(earlier_twins, fits)[position]) is not None:
            remark = f"Same functions as card {twin + 1}."
            caption = replace(caption, remarks=(*caption.remarks, remark))
        return caption


def with_picked_samples(study: Study, ids: list[int]) -> Study:
    """Return the study with those samples of its table excluded, or restored if they were."""
    source = study.fitting.source
    if source.kind != "table":
        return study
    return study.setting(("fitting", "source"), source.toggling(ids))

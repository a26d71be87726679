"""What the three pages about fits share: the fitted cards, and the cursor."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from basisgui.core.data.dataset import Dataset
from basisgui.core.data.samples import Grid, Samples
from basisgui.core.fitting.equivalence import earlier_twins
from basisgui.core.readout.inverse import solution_lines
from basisgui.core.selection.scored_fit import Failure, Result, ScoredFit, starred
from basisgui.core.study.card import FitCard
from basisgui.core.study.evaluator import Evaluation, Evaluator
from basisgui.core.study.study import Study
from basisgui.core.text import with_minus_signs
from basisgui.gui.pages.fits.captions import card_caption, short_names, target_caption, with_verdict
from basisgui.gui.pages.fits.held import middle_of
from basisgui.gui.pages.reports import FitReport
from basisgui.gui.pages.scales import coordinate_text, has_log_output
from basisgui.gui.pages.scene import Scene
from basisgui.gui.plots.layout import PlotCell, PlotLayout, ReadoutItem
from basisgui.gui.plots.pictures import Notice

_MAX_SEARCHED = 200_000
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
        """In place of the plots of each card that has no fit."""
        columns = [c for c, r in enumerate(self.results, start=1) if isinstance(r, Failure)]
        return [PlotCell(Notice("No fit"), row=0, column=column, rows=rows) for column in columns]

    def scene(
        self,
        cells: Sequence[PlotCell],
        heights: tuple[float, ...],
        warnings: dict[int, tuple[str, ...]] | None = None,
    ) -> Scene:
        """`warnings` are those that drawing has found, by column."""
        cards = self.evaluation.cards
        fits = tuple(r.fit if isinstance(r, ScoredFit) else None for r in self.results)
        twins = self.evaluator.remember(earlier_twins, fits)
        winner, reasons = self.evaluator.remember(starred, tuple(self.results))
        if len(cards) == 1:
            winner = None
        has_minimax = any(card.method.loss == "max" for card in cards)
        captions = []
        for position, (card, result) in enumerate(zip(cards, self.results, strict=True)):
            caption = card_caption(
                card,
                result,
                self.point,
                wants_bands=self.study.view.bands,
                beside_minimax=has_minimax,
            )
            if self.inverse is not None and isinstance(result, ScoredFit):
                lines = self.evaluator.remember(
                    solution_lines, result.fit, self.inverse, _LISTED, short_names(self.dataset)
                )
                caption = replace(caption, value=with_minus_signs("\n".join(lines)))
            caption = with_verdict(
                caption, card, self.dataset, reasons[position], position == winner
            )
            if (twin := twins[position]) is not None:
                remark = f"Same functions as card {twin + 1}."
                caption = replace(caption, remarks=(*caption.remarks, remark))
            drawn = (warnings or {}).get(position + 1, ())
            captions.append(replace(caption, warnings=(*caption.warnings, *drawn)))
        source = self.study.fitting.source
        return Scene(
            study=self.study,
            title=source.name
            if source.kind == "table"
            else f"f = {self.dataset.observations.formula}",
            target=target_caption(self.dataset),
            captions=tuple(captions),
            plots=PlotLayout(tuple(cells), heights, partial(_probe, self)),
            report=FitReport(cards=cards, results=self.results, winner=winner),
            dataset=self.dataset,
        )


def _probe(comparison: Comparison, position: tuple[float, ...]) -> list[ReadoutItem]:
    observations = comparison.dataset.observations
    if len(position) != comparison.dataset.dimension:
        return []
    if observations.truth is None:
        position, target = _nearest_sample(observations.samples, position)
    point = [np.array([x]) for x in position]
    if observations.truth is not None:
        target = float(observations.truth(point)[0])
    probed = [
        ReadoutItem(
            n, coordinate_text(observations, a, position[a], 3 if observations.truth else 8)
        )
        for a, n in enumerate(observations.input_names)
    ]
    probed.append(ReadoutItem("target", _value_text(target)))
    with np.errstate(all="ignore"):
        for _, card, scored in comparison.fitted:
            probed.append(
                ReadoutItem(
                    scored.fit.name, _value_text(scored.fit.model.at(point)[0]), card.colour
                )
            )
    return probed


def _nearest_sample(
    samples: Samples, position: tuple[float, ...]
) -> tuple[tuple[float, ...], float]:
    """A table has values only at its samples, so the readout snaps to one."""
    if isinstance(samples, Grid):
        cell = [
            np.abs(x - at).argmin() for x, at in zip(samples.coordinates, position, strict=True)
        ]
        index = np.ravel_multi_index(cell, samples.values.shape)
    else:
        stride = -(-samples.count // _MAX_SEARCHED)
        inputs = zip(samples.coordinates, position, samples.span, strict=True)
        index = stride * np.argmin(sum(((x[::stride] - at) / s.width) ** 2 for x, at, s in inputs))
    nearest = samples.rows(np.array([index]))
    return tuple(float(x[0]) for x in nearest.coordinates), float(nearest.values[0])


def _value_text(value: float) -> str:
    return f"{value:.6g}" if np.isfinite(value) else "undefined"


def with_picked_samples(study: Study, ids: list[int]) -> Study:
    source = study.fitting.source
    if source.kind != "table":
        return study
    return study.setting(("fitting", "source"), source.toggling(ids))

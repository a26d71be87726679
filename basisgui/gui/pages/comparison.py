"""What the three pages about fits share: the fitted cards, their captions and the cursor."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from basisgui.core.data.dataset import Dataset
from basisgui.core.data.samples import Grid, Samples
from basisgui.core.fitting import uncertainty
from basisgui.core.fitting.fit import Fit
from basisgui.core.selection.point_estimate import estimate_at
from basisgui.core.selection.scored_fit import Failure, Result, ScoredFit, best_of
from basisgui.core.selection.scores import selection_score_of
from basisgui.core.selection.spans import earlier_twins
from basisgui.core.study.card import Card
from basisgui.core.study.evaluator import Evaluator
from basisgui.core.study.study import Study
from basisgui.core.text import counted, score_text
from basisgui.gui.pages.reports import FitReport
from basisgui.gui.pages.scales import coordinate_text
from basisgui.gui.pages.scene import Caption, Scene
from basisgui.gui.plots.pictures import PlotCell, PlotLayout, ReadoutItem

_MAX_SEARCHED = 200_000


@dataclass(frozen=True)
class Comparison:
    evaluator: Evaluator
    study: Study
    dataset: Dataset
    results: list[Result]

    @classmethod
    def of(cls, evaluator: Evaluator, study: Study) -> "Comparison":
        return cls(evaluator, study, evaluator.dataset(study), evaluator.results(study))

    @property
    def fitted(self) -> list[tuple[int, Card, ScoredFit]]:
        """The cards that have a fit, each with its column."""
        pairs = enumerate(zip(self.study.cards, self.results, strict=True), start=1)
        return [(column, card, r) for column, (card, r) in pairs if isinstance(r, ScoredFit)]

    @property
    def point(self) -> tuple[float, ...]:
        at = self.study.view.at
        return at if len(at) == self.dataset.dimension else ()

    def scene(
        self,
        cells: Sequence[PlotCell],
        heights: tuple[float, ...],
        warnings: dict[int, tuple[str, ...]] | None = None,
    ) -> Scene:
        """`warnings` are those that drawing has found, by column."""
        fits = tuple(r.fit if isinstance(r, ScoredFit) else None for r in self.results)
        twins = self.evaluator.remember(earlier_twins, fits)
        best = best_of(self.results) if len(self.results) > 1 else None
        winner = fits.index(best.fit) if best else None
        captions = tuple(
            self._caption(i, twin, i == winner, (warnings or {}).get(i + 1, ()))
            for i, twin in enumerate(twins)
        )
        source = self.study.source
        return Scene(
            self.study,
            f"f = {source.reading}" if source.kind == "formula" else source.name,
            _target_caption(self.dataset),
            captions,
            PlotLayout(tuple(cells), heights, partial(_probe, self)),
            FitReport(self.study.cards, self.results, winner),
            self.dataset,
        )

    def _caption(self, i: int, twin: int | None, best: bool, warnings: tuple[str, ...]) -> Caption:
        card, result = self.study.cards[i], self.results[i]
        if isinstance(result, Failure):
            return Caption(card.basis.title, warnings=(result.message,), order=card.basis.order)
        fit, details, remarks = result.fit, [], [result.reason]
        if self.dataset.held_out is not None:
            details.append(f"held-out {score_text(result.held_out_mse)}")
        if fit.reduced_chi2 is not None:
            details.append(f"reduced χ² {fit.reduced_chi2:.4g}")
        if twin is not None:
            remarks.append(f"Same functions as card {twin + 1}.")
        value, doubt = self._reading(fit)
        return Caption(
            card.basis.title,
            tuple(details),
            (*fit.notes, *warnings, *filter(None, [doubt])),
            tuple(remarks),
            value,
            fit.order,
            fit.ridge,
            terms=counted(fit.terms, "term"),
            score=score_text(fit.mse),
            selection_score_title=selection_score_of(self.dataset).words,
            selection_score=score_text(result.selection_score),
            best=f"Best: the least {selection_score_of(self.dataset).words}." if best else "",
        )

    def _reading(self, fit: Fit) -> tuple[str, str]:
        """The value at the chosen point; and what stands against it, or against bands."""
        if not self.point:
            wants_bands = self.study.view.bands and len(fit.domain) == 1
            cause = uncertainty.obstacle(fit) if wants_bands else ""
            return "", cause and f"No band: {cause}."
        reading = estimate_at(fit, self.point)
        if reading.value is None or reading.confidence is None:
            return f"f({self._place(self.point)}) = {reading.text}", reading.note
        # As many digits as the interval leaves any meaning to, and one more.
        precision = abs(reading.value) / reading.confidence if reading.confidence else math.inf
        digits = math.ceil(math.log10(min(max(precision, 1), 1e10))) + 2
        value = f"{reading.value:.{digits}g} ± {reading.confidence:.2g}".replace(" ", "\xa0")
        text = (
            f"f({self._place(self.point)}) = {value}\nnew sample ± {reading.prediction:.2g} (95%)"
        )
        return text, reading.note

    def _place(self, point: tuple[float, ...]) -> str:
        seen = self.dataset.observations
        return ", ".join(coordinate_text(seen, axis, x, 8) for axis, x in enumerate(point))


def _target_caption(dataset: Dataset) -> Caption:
    seen, samples = dataset.observations, dataset.observations.samples
    details = []
    if isinstance(samples, Grid):
        details.append(f"on a {' × '.join(map(str, samples.values.shape))} grid")
    for mask, kind in ((dataset.held_out, "held out"), (dataset.excluded, "excluded")):
        if mask is not None:
            details.append(f"and {int(mask.sum()):,} {kind}")
    if samples.sigma is not None:
        details.append("weighted by 1/σ²")
    count = counted(dataset.fitted.count, "sample")
    # A table's notes are about how it was read, and stand in the Data tab.
    warnings = (
        seen.notes
        if seen.truth
        else ([f"{seen.skipped:,} unusable, and skipped."] if seen.skipped else [])
    )
    return Caption("Target", tuple(details), tuple(warnings), terms=count, score="", score_title="")


def _probe(comparison: Comparison, position: tuple[float, ...]) -> list[ReadoutItem]:
    seen = comparison.dataset.observations
    if len(position) != comparison.dataset.dimension:
        return []
    if seen.truth is None:
        position, target = _nearest_sample(seen.samples, position)
    point = [np.array([x]) for x in position]
    if seen.truth is not None:
        target = float(seen.truth(point)[0])
    probed = [
        ReadoutItem(n, coordinate_text(seen, a, position[a], 3 if seen.truth else 8))
        for a, n in enumerate(seen.input_names)
    ]
    probed.append(ReadoutItem("target", _value_text(target)))
    with np.errstate(all="ignore"):
        for _, card, scored in comparison.fitted:
            probed.append(
                ReadoutItem(card.basis.title, _value_text(scored.fit.at(point)[0]), card.colour)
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
    source = study.source
    return study.but(source=source.toggling(ids)) if source.kind == "table" else study

"""A finished fit, in the user's units: its predictions, weights and scores."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from basisgui.core.bases.periodic import Periodic
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.dates import date_text
from basisgui.core.export.accuracy import Measure
from basisgui.core.export.code import Code, export_model, operations_of
from basisgui.core.fitting.estimate import Estimate
from basisgui.core.fitting.losses.catalogue import LOSSES
from basisgui.core.fitting.method import Method
from basisgui.core.fitting.results.largest_error import Extremes, error_extremes
from basisgui.core.fitting.results.weights import Weights
from basisgui.core.formula.operations import Operations
from basisgui.core.models.model import Model
from basisgui.core.models.transformed import Scales
from basisgui.core.models.transforms.linear import LINEAR
from basisgui.core.text import counted

_LISTED_OUTLIERS = 5


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Weights):
    """A model that was fitted to samples. Scores are computed when they are first read, and a
    score that is undefined for this fit is None.

    >>> import basisgui
    >>> fit = basisgui.fit([10, 20, 30], [23, 43, 63], "poly:1")
    >>> fit.labels, fit.weights.tolist()
    (['1', 'x'], [3.0, 2.0])
    """

    method: Method
    model: Model
    dataset: Dataset
    # The same model on the scales that it was fitted on.
    estimate: Estimate
    scales: Scales

    def __repr__(self) -> str:
        return f"<Fit {self.spec}: {counted(self.terms, 'term')}, MSE {self.mse:.6g}>"

    @property
    def spec(self) -> str:
        """The whole method as one string; given to `basisgui.fit`, it reproduces this fit."""
        return str(self.method)

    @property
    def order(self) -> int | None:
        """None for a family that has no order."""
        return self.method.family.order_if_any

    @property
    def ridge(self) -> float:
        """The strength of ridge that was used; 0 for none."""
        return self.estimate.ridge

    @property
    def period(self) -> float | None:
        """The length of one cycle in the input's units, days for a date; None if it has none."""
        family = self.method.family
        is_in_own_units = all(scale is LINEAR for scale in self.scales.inputs)
        if isinstance(family, Periodic) and is_in_own_units and self.order != 0:
            return family.period_length
        return None

    @property
    def outliers(self) -> list[int]:
        """The samples that a robust fit set aside, by their position from 0 in the data."""
        positions = self.dataset.observed_positions(self.estimate.outliers)
        rows = self.dataset.observations.rows
        # The cells of a matrix share their rows, and go by their own positions.
        if len(positions) and rows is not None and rows.max() + 1 >= rows.size:
            positions = np.sort(rows.ravel()[positions])
        return positions.tolist()

    @property
    def notes(self) -> list[str]:
        """What a user should know about the fit, in plain sentences."""
        return [*self.estimate.notes, *self._outlier_notes()]

    @property
    def option_words(self) -> list[str]:
        """A few words for each option that is not at its default, and the count of outliers."""
        observations = self.dataset.observations
        words = self.method.option_words(observations.input_names, observations.output_name)
        if self.period and isinstance(family := self.method.family, Periodic):
            shown = family.period_words(is_date=self.dataset.inputs[0].is_date)
            words = [shown if word.startswith("period ") else word for word in words]
        if self.estimate.outliers is not None:
            count = counted(len(self.outliers), "outlier") if self.outliers else "no outliers"
            words[words.index(LOSSES[self.method.loss].title)] += f", {count}"
        return words

    @property
    def name(self) -> str:
        """What people call the model, such as "Polynomial 2, log y"."""
        return ", ".join([self.method.family.heading, *self.option_words])

    @cached_property
    def extremes(self) -> Extremes:
        """The largest error and where it is reached: anywhere in the domain of a formula without
        noise, and else at the samples. Under `relative` it is a share of the value.
        """
        return self._extremes(of_formula=self.dataset.observations.exact)

    @cached_property
    def true_max_error(self) -> float | None:
        """For a formula, the largest error anywhere in the domain; relative under `relative`."""
        observations = self.dataset.observations
        if observations.truth is None:
            return None
        return (self.extremes if observations.exact else self._extremes(of_formula=True)).largest

    def _extremes(self, of_formula: bool) -> Extremes:
        return error_extremes(
            self.model,
            self.dataset,
            terms=self.terms,
            relative=self.method.relative,
            of_formula=of_formula,
        )

    def with_note(self, note: str) -> "Fit":
        return replace(self, estimate=replace(self.estimate, notes=(*self.estimate.notes, note)))

    def export(
        self, language: str = "python", digits: int | None = None, plain: bool = False
    ) -> str:
        """The fit as "python", "c", "c-float", "excel", "excel-semicolon" or "latex".

        `digits` limits the significant digits, and `plain` writes a polynomial in powers of the
        unscaled inputs.

        >>> import basisgui
        >>> print(basisgui.fit([0, 1], [1, 3], "poly:1").export("excel", plain=True), end="")
        =1+2*A2
        """
        return self.code(language, digits, plain).text

    def code(self, language: str, digits: int | None = None, plain: bool = False) -> Code:
        """As `export`, with how far the code strays from the fit."""
        summary = f"MSE {self.mse:.6g} on {counted(self.samples.count, 'sample')}."
        terms = counted(self.terms, "term")
        if self.method.ridge == "auto":
            terms += f", ridge {self.ridge:g}"
        remarks = [f"Basis {self.spec} ({terms}).", *self.notes]
        return export_model(
            self.model,
            self.dataset,
            language=language,
            title=f"{LOSSES[self.method.loss].adjective} fit made with basisgui.",
            summary=summary,
            remarks=remarks,
            measure=Measure(self.method.relative, self.extremes.points, self.extremes.values),
            root=self._root,
            digits=digits,
            plain=plain,
        )

    @cached_property
    def operations(self) -> Operations:
        """The additions, multiplications and so on that its exported code takes for one point."""
        return operations_of(self.model, self._root)

    @property
    def _root(self) -> float | None:
        """The one zero of a target in one input, beside which a relative error must hold."""
        zeros = self.extremes.zeros
        if zeros.shape != (1, 1) or not self.scales.are_linear:
            return None
        return float(f"{zeros[0, 0]:.15g}")

    def _outlier_notes(self) -> list[str]:
        """How many samples were set aside and, for a few along one input, where."""
        outliers = self.estimate.outliers
        if outliers is None or not len(outliers):
            return []
        note = f"Set aside {counted(len(outliers), 'outlier')}"
        if self.dataset.dimension == 1 and len(outliers) <= _LISTED_OUTLIERS:
            places = self.samples.coordinates[0][outliers].tolist()
            text = date_text if self.dataset.inputs[0].is_date else "{:.7g}".format
            note += f", at x = {', '.join(map(text, places))}"
        return [note + "."]

"""A finished fit, in the user's units: its predictions, weights and scores."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Coordinates, Mask
from basisgui.core.bases.periodic import Periodic
from basisgui.core.bases.typed import TypedText
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.dates import date_text
from basisgui.core.data.domain import Domain
from basisgui.core.data.from_arrays import Inputs, as_points
from basisgui.core.errors import InputError
from basisgui.core.export.accuracy import Measure
from basisgui.core.export.code import Code, export_model, operations_of
from basisgui.core.fitting import significance
from basisgui.core.fitting.estimate import Estimate
from basisgui.core.fitting.inference import HalfWidths
from basisgui.core.fitting.inverse import Solution, solutions
from basisgui.core.fitting.largest_error import Extremes, error_extremes
from basisgui.core.fitting.losses.catalogue import LOSSES
from basisgui.core.fitting.method import Method
from basisgui.core.fitting.scoring import Scoring
from basisgui.core.formula.operations import Operations
from basisgui.core.models.model import Model
from basisgui.core.models.transformed import Scales
from basisgui.core.models.transforms.linear import LINEAR
from basisgui.core.text import counted

Band = tuple[Array, Array]

_LISTED_OUTLIERS = 5

# A fit is searched for a value at some points for each sample and term, within these limits.
_LEAST_POINTS, _MOST_POINTS = 1001, 20_001


class Bands(NamedTuple):
    """The (low, high) ends of 95% intervals: for the fitted curve, and for a new measurement."""

    confidence: Band
    prediction: Band


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Scoring):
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
        return f"<Fit {self.spec}: {self.terms} terms, MSE {self.mse:.6g}>"

    @property
    def spec(self) -> str:
        """The whole method as one string; given to `basisgui.fit`, it reproduces this fit."""
        return str(self.method)

    @property
    def domain(self) -> Domain:
        """The (low, high) range of each input."""
        return self.model.domain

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

    @property
    def labels(self) -> list[str]:
        """The term that each weight belongs to."""
        return self.model.labels

    @property
    def named_labels(self) -> list[str]:
        """The labels, with each input under its column's name."""
        if isinstance(self.method.family, TypedText):
            return self.labels
        return significance.in_names(self.labels, self.dataset.observations.input_names)

    @property
    def scaling(self) -> str:
        """The definition of any scaled inputs that the labels use."""
        return self.model.scaling

    @property
    def weights(self) -> Array:
        """One for each label. For `poly`, the coefficients of powers of the inputs as given."""
        return self.model.weights

    @cached_property
    def standard_errors(self) -> Array | None:
        """One for each weight, assuming independent errors."""
        return self.inference.standard_errors if self.inference else None

    @cached_property
    def p_values(self) -> Array | None:
        """For each weight, the two-sided p value of the test that it is 0.

        None where that test does not hold: without noise or standard errors, or under a penalty.
        """
        errors = self.standard_errors
        if errors is None or self.inference is None or self.dataset.observations.exact:
            return None
        return significance.p_values(self.weights, errors, self.inference)

    @property
    def weight_intervals(self) -> Band | None:
        """The (low, high) ends of each weight's 95% interval, wherever there are p values."""
        if self.p_values is None or self.standard_errors is None or self.inference is None:
            return None
        half_widths = self.inference.quantile(self.inference.residual_dof) * self.standard_errors
        return self.weights - half_widths, self.weights + half_widths

    @property
    def weight_notes(self) -> list[str]:
        """What to say wherever the weights are shown."""
        notes = []
        if reason := self.no_interval_reason:
            notes.append(f"No standard errors: {reason}.")
        if not np.isfinite(self.weights).all():
            return [*notes, "Some weights are too large for float64."]
        ends = self.scales.output.forward(np.array(self.samples.extremes))
        return notes + self.model.weight_notes(float(np.abs(ends).max()))

    def predict(self, points: Inputs) -> Array:
        """The values at points of shape (n,) or (n, k), at one point, or on a tuple of axes.

        >>> import basisgui
        >>> basisgui.fit([0, 1, 2], [0, 1, 4], "poly:2").predict([3, 4]).round(9).tolist()
        [9.0, 16.0]
        """
        coordinates, shape = as_points(points, len(self.domain))
        is_grid = shape is None
        with np.errstate(all="ignore"):
            values = self.model.on(coordinates) if is_grid else self.model.at(coordinates)
        for x in np.ix_(*coordinates) if is_grid else coordinates:
            np.copyto(values, np.nan, where=np.isnan(x))
        return values if shape is None else values.reshape(shape)[()]

    @property
    def no_interval_reason(self) -> str:
        """Why the fit has no intervals and no standard errors; empty if it has."""
        if self.inference is None:
            return "this is not a fit by least squares"
        return self.inference.no_interval_reason

    def bands(self, points: Inputs) -> Bands:
        """The (low, high) ends of the 95% confidence and prediction intervals at points.

        They allow for residuals that follow one another along a single input. Under a transformed
        output they are not symmetric about the fit.
        """
        return self.bands_at(as_points(points, len(self.domain), grids=False)[0])

    def interval(self, points: Inputs) -> HalfWidths:
        """Half the widths of the `bands` at points of shape (n,) or (n, k)."""
        coordinates, _ = as_points(points, len(self.domain), grids=False)
        if self.scales.output is LINEAR:
            return self._half_widths(coordinates)[1]
        return HalfWidths(*((high - low) / 2 for low, high in self.bands_at(coordinates)))

    def bands_at(self, points: Coordinates) -> Bands:
        """As `bands`, for an array per input."""
        centre, half_widths = self._half_widths(points)
        with np.errstate(all="ignore"):
            return Bands(*(self.scales.output.inverse_band(centre, h) for h in half_widths))

    def inverse(self, value: float) -> list[Solution]:
        """Return every input in the domain at which a fit of one input has the value.

        Each is an (x, low, high), with the 95% interval for a new measurement of that value.

        >>> import basisgui
        >>> fit = basisgui.fit([-2, -1, 0, 1, 2], [4, 1, 0, 1, 4], "poly:2")
        >>> [round(solution.x, 9) for solution in fit.inverse(2.25)]
        [-1.5, 1.5]
        """
        if len(self.domain) > 1:
            raise InputError("Only a fit of one input can be read backwards.")
        if not np.isfinite(value):
            raise InputError("The value to read back from must be a finite number.")

        def admits(x: Array) -> Mask:
            low, high = self.bands_at([x]).prediction
            return (low <= value) & (value <= high)

        points = max(_LEAST_POINTS, 8 * self.terms, min(4 * self.samples.count, _MOST_POINTS))
        return solutions(
            curve=lambda x: self.model.at([x]),
            admits=None if self.no_interval_reason else admits,
            span=self.domain[0],
            value=value,
            points=points,
        )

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

    def _half_widths(self, points: Coordinates) -> tuple[Array, HalfWidths]:
        """The fit's values and the half-widths around them, on the scale that it was fitted on."""
        if self.inference is None or self.no_interval_reason:
            raise InputError(f"No interval: {self.no_interval_reason}.")
        with np.errstate(all="ignore"):
            points = self.scales.points(points)
            centre = self.estimate.model.at(points)
            return centre, self.inference.half_widths(points, self._new_row_scale(centre))

    def _new_row_scale(self, centre: Array) -> Array | float:
        """The scale of a new sample's row, which is taken to have the median σ if there is one."""
        if self.method.relative:
            return np.abs(centre)
        assert self.inference is not None
        sigma = self.inference.samples.sigma
        return 1.0 if sigma is None else float(np.median(sigma))

"""A fit read off at new inputs, with its intervals, and read backwards from an output."""

from typing import Any, NamedTuple, cast

import numpy as np

from basisgui.core.arrays import Array, Coordinates, Mask
from basisgui.core.data.domain import Domain
from basisgui.core.data.from_arrays import Inputs, as_points, column_names
from basisgui.core.errors import InputError
from basisgui.core.fitting.inference.inference import HalfWidths
from basisgui.core.fitting.method import Method
from basisgui.core.fitting.results.inverse import Solution, solutions
from basisgui.core.fitting.results.scoring import Scoring
from basisgui.core.models.transforms.linear import LINEAR

Band = tuple[Array, Array]

# A fit is searched for a value at some points for each sample and term, within these limits.
_LEAST_POINTS = 1001
_MOST_POINTS = 20_001


class Bands(NamedTuple):
    """The (low, high) ends of 95% intervals: for the fitted curve, and for a new measurement."""

    confidence: Band
    prediction: Band


class Predictions(Scoring):
    """The part of a Fit that gives values and their intervals."""

    method: Method

    @property
    def domain(self) -> Domain:
        """The (low, high) range of each input."""
        return self.model.domain

    @property
    def residuals(self) -> Array:
        """Each fitted value less the fit, in the order of the samples that were fitted."""
        with np.errstate(all="ignore"):
            return self.model.residuals(self.samples)

    def predict(self, points: Inputs) -> Array:
        """The values at points of shape (n,) or (n, k), at one point, or on a tuple of axes.

        >>> import basisgui
        >>> basisgui.fit([0, 1, 2], [0, 1, 4], "poly:2").predict([3, 4]).round(9).tolist()
        [9.0, 16.0]
        """
        coordinates, shape = self._as_points(points)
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
        return self.bands_at(self._as_points(points, grids=False)[0])

    def interval(self, points: Inputs) -> HalfWidths:
        """Half the widths of the `bands` at points of shape (n,) or (n, k)."""
        coordinates, _ = self._as_points(points, grids=False)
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

    def _as_points(
        self, points: Inputs, grids: bool = True
    ) -> tuple[list[Array], tuple[int, ...] | None]:
        """As `as_points`. The columns of a data frame go by name, if it has those of the inputs."""
        names = self.dataset.observations.input_names
        if set(names) <= set(column_names(points)):
            points = cast(Any, points)[list(names)]
        return as_points(points, len(self.domain), grids)

    def _half_widths(self, points: Coordinates) -> tuple[Array, HalfWidths]:
        """The fit's values and the half-widths around them, on the scale that it was fitted on."""
        if self.inference is None or self.no_interval_reason:
            raise InputError(f"No interval: {self.no_interval_reason}.")
        with np.errstate(all="ignore"):
            points = self.scales.points(points)
            centre = self.estimate.model.at(points)
            scale = self._new_row_scale(centre)
            if noise := self.estimate.noise:
                scale = scale * noise.at(centre, points)
            return centre, self.inference.half_widths(points, scale)

    def _new_row_scale(self, centre: Array) -> Array | float:
        """The scale of a new sample's row, which is taken to have the median σ if there is one."""
        if self.method.relative:
            return np.abs(centre)
        assert self.inference is not None
        sigma = self.inference.samples.sigma
        return 1.0 if sigma is None else float(np.median(sigma))

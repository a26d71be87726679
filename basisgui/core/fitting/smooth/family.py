"""The smooth family: what it is called, and how its fit becomes an estimate."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.bases.periodic import Periodic
from basisgui.core.bases.poly import Poly
from basisgui.core.data.bins import binned
from basisgui.core.data.places import Places, places_of
from basisgui.core.errors import InputError
from basisgui.core.fitting.estimate import Estimate, Estimator
from basisgui.core.fitting.inference.inference import CovarianceInference
from basisgui.core.fitting.problem import Problem
from basisgui.core.fitting.smooth.curve import FEWEST_KNOTS, Curve, fit_curve
from basisgui.core.fitting.smooth.seasons import fit_seasonal
from basisgui.core.fitting.smooth.surface import Surface, fit_surface
from basisgui.core.fitting.solving.least_squares import least_squares
from basisgui.core.linalg.evidence import (
    least_squares_evidence,
    least_squares_floor,
    log_likelihood,
)
from basisgui.core.models.curve import CurveModel, Seasons
from basisgui.core.models.surface import SurfaceModel
from basisgui.core.threads import threads_for

# More places than this are merged into bins: for a curve alone, and for one with seasons.
_MOST_PLACES, _MOST_SEASONAL_PLACES = 4096, 16_384
_TYPICAL_TERMS = 100
# Each input brings three settings to tune, and a dozen waves.
_MOST_INPUTS = 80


class Smooth(Periodic, Estimator):
    family = "smooth"
    family_title = "Smooth"
    description = (
        "Follows the data as closely as their noise allows: the choice when no form is known"
    )
    lowest_order = None
    is_nonparametric = True
    unused_options = ("sparse", "parity", "ridge")

    order: int = 0

    @classmethod
    def variants(cls) -> list[Self]:
        return [cls()]

    def term_count(self, dimension: int) -> int:
        """Only a guide: the samples decide."""
        return FEWEST_KNOTS

    def check_size(self, dimension: int) -> None:
        if dimension > _MOST_INPUTS:
            raise InputError(f"A smooth fit takes up to {_MOST_INPUTS} inputs, not {dimension:,}.")

    def least_squares(self, problem: Problem) -> Estimate:
        if problem.ridge:
            raise InputError("A smooth fit sets its own penalty, so it takes no ridge.")
        if self.period and len(problem.inputs) > 1:
            raise InputError("A smooth fit takes a period only with one input.")
        samples = problem.samples
        varying = [axis for axis, (low, high) in enumerate(samples.span) if high > low]
        if len(varying) != 1:
            places = places_of(samples)
        elif period := self.period_length:
            places = binned(samples, varying[0], _MOST_SEASONAL_PLACES, period)
        else:
            places = binned(samples, varying[0], _MOST_PLACES)
        if places.total_squares <= least_squares_floor(places) or not varying:
            return self._polynomial(problem, order=0)
        if places.count == 2:
            return self._polynomial(problem, order=1)
        with threads_for(_TYPICAL_TERMS, _TYPICAL_TERMS):
            if len(varying) == 1:
                return self._curve(problem, places, axis=varying[0])
            return self._surface(problem, places)

    def _polynomial(self, problem: Problem, order: int) -> Estimate:
        """For samples that hold nothing to smooth."""
        return replace(
            least_squares(Poly(order=order), replace(problem, constraints=None)), family=self
        )

    def _curve(self, problem: Problem, places: Places, axis: int) -> Estimate:
        curve: Curve
        if period := self.period_length:
            curve, seasons = fit_seasonal(problem.samples, places, period)
        else:
            curve, seasons = fit_curve(places, np.empty((places.count, 0))), Seasons()
        coefficients = places.deviation * curve.weights
        coefficients[: len(curve.splines.knots)] += places.mean
        model = CurveModel(
            domain=problem.domain,
            axis=axis,
            span=places.span[0],
            splines=curve.straightened,
            seasons=seasons,
            coefficients=coefficients,
        )
        return Estimate(
            family=self,
            model=model,
            inference=_inference(model, problem, places, curve),
            complexity=_curve_complexity(curve),
        )

    def _surface(self, problem: Problem, places: Places) -> Estimate:
        surface = fit_surface(places)
        coefficients = places.deviation * surface.weights
        coefficients[0] += places.mean
        model = SurfaceModel(
            domain=problem.domain,
            span=places.span,
            terms=surface.terms,
            coefficients=coefficients,
        )
        return Estimate(
            family=self,
            model=model,
            inference=_inference(model, problem, places, surface),
            complexity=_complexity(places, surface.squares, surface.log_evidence),
        )


@dataclass(frozen=True, eq=False)
class SmoothInference(CovarianceInference):
    model: CurveModel | SurfaceModel
    fitted: Curve | Surface
    # Of a row that the places give weight 1.
    row_scale: float

    def unexpressed_variance(self, points: Coordinates) -> Array:
        return self.row_scale**2 * self.fitted.remainder(self.model.units(points))


def _inference(
    model: CurveModel | SurfaceModel,
    problem: Problem,
    places: Places,
    fitted: Curve | Surface,
) -> SmoothInference:
    """From variances for rows of weight 1, as the places count weights."""
    root = fitted.covariance_root
    if root.shape[1] > len(root):
        # A triangle gives the same covariance with fewer columns.
        root = np.asarray(np.linalg.qr(root.T, mode="r")).T
    return SmoothInference(
        model=model,
        samples=problem.samples,
        # The penalty determines whatever the samples do not.
        rank=model.term_count,
        effective_dof=fitted.effective_dof,
        root=places.row_scale * root,
        fitted=fitted,
        row_scale=places.row_scale,
    )


def _curve_complexity(curve: Curve) -> float:
    """Never so low that a nearly straight curve would beat the line itself."""
    places = curve.places
    squares = np.array([curve.squares + least_squares_floor(places)])
    as_line = float(least_squares_evidence(places, squares, terms=np.array([2]))[0])
    log_evidence = min(curve.log_evidence, as_line - curve.effective_dof)
    return _complexity(places, curve.squares, log_evidence)


def _complexity(places: Places, squares: float, log_evidence: float) -> float:
    return float(log_likelihood(places, squares + least_squares_floor(places))) - log_evidence

"""Fits a method to a dataset: transform the samples, apply the loss, and transform back."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.bases.basis import Basis
from basisgui.core.bases.family import Family
from basisgui.core.bases.symmetric import Symmetric
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.domain import Interval
from basisgui.core.data.from_arrays import finite_samples
from basisgui.core.data.samples import Samples
from basisgui.core.data.variable import Variable
from basisgui.core.errors import InputError
from basisgui.core.fitting.constraints import NO_SHAPE, constraints_of
from basisgui.core.fitting.estimate import Estimate
from basisgui.core.fitting.losses.catalogue import LOSSES
from basisgui.core.fitting.method import Method
from basisgui.core.fitting.parity import mirrors_of, symmetric_part
from basisgui.core.fitting.problem import Memo, Problem, Solver
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.fitting.solving.sparse import Sparse
from basisgui.core.models.transformed import Scales, TransformedModel
from basisgui.core.models.transforms.linear import LINEAR
from basisgui.core.models.transforms.reciprocal import RECIPROCAL

# About 4 GB.
_MAX_SWEEP_ENTRIES = 3e8


def fit_method(
    method: Method,
    dataset: Dataset,
    solver: Solver = "stable",
    tolerance: float | None = None,
    memo: Memo | None = None,
) -> Fit:
    """The fit of a method to the dataset's fitted samples.

    With a `tolerance`, a minimax fit stops as soon as it is known whether that can be met.
    Fits that share a `memo` solve no least-squares problem twice.
    """
    method = _for_dataset(method, dataset)
    method.family.check_size(dataset.dimension)
    scales = method.scales(dataset.dimension)
    problem = replace(problem_of(method, dataset, solver, tolerance), memo=memo)
    adapted = method.family.adapted(problem.samples, problem.inputs)
    family = _to_fit(adapted, method, problem)
    fit = _fit(LOSSES[method.loss].fit(family, problem), method, dataset, scales)
    return _noting_lower_order(fit, wanted=method.family.order, fitted=adapted.order)


def fit_path(
    method: Method, dataset: Dataset, orders: Sequence[int], solver: Solver = "stable"
) -> list[Fit | InputError]:
    """The fit at each of the orders, or the reason why that order has none."""
    method = _for_dataset(method, dataset)
    family, lowest = method.family, method.family.lowest_order
    if lowest is None and max(orders) > 0:
        raise InputError(f"{family.name} has no order.")
    if lowest is not None and min(orders) < lowest:
        raise InputError(f"{family.name} has orders from {lowest}.")
    top = family.but(order=max(orders))
    top.check_size(dataset.dimension)

    scales = method.scales(dataset.dimension)
    problem = problem_of(method, dataset, solver)
    top = top.adapted(problem.samples, problem.inputs)
    rising = sorted({min(order, top.order) for order in orders})
    _check_sweep_size(top, rising, dataset.dimension)
    families = [_to_fit(top.but(order=n), method, problem) for n in rising]
    estimates = dict(zip(rising, LOSSES[method.loss].path(families, problem), strict=True))

    results: list[Fit | InputError] = []
    for order in orders:
        estimate = estimates[min(order, top.order)]
        if isinstance(estimate, InputError):
            results.append(estimate)
        else:
            try:
                fit = _fit(estimate, method, dataset, scales)
                results.append(_noting_lower_order(fit, wanted=order, fitted=top.order))
            except InputError as error:
                results.append(error)
    return results


def _check_sweep_size(top: Family, orders: Sequence[int], dimension: int) -> None:
    """Refuse a sweep whose fits would not fit in memory. Each keeps a matrix of terms²."""
    entries = sum(top.but(order=order).term_count(dimension) ** 2 for order in orders)
    if entries > _MAX_SWEEP_ENTRIES and not top.nested:
        raise InputError(
            f"A sweep of {len(orders):,} orders up to {top.order:,} needs too much memory: "
            "take fewer orders."
        )


def _noting_lower_order(fit: Fit, wanted: int, fitted: int) -> Fit:
    if fitted >= wanted:
        return fit
    return fit.with_note(
        f"The samples are too far apart for order {wanted}, so order {fitted} is fitted."
    )


def _for_dataset(method: Method, dataset: Dataset) -> Method:
    """The method with any typed text tied to the dataset's names, and to the scale that it sets."""
    names = [variable.name for variable in dataset.inputs]
    family = method.family.for_variables(names, dataset.observations.output_name)
    if family is method.family:
        return method
    scale = family.output_scale(dataset.dimension)
    if scale is not None and method.output not in ("linear", scale):
        raise InputError(f"The model's left side does not agree with output={method.output}.")
    return method.but(family=family, output=scale or method.output)


def _to_fit(family: Family, method: Method, problem: Problem) -> Family:
    """The part of the family that the method's symmetry and sparsity leave."""
    part = symmetric_part(family, problem.mirrors, method.loss)
    if method.sparse and isinstance(part, Basis):
        return Sparse(order=part.order, basis=part)
    if problem.constraints and isinstance(part, Basis):
        # Refused before the fit without constraints is made.
        terms = part.design(problem.domain).count
        problem.constraints.check_size(terms, len(problem.inputs), method.loss == "max")
    return part


def problem_of(
    method: Method, dataset: Dataset, solver: Solver = "stable", tolerance: float | None = None
) -> Problem:
    """The dataset's fitted samples on the method's scales."""
    scales = method.scales(dataset.dimension)
    observations = dataset.observations
    if method.relative and dataset.fitted.sigma is not None:
        raise InputError("σ weights the samples already, so errors cannot also be relative.")
    truth = observations.truth if observations.exact else None
    problem = Problem(
        samples=dataset.fitted,
        inputs=dataset.inputs,
        ridge=method.ridge,
        solver=solver,
        relative=method.relative,
        truth=truth,
        tolerance=tolerance,
        mirrors=mirrors_of(method.parity, scales),
    )
    if not scales.are_linear:
        problem = _on_scales(problem, scales, observations.output_name)
    if method.through or method.shape != NO_SHAPE:
        output = Variable(observations.output_name, Interval(*dataset.fitted.extremes))
        constraints = constraints_of(method.through, method.shape, dataset.inputs, scales, output)
        problem = replace(problem, constraints=constraints)
    return problem


def _on_scales(problem: Problem, scales: Scales, output_name: str) -> Problem:
    truth = problem.truth
    inputs = []
    for variable, transform in zip(problem.inputs, scales.inputs, strict=True):
        transform.check(variable.name, *variable.range)
        is_date = variable.is_date and transform is LINEAR
        inputs.append(variable._replace(range=transform.image(variable.range), is_date=is_date))
    scales.output.check(output_name, *problem.samples.extremes)

    def transformed_truth(points: Coordinates) -> Array:
        assert truth is not None
        pairs = zip(scales.inputs, points, strict=True)
        return scales.output.forward(truth([transform.inverse(t) for transform, t in pairs]))

    return replace(
        problem,
        samples=_transformed(problem.samples, scales),
        inputs=tuple(inputs),
        truth=truth and transformed_truth,
    )


def _transformed(samples: Samples, scales: Scales) -> Samples:
    sigma = samples.sigma
    with np.errstate(all="ignore"):
        if sigma is not None:
            # To first order. A value within σ of 0 is taken as σ, where a root's slope is finite.
            typical = np.copysign(np.maximum(np.abs(samples.values), sigma), samples.values)
            sigma = sigma * np.abs(scales.output.slope(typical))
        coordinates = scales.points(samples.coordinates)
        values = scales.output.forward(samples.values)
    transformed = replace(samples, coordinates=coordinates, values=values, sigma=sigma)
    if finite_samples(transformed) is not transformed:
        raise InputError("A value is too near 0 for the chosen scale.")
    return transformed


def _fit(estimate: Estimate, method: Method, dataset: Dataset, scales: Scales) -> Fit:
    model = estimate.model
    if not scales.are_linear:
        model = TransformedModel(inner=model, scales=scales, domain=dataset.domain)
    family = estimate.family.whole if isinstance(estimate.family, Symmetric) else estimate.family
    if family is not method.family:
        method = method.model_copy(update={"family": family})
    fit = Fit(method=method, model=model, dataset=dataset, estimate=estimate, scales=scales)

    # Nothing keeps a reciprocal from 1/0, or a model finite at the samples that it set aside.
    has_outliers = estimate.outliers is not None and len(estimate.outliers)
    if (scales.output is RECIPROCAL or has_outliers) and not math.isfinite(fit.mse):
        raise InputError("The fit is infinite or undefined at some of the samples.")
    return fit

"""Fits to formulas, and their errors measured on a plain dense grid."""

import numpy as np

from basisgui.core.data.dataset import split
from basisgui.core.data.formula_source import FormulaSource, Range
from basisgui.core.fitting.method import parse_method
from basisgui.core.fitting.procedure import fit_method


def formula_dataset(formula, low=0.0, high=1.0, **settings):
    span = Range(low=low, high=high)
    return split(FormulaSource(formula=formula, ranges=(span, span), **settings).observe())


def fit_formula(formula, spec, low=0.0, high=1.0, **settings):
    return fit_method(parse_method(spec), formula_dataset(formula, low, high, **settings))


def dense_axes(fit):
    count = {1: 100_001, 2: 601}[len(fit.domain)]
    return tuple(np.linspace(low, high, count) for low, high in fit.domain)


def dense_error(fit, function, relative=False):
    """The largest error against a numpy function, leaving out where that is all but 0."""
    axes = dense_axes(fit)
    wanted = function(*np.meshgrid(*axes, indexing="ij"))
    errors = np.abs(fit.model.on(axes) - wanted)
    if not relative:
        return errors.max()
    counted = np.abs(wanted) > 1e-6
    return (errors[counted] / np.abs(wanted[counted])).max()

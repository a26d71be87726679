"""What every basis must do; a new family is covered by being in the list."""

import numpy as np
import pytest

import basisgui
from basisgui.core.bases.catalogue import named_bases, parse_basis
from basisgui.core.data.domain import Interval, input_names
from basisgui.core.formula.expression import Name
from basisgui.core.formula.functions import evaluate
from tests import oracles

every_spec = pytest.mark.parametrize("spec", oracles.SPECS)
every_dimension = pytest.mark.parametrize("dimension", [1, 2, 3])


def points(dimension, count=40):
    return np.vstack([np.random.default_rng(0).random((count, dimension)), np.eye(2, dimension)])


@every_spec
@every_dimension
def test_features_are_as_defined(spec, dimension):
    u = points(dimension)
    np.testing.assert_allclose(basisgui.features(u, spec), oracles.features(u, spec), atol=1e-13)


@every_spec
@every_dimension
def test_terms_are_counted_and_labelled_apart(spec, dimension):
    basis, domain = parse_basis(spec), (Interval(2, 5),) * dimension
    count = basis.design(domain).count
    assert basis.term_count(dimension) == count == len(set(basis.labels(domain)))


@every_spec
@every_dimension
def test_expressions_are_the_features(spec, dimension):
    basis, domain = parse_basis(spec), (Interval(2, 5),) * dimension
    names, x = input_names(dimension), list(2 + 3 * points(dimension).T)
    trees = basis.expressions(domain, basis.variables(domain, [Name(name) for name in names]))
    values = [evaluate(tree, dict(zip(names, x, strict=True))) for tree in trees]
    np.testing.assert_allclose(values, basis.features(domain).columns(x), atol=1e-12)


@every_spec
@pytest.mark.parametrize("ridge", [0, 10])
@pytest.mark.parametrize("count", [3, 60])
def test_a_constant_is_reproduced_everywhere(spec, ridge, count):
    u = points(2, count)
    fit = basisgui.fit(u, np.full(len(u), 100.0), spec, ridge=ridge)
    np.testing.assert_allclose(fit.predict(points(2, 200)), 100, rtol=1e-13)


@every_spec
def test_a_spec_reads_back_as_itself(spec):
    assert str(parse_basis(spec)) == spec


@pytest.mark.parametrize("basis", named_bases().values(), ids=str)
def test_the_chooser_has_words_for_it(basis):
    assert basis.title and basis.summary
    fields = type(basis).model_fields
    assert all(fields[name].description for name in basis.option_names())


@pytest.mark.parametrize("spec", [s for s in oracles.SPECS if parse_basis(s).nested])
def test_a_nested_basis_keeps_the_terms_of_its_lower_orders(spec):
    basis, u = parse_basis(spec), points(2)
    kept = basis.terms(2).levels < basis.order
    lower = basisgui.features(u, str(basis.but(order=basis.order - 1)))
    np.testing.assert_allclose(basisgui.features(u, spec)[:, kept], lower, atol=1e-13)

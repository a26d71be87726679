"""Memory grows with the terms and the samples, and never with a power of the number of inputs."""

import tracemalloc

import numpy as np
import pytest

import basisgui
from basisgui import InputError
from basisgui.cli.main import main
from basisgui.core.fitting.families import named_families
from tests import engines

_MEGABYTES = 100
_WITH_ORDERS = [name for name, each in named_families().items() if each.lowest_order is not None]


@pytest.fixture
def modest_memory():
    tracemalloc.start()
    yield
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < _MEGABYTES * 1e6


def table(inputs, rows=300):
    x = np.random.default_rng(0).uniform(1, 3, (rows, inputs))
    return x, x[:, 0] * x[:, -1] + x.sum(axis=1) - x[:, 1] ** 2


@pytest.mark.parametrize("inputs", [7, 20])
def test_twins_are_told_in_many_inputs(inputs, tmp_path, capsys, modest_memory):
    names = [f"c{number}" for number in range(inputs)]
    path = tmp_path / "wide.csv"
    header = ",".join([*names, "out"])
    np.savetxt(path, np.column_stack(table(inputs)), delimiter=",", header=header, comments="")
    columns = ["--inputs", ",".join(names), "--output", "out"]
    assert main(["fit", str(path), *columns, "--basis", "poly:1", "chebyshev:1", "cosine:1"]) == 0
    assert capsys.readouterr().out.count("same functions") == 1


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize("language", ["python", "c"])
def test_a_quadratic_in_twenty_inputs_is_exported(language, plain, tmp_path, modest_memory):
    x, y = table(20)
    code = basisgui.fit(x, y, "poly:2").export(language, plain=plain)
    if language == "c":
        (values,) = engines.run_c(tmp_path, [(code, x[:5])])
    else:
        values = engines.python_module(code)["f"](*x[:5].T)
    np.testing.assert_allclose(values, y[:5], atol=1e-9)


@pytest.mark.parametrize("name", _WITH_ORDERS)
def test_every_family_fits_scores_and_exports_or_refuses_in_many_inputs(name, modest_memory):
    x, y = table(24, rows=60)
    for order in (0, 1):
        try:
            fit = basisgui.fit(x, y, f"{name}:{order}")
        except InputError as error:
            assert "memory" not in str(error)
            continue
        assert fit.loo_mse is None or fit.loo_mse >= fit.mse
        values = engines.python_module(fit.export("python"))["f"](*x.T)
        np.testing.assert_allclose(values, fit.predict(x), atol=1e-8)
        assert r"\begin{align" in fit.export("latex")

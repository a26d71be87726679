import numpy as np
import pytest

from basisgui.core.data.formula_source import FormulaSource
from basisgui.core.study.card import FitCard
from basisgui.core.study.file import save_study
from basisgui.core.study.fitting import Fitting
from basisgui.core.study.study import Study
from basisgui.core.tables.layout import Columns
from basisgui.core.tables.table import Table
from basisgui.core.tables.table_source import TableSource
from basisgui.gui.plots.layers import Line
from tests.gui.user import cells, pixels

X = np.arange(1.0, 9)


@pytest.fixture
def with_card(start, tmp_path):
    """Starts on one card, and a formula or a table."""

    def with_card(spec, formula=None, x=(), y=()):
        source = formula and FormulaSource(formula=formula)
        if not source:
            table = Table(("t", "v"), (x, y), dates=(False, False), lines=np.arange(len(x)) + 1)
            source = TableSource(name="t", table=table, layout=Columns(inputs=(0,), output=1))
        study = Study(fitting=Fitting(source=source, cards=[FitCard(method=spec)]))
        save_study(study, tmp_path / "given.basis.json")
        return start(file=tmp_path / "given.basis.json")

    return with_card


def equation(user):
    return user.drawer("Basis").equation.toPlainText().replace("\xa0", " ").splitlines()


def lines(user, column):
    layers = user.drawer("Basis").plots.views[0, column].picture.layers
    return [layer for layer in layers if isinstance(layer, Line)]


@pytest.mark.parametrize(
    ("formula", "spec", "expected"),
    [
        ("2 - 3x²", "poly:3", ["f(x) = wᵀφ(x) = 2 − 3·x²", "φ(x) = [1, x, x², x³]ᵀ"]),
        ("-x", "poly:1", ["f(x) = wᵀφ(x) = −1·x", "φ(x) = [1, x]ᵀ"]),
        ("exp(2x)", "poly:1,output=log", ["ln(f(x)) = wᵀφ(x) = 2·x", "φ(x) = [1, x]ᵀ"]),
        ("2x + 2", "terms:x+1", ["f(x) = wᵀφ(x) = 2·(x + 1)", "φ(x) = [x + 1]ᵀ"]),
        ("(1 + 2x)/(1 + 3x)", "rational:1", ["f(x) = p/q", "p = 1 + 2·x", "q = 1 + 3·x"]),
        ("3exp(-2x)", "model:a*exp(b*x)", ["f(x) = a·exp(b·x)", "where a = 3, b = −2"]),
    ],
)
def test_the_fit_is_written_as_an_equation(with_card, formula, spec, expected):
    assert equation(with_card(spec, formula=formula)) == expected


def test_terms_that_cancel_get_enough_digits(with_card):
    years = 2000 + X
    user = with_card("poly:2", x=years, y=np.sqrt(X))
    text = (
        equation(user)[0].split(" = ")[-1].replace("−", "-").replace("+ ", "+").replace("- ", "-")
    )
    c, b, a = (float(term.partition("·")[0]) for term in text.split())
    assert a * years**2 + b * years + c == pytest.approx(np.sqrt(X), abs=0.05)


@pytest.mark.parametrize("spec", ["spline:3", "smooth", "poly:2,input=log", "poly:5,sparse=true"])
def test_the_weighted_terms_add_up_to_the_fit(with_card, spec):
    *terms, total = lines(with_card(spec, x=X, y=X**2 / 8), column=1)
    assert sum(term.y for term in terms) == pytest.approx(total.y)
    assert total.y == pytest.approx(total.x**2 / 8, abs=0.9)


def test_two_inputs_get_a_gallery_the_right_way_up(with_card):
    user = with_card("poly:1", formula="4y")
    tab = user.drawer("Basis")
    items = [tab.gallery.item(i) for i in range(tab.gallery.count())]
    assert [item.text() for item in items] == ["1", "x", "y"]
    top, bottom = pixels(items[2].icon().pixmap(48))[[0, -1], 0]
    assert np.ptp(top) > np.ptp(bottom)
    user.choose(tab.exhibit, "Weighted terms")
    assert [tab.gallery.item(i).text() for i in (0, 3)] == ["their sum", "4 × y"]


def test_the_normal_equation_shows_the_matrices_of_the_powers(with_card):
    user = with_card("poly:2", x=X, y=np.sqrt(X))
    tab = user.drawer("Basis")
    assert not tab.exhibit.isVisible()
    user.choose("solver", "Normal equation")
    user.choose(tab.exhibit, "Matrices")
    powers = np.vander(X, 3, increasing=True)
    for view, expected in zip(tab.matrices, (powers, powers.T @ powers), strict=True):
        assert np.array([row[1:] for row in cells(view)], float) == pytest.approx(expected)
    assert user.texts("matrix")[1].endswith(f" {np.linalg.cond(powers.T @ powers):,.0f}")

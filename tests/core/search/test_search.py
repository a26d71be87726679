"""What the search promises of any table."""

import numpy as np
import pytest

import basisgui
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.from_arrays import as_samples
from basisgui.core.fitting.method import parse_method
from basisgui.core.progress import Cancelled, watching
from basisgui.core.search.best import search
from basisgui.core.selection.reasons import compare


def ranking_of(inputs, values, sigma=None, **options):
    return search(Dataset.of(as_samples(inputs, values, sigma)[0]), **options)


def noisy(truth, inputs, noise, seed=0):
    rng = np.random.default_rng(seed)
    return inputs, truth(*np.atleast_2d(inputs.T)) + noise * rng.normal(size=len(inputs))


def scattered(rows, dimension):
    return np.random.default_rng(1).random((rows, dimension)).squeeze()


def spoiled():
    x, y = noisy(lambda x: np.sin(5 * x), scattered(70, 1), 0.03)
    y[[5, 20, 41]] += [2, -3, 1.5]
    return x, y


def power_law():
    x = np.geomspace(0.1, 1e3, 30)
    return x, np.exp(noisy(lambda x: 1.5 * np.log(x), x, 0.03)[1])


TABLES = {
    "line": noisy(lambda x: 2 * x - 1, scattered(30, 1), 0.1),
    "peak": noisy(lambda x: np.exp(-300 * (x - 0.4) ** 2), scattered(90, 1), 0.03),
    "seasons": noisy(lambda t: np.sqrt(t) + np.sin(2 * np.pi * t / 7), np.arange(100.0), 0.1),
    "power law": power_law(),
    "saturation": noisy(lambda x: x / (x + 0.05), scattered(60, 1), 0.005),
    "outliers": spoiled(),
    "surface": noisy(lambda x, y: np.tanh(6 * x - 5 * y), scattered(80, 2), 0.03),
    "few terms": noisy(lambda *x: x[0] * x[3] + x[5] ** 3, scattered(60, 6), 0.01),
}


@pytest.fixture(params=TABLES)
def table(request):
    return TABLES[request.param]


def test_each_structure_is_recognised():
    stars = {name: basisgui.best(*table) for name, table in TABLES.items()}
    assert stars["line"].spec == "poly:1"
    assert stars["seasons"].period == pytest.approx(7, rel=0.01)
    assert stars["power law"].spec == "poly:1,input=log,output=log"
    assert stars["outliers"].outliers == [5, 20, 41]
    assert stars["saturation"].spec == "rational:1"
    assert stars["few terms"].spec == "poly:3,sparse=true"
    assert stars["few terms"].labels == ["1", "x1·x4", "x6³"]


def test_every_ranked_spec_reproduces_its_fit(table):
    for candidate in ranking_of(*table).candidates:
        again = basisgui.fit(*table, candidate.fit.spec)
        assert np.array_equal(again.weights, candidate.fit.weights)
        assert again.expected_error == candidate.fit.expected_error


def test_the_star_the_ranking_and_the_cards_agree(table):
    ranking = ranking_of(*table)
    star = ranking.candidates[0]
    assert star.fit.spec == basisgui.best(*table).spec
    assert ranking.cards[0] is star
    assert compare([card.fit for card in ranking.cards[::-1]]).star == len(ranking.cards) - 1
    errors = [candidate.fit.expected_error for candidate in ranking.candidates]
    assert errors == sorted(errors)


def test_there_are_three_unlike_cards_each_with_a_reason(table):
    cards = ranking_of(*table).cards
    assert len({card.fit.spec for card in cards}) == 3
    assert all(card.reason for card in cards)


def test_the_answer_does_not_depend_on_units_or_the_order_of_rows(table):
    inputs, values = table
    order = np.random.default_rng(2).permutation(len(values))
    first = basisgui.best(inputs, values)
    second = basisgui.best(1e-6 * inputs[order], 1e9 * values[order])
    misses = second.predict(1e-6 * inputs) / 1e9 - first.predict(inputs)
    assert np.abs(misses).max() < 1e-3 * first.expected_error


@pytest.mark.parametrize("name", ["line", "peak", "outliers", "surface"])
def test_the_answer_does_not_depend_on_offsets(name):
    inputs, values = TABLES[name]
    first, second = basisgui.best(inputs, values), basisgui.best(inputs + 1e6, values - 1e7)
    misses = second.predict(inputs + 1e6) + 1e7 - first.predict(inputs)
    assert np.abs(misses).max() < 1e-3 * first.expected_error


def test_the_expected_error_is_that_of_new_measurements():
    expected, measured = [], []
    for seed in range(20):
        rng = np.random.default_rng(seed)
        x = rng.random(2030)
        y = np.sin(6 * x) + 0.2 * rng.normal(size=2030)
        fit = basisgui.best(x[:30], y[:30])
        inside = (x > x[:30].min()) & (x < x[:30].max())
        expected.append(fit.expected_error**2)
        measured.append(np.mean((fit.predict(x) - y)[inside] ** 2))
    assert np.sqrt(np.mean(expected)) == pytest.approx(np.sqrt(np.mean(measured)), rel=0.1)


@pytest.mark.parametrize("dimension", [1, 3])
def test_noise_is_seldom_taken_for_a_signal(dimension):
    draws = [noisy(lambda *_: 5, scattered(50, dimension), 1, seed) for seed in range(20)]
    rankings = [ranking_of(*draw) for draw in draws]
    empty = [ranking for ranking in rankings if ranking.nothing_fits]
    assert len(empty) >= 17
    assert empty[0].cards[0].reason == "Nothing fits better than the mean."


@pytest.mark.parametrize("seed", range(10))
def test_additive_noise_keeps_the_plain_scale_and_good_samples(seed):
    fit = basisgui.best(*noisy(lambda x: 3 + np.exp(2 * x), scattered(40, 1), 0.2, seed))
    assert (fit.method.output, fit.method.relative, fit.outliers) == ("linear", False, [])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("truth", "inputs"),
    [
        (lambda x: 1.0 * (x > 0.5), np.linspace(0, 1, 200)),
        (lambda x: np.sqrt(x * (1 - x)) * np.sin(6.6 / (x + 0.05)), np.linspace(0, 1, 300)),
        (lambda x, y: 2 * np.exp(-((x - 0.3) ** 2 + (y - 0.6) ** 2) / 0.004), scattered(250, 2)),
    ],
    ids=["step", "doppler", "spot"],
)
def test_good_samples_at_a_sharp_feature_are_no_outliers(truth, inputs, seed):
    assert basisgui.best(*noisy(truth, inputs, 0.05, seed)).outliers == []


@pytest.mark.parametrize(
    ("truth", "rows", "dimension", "count"),
    [
        (lambda x: np.log(1 + 9 * x), 60, 1, 3),
        (lambda x: (x - 0.3) ** 2, 15, 1, 1),
        (lambda a, b, c, d: a * b + np.sin(3 * c) + d, 120, 4, 6),
    ],
)
def test_outliers_are_found_even_where_a_smooth_fit_could_pass_through_them(
    truth, rows, dimension, count
):
    found = 0
    for seed in range(10):
        rng = np.random.default_rng(seed)
        inputs = rng.random((rows, dimension))
        exact = truth(*inputs.T)
        values = exact + 0.04 * exact.std() * rng.normal(size=rows)
        values[:count] += exact.std() * rng.choice([-1, 1], count) * rng.uniform(1.5, 4, count)
        found += set(range(count)) <= set(basisgui.best(inputs, values).outliers)
    assert found >= 9


def test_a_factorial_design_is_written_in_plain_powers():
    corners = np.reshape(np.meshgrid(*[[-1.0, 1.0]] * 4), (4, -1)).T
    fit = basisgui.best(*noisy(lambda a, b, c, d: 3 * a - 2 * c + a * c, corners, 0.1, seed=1))
    assert (fit.spec, fit.labels) == ("poly:2,sparse=true", ["1", "x1", "x3", "x1·x3"])


@pytest.mark.parametrize("seed", range(6))
def test_a_central_composite_design_gets_a_quadratic(seed):
    corners = np.reshape(np.meshgrid(*[[-1.0, 1.0]] * 4), (4, -1)).T
    runs = np.vstack([corners, 2 * np.eye(4), -2 * np.eye(4), np.zeros((6, 4))])

    def response(a, b, c, d):
        return 78 + 4 * a + 3 * b + 1.5 * c - 2.5 * a**2 - 2 * b**2 + 2 * a * b

    _, values = noisy(response, runs, 0.8, seed)
    fit = basisgui.best(runs * [10, 10, 0.5, 50] + [170, 40, 2, 300], values)
    assert (fit.method.family.name, fit.order) == ("poly", 2)


def test_sigma_decides_which_samples_count():
    x = np.linspace(0, 1, 80)
    sigma = np.where(np.arange(80) % 2, 0.01, 2.0)
    y = np.sin(9 * x) + sigma * np.random.default_rng(0).normal(size=80)
    assert basisgui.best(x, y, sigma).predict(x[1:]) == pytest.approx(np.sin(9 * x[1:]), abs=0.03)


@pytest.mark.parametrize(
    ("x", "y", "spec"),
    [
        ([1], [2], "poly:0"),
        ([1, 2], [2, 5], "poly:1"),
        ([0, 1, 2], [1, 3, 5.1], "poly:1"),
        ([0, 1, 2, 3], [0, 1, 4, 9], "poly:2"),
        ([1, 1, 1], [1, 2, 4], "poly:0"),
        ([1, 1, 2, 2], [1, 1.1, 3, 3.2], "poly:1"),
        (range(30), [0.1] * 30, "poly:0"),
        (range(30), np.arange(30) / 3, "poly:1"),
        (range(30), 2.0 ** np.arange(30), "poly:1,output=log"),
    ],
)
def test_tiny_and_exact_tables_get_the_obvious_answer(x, y, spec):
    assert ranking_of(list(x), y).candidates[0].fit.spec == spec


@pytest.mark.parametrize("third", ["constant", "binary", "copy"])
def test_an_input_may_be_constant_discrete_or_a_copy(third):
    inputs = scattered(260, 3)
    inputs[:, 2] = {"constant": 5, "binary": inputs[:, 2] > 0.5, "copy": 2 * inputs[:, 0]}[third]
    truth = np.sin(4 * inputs[:, 0]) + inputs[:, 1] ** 2 + inputs[:, 2]
    values = truth[:60] + 0.02 * np.random.default_rng(0).normal(size=60)
    assert np.std(basisgui.best(inputs[:60], values).predict(inputs) - truth) < 0.02


@pytest.mark.parametrize("third", ["constant", "binary", "copy"])
def test_such_an_input_does_not_hide_the_scale_that_suits_the_others(third):
    inputs = scattered(100, 3)
    inputs[:, 2] = {"constant": 5, "binary": inputs[:, 2] > 0.5, "copy": 2 * inputs[:, 1]}[third]
    _, logs = noisy(lambda a, b, c: 8 * a + b**2 + c, inputs, 0.05)
    inputs[:, 0], inputs[:, 1:] = 10 ** (5 * inputs[:, 0]), inputs[:, 1:] - 0.5
    method = basisgui.best(inputs, np.exp(logs)).method
    assert (method.input, method.output) == (("log", "linear", "linear"), "log")


def test_a_grid_is_searched_as_its_samples_are():
    x, y = np.linspace(0, 1, 12), np.linspace(0, 2, 9)
    values = np.tanh(4 * x[:, None] - y) + 0.02 * np.random.default_rng(0).normal(size=(12, 9))
    points = np.stack(np.meshgrid(x, y, indexing="ij"), axis=-1).reshape(-1, 2)
    on_grid, as_rows = basisgui.best((x, y), values), basisgui.best(points, values.ravel())
    assert on_grid.predict(points) == pytest.approx(as_rows.predict(points), abs=1e-6)


def test_dates_have_seasons():
    days = np.arange("2015-01", "2023-01", dtype="datetime64[M]").astype("datetime64[D]")
    _, values = noisy(lambda m: 0.05 * m + np.cos(2 * np.pi * m / 12), np.arange(96.0), 0.1)
    assert basisgui.best(days, values).period == pytest.approx(365.25, abs=1)


def test_many_rows_show_what_a_share_of_them_would_not():
    def truth(x):
        return x + 0.012 * np.exp(-200 * (x - 0.6) ** 2)

    x, y = noisy(truth, scattered(400_000, 1), 0.2)
    assert np.std(basisgui.best(x, y).predict(x[:2000]) - truth(x[:2000])) < 0.002


def test_a_budget_limits_the_terms_and_own_methods_can_win():
    x, y = noisy(lambda x: np.exp(-40 * x) + np.sin(20 * x), scattered(80, 1), 0.01)
    assert max(each.fit.terms for each in ranking_of(x, y, budget=8).candidates) <= 8
    own = parse_method("terms:1; exp(-40x); sin(20x)")
    assert ranking_of(x, y, own=[own]).candidates[0].method == own


def test_a_comparison_says_why_a_card_cannot_have_the_star():
    x = np.concatenate([np.linspace(0, 0.3, 12), np.linspace(0.7, 1, 12)])
    _, y = noisy(lambda x: x**2, x, 0.05)
    specs = ["poly:30", "poly:21", "poly:14", "poly:2", "poly:0"]
    star, reasons = compare([basisgui.fit(x, y, spec) for spec in specs])
    assert star == 3
    assert reasons == [
        "The samples do not determine it.",
        "It has so many terms that it follows the noise.",
        "It swings between the samples.",
        "The lowest expected error.",
        "",
    ]


def test_a_thermistor_gets_its_own_law_of_three_weights():
    celsius = np.arange(-40, 126, 5)
    ohms = [float(f"{r:.7g}") for r in 1e4 * np.exp(3950 * (1 / (celsius + 273.15) - 1 / 298.15))]
    star, *others = (card.fit for card in ranking_of(ohms, celsius).cards)
    assert star.spec == "rational:1,input=log"
    assert star.expected_error < min(other.expected_error for other in others)


def test_beside_a_robust_star_the_cards_are_robust_too():
    assert [card.fit.outliers for card in ranking_of(*spoiled()).cards] == [[5, 20, 41]] * 3


def test_a_ridge_fit_that_all_but_interpolates_promises_no_error():
    fit = basisgui.fit(*noisy(np.sin, np.linspace(0, 6, 10), 0.3), "poly:9,ridge=1e-14")
    assert fit.expected_error is None


def test_a_search_reports_its_progress_and_can_be_cancelled(table):
    seen = []

    def report(done):
        seen.append(done)
        if len(seen) == 20:
            raise Cancelled

    with pytest.raises(Cancelled), watching(report):
        ranking_of(*table)


def peaks(x, centres, width, baseline):
    return baseline + sum(700 / (1 + ((x - centre) / width) ** 2) for centre in centres)


@pytest.mark.parametrize(
    ("count", "centres", "width", "baseline"),
    [(150, [30, 55], 2, 1), (1000, [21, 33, 47, 52, 68], 0.2, 30)],
)
def test_peaks_on_a_low_baseline_keep_their_heights(count, centres, width, baseline):
    x = np.linspace(10, 80, count)
    truth = peaks(x, centres, width, baseline)
    noise = baseline / 10
    fit = basisgui.best(x, truth + noise * np.random.default_rng(0).normal(size=count))
    assert np.sqrt(np.mean((fit.predict(x) - truth) ** 2)) < 1.5 * noise


def test_a_reciprocal_output_is_not_taken_to_its_pole():
    def pulses(x):
        return 0.04 + np.exp(6 * (np.cos(12 * np.pi * x) - 1))

    x, between = np.linspace(0, 1, 45), np.linspace(0, 1, 500)
    fit = basisgui.best(x, pulses(x) + 0.002 * np.random.default_rng([1, 45]).normal(size=45))
    assert np.abs(fit.predict(between)).max() < 2


@pytest.mark.parametrize("seed", range(3))
def test_noise_in_proportion_to_the_values_keeps_the_log_scale(seed):
    rng = np.random.default_rng(seed)
    x = np.sort(rng.random(60))
    y = np.exp(8 * x + np.sin(9 * x) + 0.05 * rng.normal(size=60))
    assert basisgui.best(x, y).method.output == "log"


def test_a_spline_of_one_piece_does_not_take_the_star_from_its_cubic():
    x, y = noisy(lambda x: 4 * x**3 - 5 * x**2, scattered(40, 1), 0.02)
    assert compare([basisgui.fit(x, y, spec) for spec in ("poly:3", "spline:1")]).star == 0

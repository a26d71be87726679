import pytest

from basisgui.core.bases.catalogue import parse_basis
from basisgui.core.data.domain import UNIT
from basisgui.core.data.formula_source import FormulaSource
from basisgui.core.fitting.equivalence import same_span
from basisgui.core.search.best import search
from basisgui.core.selection.scored_fit import Failure, ScoredFit, best_of
from basisgui.core.study.card import FitCard
from basisgui.core.study.evaluator import Evaluator, evaluate
from basisgui.core.study.examples import example_paths, load_example
from basisgui.core.study.fitting import Fitting


def results(fitting, **changes):
    return evaluate(fitting.but(**changes)).results


def example(name):
    return load_example(name).fitting


def study_of(formula, *specs, rule=None, **settings):
    cards = [FitCard(method=spec, rule=rule) for spec in specs]
    return Fitting(source=FormulaSource(formula=formula, **settings), cards=cards)


@pytest.mark.parametrize("name", example_paths())
def test_every_example_has_a_note_and_fits(name):
    assert load_example(name).experiment.note
    study = example(name)
    assert all(isinstance(result, ScoredFit) for result in results(study))


@pytest.mark.parametrize(
    ("name", "weights"),
    [
        ("line", [2.690669, 3.633555]),
        ("quartic", [2.089449, 4.029209, 2.308690, 0.646055, -0.007469]),
    ],
)
@pytest.mark.parametrize("solver", ["stable", "normal"])
def test_the_textbook_examples_have_their_weights(name, weights, solver):
    fit = results(example(name).but(solver=solver))[0].fit
    assert fit.weights.round(6).tolist() == weights


def test_the_order_penalty_table():
    study = example("order-penalty")
    scored_fits = Evaluator().sweep(study, study.cards[0]).scored_fits[:7]
    training = [2806.73, 641.997, 261.919, 13.2446, 7.80930, 7.51981, 0]
    held_out = [2503.15, 650.168, 269.348, 96.4566, 95.1787, 94.4995, 347.941]
    loo = [3820.27, 1561.39, 1846.43, 122.525, 181.063, 14361.8]
    assert [o.fit.mse for o in scored_fits] == pytest.approx(training, rel=5e-6)
    assert [o.held_out_mse for o in scored_fits] == pytest.approx(held_out, rel=5e-6)
    assert [o.fit.loo_mse for o in scored_fits[:6]] == pytest.approx(loo, rel=5e-6)
    assert scored_fits[6].fit.loo_mse is None


def test_a_larger_penalty_chooses_a_lower_order():
    study = example("order-penalty")
    for penalty in (300, 500):
        study = study.adding(study.cards[0].but(penalty=penalty))
    assert [scored.fit.order for scored in results(study)] == [6, 4, 3, 3, 2, 1]


def test_six_density_panels_have_more_terms_than_points_and_pass_through_them():
    study = example("sample-density")
    fits = [o.fit for every in study.density.steps for o in results(study, every=every)]
    crowded = [fit for fit in fits if fit.terms > fit.samples.count]
    assert (len(fits), len(crowded)) == (16, 6)
    assert max(fit.max_error for fit in crowded) < 1e-11


def test_the_normal_equation_fails_in_the_density_experiment():
    last_row = results(example("sample-density").but(solver="normal"), every=10)
    assert all(isinstance(r, Failure) or r.fit.max_error > 1e-6 for r in last_row[2:])


@pytest.mark.parametrize("rule", ["loo", "aicc", "bic", "penalty"])
def test_ties_within_rounding_go_to_the_lowest_order(rule):
    (scored,) = results(study_of("1 + x - 3x^2", "poly:0", rule=rule))
    assert scored.fit.order == 2


def test_a_rule_that_nothing_satisfies_says_so():
    (scored,) = results(study_of("x", "poly:3", rule="aicc", points=2))
    assert (scored.fit.order, scored.reason) == (
        0,
        "No order has a score by AICc: too few samples.",
    )


def test_the_best_is_not_the_one_with_the_least_training_error():
    for name in ("quartic", "runge"):
        scored_fits = results(example(name))
        assert (
            min(scored_fits, key=lambda o: o.fit.mse) is scored_fits[0] is not best_of(scored_fits)
        )


def test_true_error_is_the_integral_over_the_domain():
    (scored,) = results(study_of("x", "poly:0", points=2))
    assert scored.true_mse == pytest.approx(1 / 12, rel=1e-6)


def test_equal_terms_reverses_the_classic_ranking():
    scored_fits = results(example("poly-vs-fourier").with_equal_terms(25))
    assert [(o.fit.order, o.fit.terms) for o in scored_fits] == [(5, 21), (5, 21), (4, 25)]
    assert best_of(scored_fits) is scored_fits[0]


@pytest.mark.parametrize(
    ("first", "second", "dimension", "same"),
    [
        ("poly:4", "legendre:4", 2, True),
        ("poly-q:3", "spline:1", 2, True),
        ("fourier:5", "cosine:5", 1, True),
        ("poly:2", "terms:1; x+1; x^2", 1, True),
        ("fourier:5", "cosine:5", 2, False),
        ("poly:9", "rbf:9,width=3", 1, False),
        ("poly:1", "terms:1; log(x - 0.5)", 1, False),
    ],
)
def test_equal_spans_are_recognised(first, second, dimension, same):
    assert same_span(parse_basis(first), parse_basis(second), (UNIT,) * dimension) == same


def test_the_search_finds_the_family_that_the_target_is_made_of():
    ranking = search(Evaluator().dataset(example("poly-vs-fourier")), budget=100)
    assert ranking.candidates[0].fit.spec == "trig-q:1"
    assert max(candidate.fit.terms for candidate in ranking.candidates) <= 100


def test_the_search_points_out_a_simpler_model_that_is_about_as_good():
    study = study_of("x + 0.03cos(9πx)", "poly:1", noise=0.1, points=3000)
    best, simplest, *_ = search(Evaluator().dataset(study)).cards
    assert (simplest.fit.spec, simplest.reason) == (
        "poly:1",
        "About as good, with a shorter formula.",
    )
    assert 1 < simplest.fit.expected_error / best.fit.expected_error <= 1.05


def test_only_the_card_that_changed_is_fitted_again():
    evaluator, study = Evaluator(), example("poly-vs-fourier")
    before = evaluator.evaluate(study).results
    after = evaluator.evaluate(study.setting(("cards", 1, "method", "family", "order"), 6)).results
    assert [a is b for a, b in zip(before, after, strict=True)] == [True, False, True]

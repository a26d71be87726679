import gymnasium
import numpy as np
import pytest

from basisgui import InputError
from basisgui.core.bases.catalogue import parse_basis
from basisgui.core.learning import mountain_car as car
from basisgui.core.learning.action_values import feature_function
from basisgui.core.learning.control import ControlTraining
from basisgui.core.learning.export import export_driver
from basisgui.core.learning.optimal import optimal_actions, optimal_steps
from basisgui.core.learning.sarsa import Agents, Sarsa
from basisgui.core.progress import Cancelled, watching
from tests import oracles, sarsa_loop

TILES = "tiles:8,tilings=8"
FIRST_SIX = {
    ("fourier-q:3", 0.01): [902, 113, 219, 109, 137, 175],
    ("rbf:6", 0.01): [1042, 146, 130, 245, 159, 115],
    (TILES, 0.125): [1177, 668, 494, 442, 387, 336],
}


def trained(spec, step=None, **settings):
    training = ControlTraining(Sarsa(**settings), parse_basis(spec), step)
    training.reach_frame(len(training.episodes) - 1)
    return training


def exported(training, frame):
    module = {}
    exec(export_driver(training, frame), module)
    return module


def random_states(count):
    return np.random.default_rng(0).uniform([-1.2, -0.07], [0.5, 0.07], (count, 2))


def test_the_car_moves_as_gymnasiums_does():
    env = gymnasium.make("MountainCar-v0").unwrapped
    states = np.vstack([random_states(300), [[-1.19, -0.05], [-0.9, 0.07], [0.0, -0.07]]])
    following = car.successors(states.T)
    for index, action in np.ndindex(len(states), 3):
        env.state = states[index]
        env.step(action)
        np.testing.assert_allclose(following[:, index, action], env.state, atol=1e-15)


def test_the_best_policy_needs_the_known_steps():
    assert optimal_steps(None) == pytest.approx(97.66, abs=0.1)
    assert optimal_steps(-0.5) == car.drive(optimal_actions, -0.5).steps == 102


@pytest.mark.parametrize(("spec", "step"), FIRST_SIX)
def test_the_first_episodes_have_the_known_lengths(spec, step):
    training = trained(spec, step, start=-0.5, episodes=6, runs=2)
    assert training.curve(6).scores.T.tolist() == 2 * [FIRST_SIX[spec, step]]


@pytest.mark.parametrize(
    ("spec", "step", "rmse", "low", "high"),
    [
        ("fourier-q:3", 0.01, 10.37, 197, 231),
        ("fourier-q:5", 0.01, 8.47, 211, 228),
        ("chebyshev-q:3", 0.01, 12.10, 189, 221),
        ("rbf:6", 0.01, 7.37, 197, 224),
        (TILES, 0.125, 4.42, 270, 291),
    ],
)
def test_the_best_fit_and_the_early_episodes_are_as_known(spec, step, rmse, low, high):
    training = trained(spec, step, episodes=20)
    assert training.best_rmse == pytest.approx(rmse, abs=0.25)
    assert low <= training.early_steps(20) <= high


@pytest.mark.parametrize(
    ("spec", "step", "late"), [("fourier-q:3", 0.01, 138), (TILES, 0.125, 120)]
)
def test_the_last_episodes_are_as_known(spec, step, late):
    assert trained(spec, step).score(200) == pytest.approx(late, rel=0.04)


def test_powers_fit_as_well_as_chebyshev_terms_and_are_given_up():
    training = trained("poly-q:3", runs=5)
    assert training.best_rmse == pytest.approx(12.10, abs=0.25)
    assert training.curve(200).mean[-20:].tolist() == 20 * [5000]
    assert training.warning(200).startswith("Does not learn: it keeps missing")
    assert (training.warning(2), training.score(200)) == ("", None)


def test_diverged_weights_are_not_given_out():
    training = trained("fourier-q:3", step=5, runs=2)
    assert "diverged. Try a smaller step size, such as 0.01." in training.warning(200)
    with pytest.raises(InputError, match="diverged"):
        export_driver(training, 200)


@pytest.mark.parametrize("trace_decay", [0, 0.95])
def test_agents_side_by_side_each_take_the_steps_of_a_loop(trace_decay):
    sarsa = Sarsa(episodes=2, runs=2, trace_decay=trace_decay)
    step_sizes = [0.0713, 0.1129]
    agents = Agents(sarsa, parse_basis("tiles:6,tilings=5"), step_sizes)
    agents.advance(10_000)
    features = sarsa_loop.tiles(6, 5)
    assert agents.steps.tolist() == [
        sarsa_loop.sarsa(features, alpha, starts, trace_decay, replacing=True)[0]
        for alpha in step_sizes
        for starts in sarsa.starts()
    ]


@pytest.mark.parametrize("spec", oracles.SPECS)
def test_the_features_of_a_few_states_are_the_basiss_own(spec):
    states = random_states(7)
    basis = parse_basis(spec)
    expected = basis.features(car.DOMAIN).columns(list(states.T)).T
    np.testing.assert_allclose(feature_function(basis)(states.T), expected, atol=1e-12)


@pytest.mark.parametrize(
    "spec", ["fourier:5", "legendre-q:4", "cosine-q:4", "trig:2", "spline:4", "tiles:5,tilings=4"]
)
def test_the_default_step_learns(spec):
    training = trained(spec, episodes=15, runs=4)
    assert training.curve(15).mean[-5:].mean() < 350


def test_exploring_lengthens_episodes_and_follows_the_seed():
    greedy, first, again, other = (
        trained("fourier-q:3", episodes=12, runs=8, start=-0.5, **settings).curve(12).scores
        for settings in ({}, {"epsilon": 0.5}, {"epsilon": 0.5}, {"epsilon": 0.5, "seed": 1})
    )
    assert first.tolist() == again.tolist() != other.tolist()
    assert first[4:].mean() > 1.3 * greedy[4:].mean()


def test_cancelled_learning_goes_on_where_it_was():
    training = ControlTraining(Sarsa(start=-0.5, runs=1), parse_basis("fourier-q:3"), 0.01)
    chances = iter(range(4))

    def cancel_soon(_):
        if next(chances, None) is None:
            raise Cancelled

    with watching(cancel_soon), pytest.raises(Cancelled):
        training.reach_frame(6)
    training.reach_frame(6)
    assert training.curve(6).mean.tolist() == FIRST_SIX["fourier-q:3", 0.01]


def test_the_step_size_study_is_of_runs_at_each_step_size():
    training = trained("fourier-q:3", 0.02, episodes=3, runs=2)
    study = training.step_size_study()
    assert study.mean[study.x == 0.02] == pytest.approx(training.early_steps(3))
    assert study.mean[0] > study.mean.min() < study.mean[-1]


@pytest.mark.parametrize(("spec", "step"), [("fourier-q:3", 0.01), (TILES, 0.125)])
def test_exported_features_learn_in_a_gymnasium_loop_as_they_do_here(spec, step):
    module = exported(trained(spec, step, episodes=1, runs=1), frame=0)
    features, alpha = module["features"], module["alpha"]
    lengths, _ = sarsa_loop.sarsa(features, alpha, starts=6 * [-0.5], replacing=spec == TILES)
    assert lengths == FIRST_SIX[spec, step]


@pytest.mark.parametrize("spec", ["chebyshev-q:3", "rbf:6", TILES])
def test_an_exported_policy_drives_gymnasiums_car_to_the_goal(spec):
    training = trained(spec, episodes=40, runs=1)
    module = exported(training, frame=40)
    env = gymnasium.make("MountainCar-v0", max_episode_steps=1000)
    observation, _ = env.reset(options={"low": -0.5, "high": -0.5})
    steps, arrived, cut_off = 0, False, False
    while not (arrived or cut_off):
        observation, _, arrived, cut_off, _ = env.step(module["act"](observation))
        steps += 1
    assert arrived and steps == car.drive(training.learned_policy(40), -0.5).steps


def test_traces_that_never_decay_are_named_as_the_cause_of_failure():
    basis = parse_basis(TILES)
    training = ControlTraining(Sarsa(episodes=12, runs=10, trace_decay=1), basis, step_size=None)
    training.reach_frame(12)
    assert training.given_up(12)
    assert "With λ so near 1" in training.warning(12)

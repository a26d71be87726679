import numpy as np
import pytest

from basisgui import InputError
from basisgui.core.bases.catalogue import parse_basis
from basisgui.core.learning.grid_world import GridWorld
from basisgui.core.learning.random_walk import RandomWalk
from basisgui.core.learning.settings import Learning
from basisgui.core.learning.training import Training, first_weights
from tests import oracles

BOOK_VALUES = [
    [-3.846349, -3.813770, -3.644241, -3.120936, -3.235013],
    [-3.793566, -3.847257, -3.800374, -3.106296, -2.924097],
    [-3.572407, -3.896461, -3.381689, -3.194384, -2.944371],
    [-3.900754, -3.615859, -3.403143, -2.897616, -3.239282],
    [-4.458860, -4.160776, -3.385820, -3.363440, -3.453239],
]
WALK = Learning(world="walk")


def training(spec, learning=None, step=None, finish=True):
    learning = learning or Learning()
    result = Training(learning, learning.current.process(), parse_basis(spec), step)
    if finish:
        result.reach_frame(len(result.episodes))
    return result


def episodes(learning):
    stream = learning.current.experience(np.random.default_rng([learning.seed, 0, 0]))
    return [next(stream) for _ in range(learning.current.episodes)]


def test_the_grid_world_has_the_books_values():
    assert GridWorld().process().values.round(6).reshape(5, 5).tolist() == BOOK_VALUES


@pytest.mark.parametrize(
    ("spec", "best", "fixed_point", "low", "high"),
    [
        ("poly:3", 0.124586, 0.125149, 0.201, 0.333),
        ("poly:3,centered=true", 0.124586, 0.125149, 0.131, 0.189),
        ("fourier:3", 0.123348, 0.124722, 0.127, 0.147),
        ("fourier-q:3", 0.092516, 0.097347, 0.101, 0.124),
    ],
)
def test_the_grid_world_reaches_the_known_errors(spec, best, fixed_point, low, high):
    runs = [training(spec, Learning(seed=seed)) for seed in range(5)]
    result = runs[0]
    assert (round(result.best_rmse, 6), round(result.fixed_point_rmse, 6)) == (best, fixed_point)
    assert low < np.median([run.errors[-1] for run in runs]) < high


def test_the_walk_has_the_books_values():
    assert RandomWalk().process().values[[0, 249]].round(6).tolist() == [-0.921960, -0.472702]


@pytest.mark.parametrize(
    ("name", "step", "errors"),
    [
        ("poly", 1e-4, [0.001000, 0.000418, 0.000230]),
        ("fourier", 5e-5, [0.007825, 0.002789, 0.000743]),
    ],
)
def test_the_walk_has_the_known_best_fits(name, step, errors):
    results = [training(f"{name}:{order}", WALK, finish=False) for order in (5, 10, 20)]
    assert [round(result.best_rmse, 6) for result in results] == errors
    assert {result.step_size for result in results} == {step}


@pytest.mark.parametrize(
    ("learning", "spec"),
    [
        (Learning(), "fourier-q:3"),
        (
            Learning(
                grid=GridWorld(
                    rows=3,
                    columns=7,
                    forbidden=(),
                    target=(0, 0),
                    policy="greedy",
                    episodes=700,
                    length=13,
                )
            ),
            "tiles:3,tilings=2",
        ),
        (Learning(world="walk", walk=RandomWalk(episodes=60, method="td")), "fourier:4"),
        (Learning(world="walk", walk=RandomWalk(episodes=60)), "poly:4"),
    ],
)
def test_blocks_of_steps_give_the_weights_of_a_loop_over_steps(learning, spec):
    result, world = training(spec, learning), learning.current
    process = result.process
    unit = np.column_stack(process.coordinates) / [span.high for span in process.domain]
    phi = np.vstack([oracles.features(unit, spec), np.zeros(result.features.shape[1])])
    w, alpha = first_weights(learning, 0, phi.shape[1]), result.step_size
    for states, rewards in episodes(learning):
        for s, following, reward in zip(states, states[1:], rewards, strict=False):
            ahead = reward + process.discount * phi[following] @ w
            w += alpha * ((rewards[-1] if world.monte_carlo else ahead) - phi[s] @ w) * phi[s]
    np.testing.assert_allclose(result.weights[-1], w, atol=1e-11)


@pytest.mark.parametrize(
    "learning",
    [Learning(grid=GridWorld(policy="greedy", epsilon=0.5, length=20, episodes=8000)), WALK],
)
def test_experience_follows_the_process(learning):
    process, drawn = learning.current.process(), episodes(learning)
    states = np.concatenate([episode.states[:-1] for episode in drawn])
    shares = np.bincount(states, minlength=len(process.values)) / len(states)
    assert np.abs(shares - process.visits).sum() < 0.06
    padded = np.r_[process.values, 0]
    td_errors = np.concatenate(
        [r + process.discount * padded[s[1:]] - padded[s[:-1]] for s, r in drawn]
    )
    assert abs(td_errors.mean()) < 4 * td_errors.std() / np.sqrt(len(td_errors))


def test_the_greedy_policy_without_exploring_has_the_optimal_values():
    world = GridWorld(policy="greedy", epsilon=0)
    following, rewards = world.dynamics()
    values = np.zeros(25)
    for _ in range(400):
        values = (rewards + 0.9 * values[following]).max(axis=1)
    np.testing.assert_allclose(world.process().values, values)
    assert values[17] == pytest.approx(10)
    assert world.agreement(values, values) == 1 > world.agreement(-values, values)


@pytest.mark.parametrize("spec", [*oracles.SPECS, "terms:1; 100x; y"])
def test_the_default_step_learns_with_every_basis(spec):
    result = training(spec, Learning(grid=GridWorld(episodes=40)))
    assert not result.divergence
    assert result.errors[-1] < result.errors[0]


def test_divergence_stops_with_advice():
    result = training("fourier-q:3", step=0.5)
    assert "try a smaller step size" in result.divergence
    assert np.isfinite(result.errors).all()


def test_shrinking_the_grid_keeps_what_is_still_on_it():
    world = GridWorld().resized(3, 3)
    assert (world.target, world.forbidden) == ((2, 2), ((1, 1), (1, 2)))


def test_absurdly_long_learning_is_refused():
    with pytest.raises(InputError, match="limit of 200,000,000"):
        Learning.checked(grid=GridWorld(episodes=1_000_000))

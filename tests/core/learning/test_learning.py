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
TD_WALK = Learning(world="walk", walk=RandomWalk(method="td"))


def training(spec, learning=None, step=None, finish=True):
    learning = learning or Learning()
    result = Training(learning, parse_basis(spec), step)
    if finish:
        result.reach_frame(len(result.episodes) - 1)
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
        (Learning(trace_decay=0.8, grid=GridWorld(episodes=1100, length=7)), "fourier:2"),
        (Learning(trace_decay=1, grid=GridWorld(episodes=5, length=333)), "rbf:3"),
        (TD_WALK.but(trace_decay=0.9, walk=RandomWalk(episodes=60, method="td")), "tiles:9"),
    ],
)
def test_blocks_of_steps_give_the_weights_of_a_loop_over_steps(learning, spec):
    result, world = training(spec, learning), learning.current
    process = result.process
    unit = np.column_stack(process.coordinates) / [span.high for span in process.domain]
    phi = np.vstack([oracles.features(unit, spec), np.zeros(result.features.shape[1])])
    w, alpha = first_weights(learning, 0, phi.shape[1]), result.step_size
    for states, rewards in episodes(learning):
        z = 0
        for s, following, reward in zip(states, states[1:], rewards, strict=False):
            ahead = reward + process.discount * phi[following] @ w
            z = process.discount * learning.trace_decay * z + phi[s]
            w += alpha * ((rewards[-1] if world.monte_carlo else ahead) - phi[s] @ w) * z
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
    assert not result.warning(40)
    assert result.errors[-1] < result.errors[0]


def test_divergence_stops_with_advice():
    result = training("fourier-q:3", step=0.5)
    assert "try a smaller step size" in result.warning(500)
    assert np.isfinite(result.errors).all()
    with pytest.raises(InputError, match="Diverged"):
        result.estimate(500)


@pytest.mark.parametrize("trace_decay", [0, 0.8, 1])
@pytest.mark.parametrize("spec", ["poly:5", "fourier:5", "tiles:10"])
def test_the_default_step_learns_the_walk_by_td(spec, trace_decay):
    result = training(spec, TD_WALK.but(trace_decay=trace_decay))
    assert result.score(500) < result.fixed_point_rmse + 0.13


def test_td_1_settles_at_the_best_fit_of_the_walk():
    td_0, td_1 = (training("tiles:10", TD_WALK.but(trace_decay=x), finish=False) for x in (0, 1))
    np.testing.assert_allclose(td_1.attainable.fixed_point, td_1.attainable.best, atol=1e-10)
    assert td_0.fixed_point_rmse > 2 * td_0.best_rmse


def test_the_fixed_point_is_where_the_updates_of_short_episodes_cancel():
    grid = GridWorld(policy="greedy", length=4, episodes=20_000)
    learning = Learning(trace_decay=0.9, grid=grid)
    result = training("poly:1", learning, finish=False)
    states, rewards = map(np.array, zip(*episodes(learning), strict=True))
    phi = result.features[states]
    a, b, z = 0, 0, 0
    for t in range(4):
        z = 0.81 * z + phi[:, t]
        a += z.T @ (phi[:, t] - 0.9 * phi[:, t + 1])
        b += z.T @ rewards[:, t]
    sampled = result.features @ np.linalg.solve(a, b)
    np.testing.assert_allclose(result.attainable.fixed_point, sampled, atol=0.1)


def test_the_spread_is_that_of_the_runs():
    curve = training("fourier:3", Learning(runs=11, grid=GridWorld(episodes=3))).curve(3)
    ordered = np.sort(curve.scores[-1])
    assert len(set(ordered)) == 11
    assert curve.spread[:, -1] == pytest.approx(ordered[[1, 9]])


def test_the_step_size_study_is_of_the_first_tenth_at_each_step_size():
    learning = Learning(runs=2, grid=GridWorld(episodes=100, length=100))
    result = training("fourier-q:3", learning, step=0.01)
    study = result.step_size_study()
    assert study.mean[study.x == 0.01] == pytest.approx(result.curve(10).mean[1:].mean())
    assert 0 < np.nanargmin(study.mean) < len(study.x) - 1


def test_shrinking_the_grid_keeps_what_is_still_on_it():
    world = GridWorld().resized(3, 3)
    assert (world.target, world.forbidden) == ((2, 2), ((1, 1), (1, 2)))


def test_absurdly_long_learning_is_refused():
    with pytest.raises(InputError, match="limit of 200,000,000"):
        Learning.checked(grid=GridWorld(episodes=1_000_000))

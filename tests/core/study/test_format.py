"""Version 2 of the study file is frozen.

Its fixtures were saved by the product, and are never changed. A new field needs a default, a new
fixture that uses it, and a line in the schema. Any other change needs a new version, with a
migration.
"""

import json
import math
import shutil
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import curve_fit, linprog

from basisgui.core.fitting.families import named_families
from basisgui.core.frozen import Frozen
from basisgui.core.study.evaluator import Evaluator, evaluate
from basisgui.core.study.file import load_study, save_study
from basisgui.core.study.training import train
from tests import oracles, sarsa_loop
from tests.fixtures import samples, schema
from tests.fixtures.schema import FIXTURES, holds

NAMES = sorted(path.name[10:-11] for path in FIXTURES.glob("version-2-*.basis.json"))
FROZEN = json.loads((FIXTURES / "version-2-schema.json").read_bytes())


def path_of(name):
    return FIXTURES / f"version-2-{name}.basis.json"


def copied(name, folder):
    """A copy of the fixture, beside any file that it refers to."""
    if name == "linked":
        (folder / "long.csv").write_bytes(samples.long_file())
    if name == "weighted":
        (folder / "rates.csv").write_bytes(samples.rates_file())
    return Path(shutil.copy(path_of(name), folder))


def settings_in(value):
    if isinstance(value, Frozen):
        yield value
        value = list(dict(value).values())
    if isinstance(value, list | tuple):
        for each in value:
            yield from settings_in(each)


def test_the_fixtures_use_every_field_every_choice_and_every_basis(tmp_path):
    values = defaultdict(list)
    bases = set()
    for name in NAMES:
        # Some fields are in use only with the data's file, and some only without it.
        alone, study = load_study(path_of(name)), load_study(copied(name, tmp_path))
        table = json.loads(path_of(name).read_bytes()).get("table", {})
        bases |= {card.family.name for card in study.fitting.cards}
        for settings in settings_in([alone, study, schema.SavedTable(**table)]):
            for field, value in settings:
                values[type(settings), field].append(value)

    unused = [name for name in named_families() if name not in bases]
    for place, owner, name in schema.places():
        seen, choices = values[owner, name], schema.choices(owner, name)
        default = owner.model_fields[name].get_default(call_default_factory=True)
        if all(value == default for value in seen) and choices != [default]:
            unused.append(place)
        items = [item for value in seen for item in (value if type(value) is tuple else [value])]
        unused += [f"{place} = {choice}" for choice in choices if choice not in items]
    assert unused == []


def test_every_field_is_in_the_frozen_schema():
    assert schema.schema().keys() == FROZEN.keys()


def test_whatever_version_2_allowed_is_still_allowed_and_means_the_same():
    today = schema.schema()
    for place, was in FROZEN.items():
        now = today[place]
        assert set(now["types"]) >= set(was["types"]), place
        assert now.get("required", False) <= was.get("required", False), place
        assert now.get("default") == was.get("default"), place
        if "choices" in now:
            assert set(now["choices"]) >= set(was["choices"]), place
        for limit in schema.LOWER_LIMITS:
            assert now.get(limit, -math.inf) <= was.get(limit, -math.inf), place
        for limit in schema.UPPER_LIMITS:
            assert now.get(limit, math.inf) >= was.get(limit, math.inf), place


@pytest.mark.parametrize("name", NAMES)
def test_a_fixture_opens_whole_and_saves_back_equal(name, tmp_path):
    copy = copied(name, tmp_path)
    save_study(load_study(copy), copy)
    assert holds(json.loads(copy.read_bytes()), json.loads(path_of(name).read_bytes()))


def test_a_study_whose_file_is_missing_loses_nothing(tmp_path):
    copy = Path(shutil.copy(path_of("linked"), tmp_path))
    study = load_study(copy)
    assert study.fitting.source.lacks_data
    save_study(study, copy)
    assert holds(json.loads(copy.read_bytes()), json.loads(path_of("linked").read_bytes()))


@pytest.mark.parametrize("name", ["formula", "pasted", "table"])
def test_every_card_of_an_early_fixture_fits(name):
    assert all(result.fit for result in evaluate(load_study(path_of(name)).fitting).results)


SCALES = {
    "linear": (np.positive, np.positive),
    "log": (np.log, np.exp),
    "sqrt": (np.sqrt, np.square),
    "reciprocal": (np.reciprocal, np.reciprocal),
}
# Cards whose answer is that of a plainer one.
LIKE = {
    "poly:1,shape=falling": "poly:0",
    "poly:2,shape=concave": "poly:1",
    "poly:2,shape=rising": "poly:2",
    "poly:2,shape=convex": "poly:2",
    "zernike:3": "poly:3",
}
# The order that each rule chooses for the noisy cubic.
CHOSEN = {"safe": 3, "loo": 3, "aicc": 3, "bic": 3, "penalty": 1}
# Cards that span these columns.
COLUMNS = {
    "terms:1; x; exp(-x)": lambda x: [x**0, x, np.exp(-x)],
    "poly:5,parity=odd": lambda x: [x, x**3, x**5],
    "poly:2,parity=none/none/even": lambda x, y, z: [x**0, x, y, x * x, x * y, y * y, z * z],
    "poly:3,sparse=true": lambda a, b, c, d: [a**0, a * b, c],
}
NONLINEAR = {
    "model:V*x/(K+x); K>0": (lambda x, v, k: v * x / (k + x), [5, 3]),
    "rational:2,denominator=1": (
        lambda x, a, b, c, d: (a + b * x + c * x**2) / (1 + d * x),
        [0, 1.7, 0, 0.3],
    ),
}
# Cards that choose something from the data: another that is near to theirs, and how near.
NEAR = {
    "poly:1,loss=weighted": ("poly:1", 0.05),
    "poly:3,ridge=auto": ("poly:3", 0.02),
    "trig:1,period=auto": ("trig:1,period=365.25", 0.01),
    "smooth,period=1 year": ("trig:1,period=365.25", 0.01),
}


def expected_values(spec, data):
    """The fit at the samples, by dense linear algebra."""
    if spec in NONLINEAR:
        model, start = NONLINEAR[spec]
        x = data.points[:, 0]
        return model(x, *curve_fit(model, x, data.values, start, data.sigma, ftol=1e-14)[0])
    if spec in COLUMNS:
        X = np.transpose(COLUMNS[spec](*data.points.T))
        return X @ np.linalg.lstsq(X, data.values)[0]

    head, *texts = LIKE.get(spec, spec).replace("1 year", "365.25").split(",")
    options = dict(text.split("=") for text in texts)
    on_scale, _ = SCALES[options.get("input", "linear")]
    forward, back = SCALES[options.get("output", "linear")]
    ends = on_scale(np.transpose(data.domain) if data.domain else data.points)

    def terms(points):
        if "period" not in options:
            points = (on_scale(points) - ends.min(axis=0)) / np.ptp(ends, axis=0)
        return oracles.features(points, ",".join([head, *texts]))

    X, y = terms(data.points), forward(data.values)
    n, m = X.shape
    if options.get("loss") == "max":
        rows = np.column_stack([np.vstack([X, -X]), -np.ones(2 * n)])
        return X @ linprog(np.eye(m + 1)[m], rows, np.r_[y, -y], bounds=(None, None)).x[:m]

    # Each option is a weight on the rows, or some more rows.
    scale = np.ones(n) if data.sigma is None else data.sigma
    if "relative" in options:
        scale = y
    if options.get("loss") == "robust":
        scale = np.where(data.points[:, 0] == 8, np.inf, 1)
    A, b = X / scale[:, None], y / scale
    if "ridge" in options:
        penalty = math.sqrt(float(options["ridge"])) * np.eye(m)[1:]
        A, b = np.vstack([A, penalty]), np.r_[b, np.zeros(m - 1)]
    if "through" in options:
        fixed = np.array([point.split(":") for point in options["through"].split(";")], float)
        A, b = np.vstack([A, 1e6 * terms(fixed[:, :1])]), np.r_[b, 1e6 * fixed[:, 1]]
    return back(X @ np.linalg.lstsq(A, b)[0])


@pytest.mark.parametrize("name", samples.SAMPLES)
def test_each_card_of_a_fixture_gives_the_right_fit(name, tmp_path):
    data = samples.SAMPLES[name]()
    cards = json.loads(path_of(name).read_bytes())["fitting"]["cards"]
    evaluation = evaluate(load_study(copied(name, tmp_path)).fitting)
    assert evaluation.dataset.fitted.count == len(data.values)
    for card, result in zip(cards, evaluation.results, strict=True):
        spec = card["method"]
        if card["rule"]:
            spec = f"{spec.partition(':')[0]}:{CHOSEN[card['rule']]}"
        spec, allowed = NEAR.get(spec, (spec, 1e-6 * np.ptp(data.values)))
        found = result.fit.predict(data.points)
        assert found == pytest.approx(expected_values(spec, data), rel=0, abs=allowed), spec


def test_a_waiting_card_is_searched_for():
    (result,) = evaluate(load_study(path_of("waiting")).fitting).results
    assert result.fit.predict(10) == pytest.approx(101)


def test_a_saved_grid_world_has_its_own_values():
    def step(row, column, down, right):
        cell = (row + down, column + right)
        if not (0 <= cell[0] < 3 and 0 <= cell[1] < 4):
            return 4 * row + column, -2
        return 4 * cell[0] + cell[1], {(2, 3): 5, (1, 1): -3}.get(cell, -0.1)

    moves = [(-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)]
    steps = np.array([[step(*divmod(cell, 4), *move) for move in moves] for cell in range(12)])
    following, rewards = steps[..., 0].astype(int), steps[..., 1]
    optimal = values = np.zeros(12)
    for _ in range(200):
        optimal = (rewards + 0.8 * optimal[following]).max(axis=1)
    best = (rewards + 0.8 * optimal[following]).round(9).argmax(axis=1)
    for _ in range(200):
        worth = rewards + 0.8 * values[following]
        values = 0.3 * worth.mean(axis=1) + 0.7 * worth[np.arange(12), best]

    *_, last = train(Evaluator(), load_study(path_of("even")).prediction)
    learner = last.learners[0]
    assert learner.process.values == pytest.approx(values)
    assert (last.episode, learner.step_size, len(learner.errors[-1])) == (20, 0.002, 2)


def test_a_saved_car_learns_as_a_plain_loop_does():
    pytest.importorskip("gymnasium")
    features, shares = sarsa_loop.fourier(2)
    lengths, _ = sarsa_loop.sarsa(features, 0.01 * shares, starts=[-0.45] * 2, trace_decay=0.7)
    *_, last = train(Evaluator(), load_study(path_of("scales")).control)
    assert last.learners[0].curve(last.frame).mean.tolist() == lengths

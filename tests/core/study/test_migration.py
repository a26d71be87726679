"""A study saved by any release opens whole."""

import json
import shutil
from pathlib import Path

import pytest

from basisgui import InputError
from basisgui.core.bases.catalogue import parse_basis
from basisgui.core.study.evaluator import evaluate
from basisgui.core.study.file import load_study, save_study

FIXTURES = Path(__file__).parents[2] / "fixtures"
version_1 = pytest.mark.parametrize(
    "path", sorted(FIXTURES.glob("version-1-*.basis.json")), ids=lambda path: path.name
)


def holds(new, old):
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@version_1
def test_every_setting_of_version_1_is_kept(path):
    old, study = json.loads(path.read_bytes()), load_study(path)
    fitting = study.fitting.model_dump(mode="json")
    assert all(holds(fitting[key], old[key]) for key in ("note", "every", "solver", "density"))
    assert study.fitting.highest_order == old["highest_order"]
    assert holds(study.view.model_dump(mode="json"), old["view"])
    assert study.prediction.note == old["learning"].pop("note")
    assert holds(study.prediction.learning.model_dump(mode="json"), old["learning"])

    cards = zip(old["cards"], study.fitting.cards, study.prediction.cards, strict=True)
    for was, fitted, learned in cards:
        assert fitted.family == learned.basis == parse_basis(was["basis"])
        assert fitted.colour == learned.colour == was["colour"]
        assert (fitted.rule, fitted.penalty) == (was["rule"], was["penalty"])
        assert (fitted.method.ridge, learned.step_size) == (was["ridge"], was["step_size"])

    if (source := old["source"])["kind"] == "formula":
        assert fitting["source"]["ranges"] == [source.pop("x"), source.pop("y")]
        assert (study.fitting.source.least_inputs == 2) == source.pop("surface")
        assert holds(fitting["source"], source)


@pytest.mark.parametrize(
    "path", sorted(FIXTURES.glob("version-2-*.basis.json")), ids=lambda path: path.name
)
def test_version_2_opens_whole_and_every_card_fits(path, tmp_path):
    copy = Path(shutil.copy(path, tmp_path))
    study = load_study(copy)
    assert all(result.fit for result in evaluate(study.fitting).results)
    save_study(study, copy)
    assert holds(json.loads(copy.read_bytes()), json.loads(path.read_bytes()))


@version_1
def test_version_1_fits_the_same_after_it_is_saved_again(path, tmp_path):
    study = load_study(path)
    save_study(study, tmp_path / "again.json")
    before, after = (
        evaluate(each.fitting) for each in (study, load_study(tmp_path / "again.json"))
    )
    assert [each.fit.mse for each in before.results] == [each.fit.mse for each in after.results]


@pytest.mark.parametrize(
    "damage", [{"cards": 3}, {"cards": [{}]}, {"source": []}, {"learning": 7}, {"colour": 1}]
)
def test_a_damaged_study_of_version_1_is_a_message(damage, tmp_path):
    record = json.loads((FIXTURES / "version-1-formula.basis.json").read_bytes())
    (tmp_path / "a.json").write_text(json.dumps(record | damage))
    with pytest.raises(InputError, match=r"damaged|colour"):
        load_study(tmp_path / "a.json")

"""A study saved in version 1 of the format opens whole."""

import json

import pytest

from basisgui import InputError
from basisgui.core.bases.catalogue import parse_basis
from basisgui.core.study.evaluator import evaluate
from basisgui.core.study.file import load_study, save_study
from tests.fixtures.schema import FIXTURES, holds

version_1 = pytest.mark.parametrize(
    "path", sorted(FIXTURES.glob("version-1-*.basis.json")), ids=lambda path: path.name
)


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

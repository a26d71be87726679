import pytest

from basisgui.core.study.examples import load_example
from basisgui.core.study.file import load_study, save_study


@pytest.mark.parametrize(("name", "world"), [("grid-world", "grid"), ("mountain-car", "car")])
def test_an_example_is_saved_with_its_world_and_the_direction_of_its_rows(name, world, tmp_path):
    study = load_example(name)
    save_study(study, tmp_path / "saved.basis.json")
    again = load_study(tmp_path / "saved.basis.json")
    assert (again.world, again.experiment) == (world, study.experiment)
    assert again.fitting.source.observe().inputs[1].runs_down == (world == "grid")


def test_a_note_stays_until_its_own_experiment_is_edited():
    study = load_example("mountain-car")
    assert study.with_world("walk").with_world("car").looking(episode=3).experiment.note
    assert not study.setting(("control", "learning", "epsilon"), 0.1).experiment.note
    assert not study.setting(("control", "cards", 0, "step_size"), 0.1).experiment.note

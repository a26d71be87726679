import errno
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from basisgui import InputError
from basisgui.core.data.formula_source import FormulaSource
from basisgui.core.study.card import FeatureCard, FitCard
from basisgui.core.study.examples import load_example
from basisgui.core.study.file import load_study, save_study
from basisgui.core.study.fitting import Fitting
from basisgui.core.study.prediction import Prediction
from basisgui.core.study.study import Study, View
from tests import oracles

positive = st.floats(1e-9, 1e6)
specs = st.sampled_from([*oracles.SPECS, "terms:1; max(x, 0); |x|"])
options = st.sampled_from(["", ",ridge=auto", ",ridge=1e-7", ",input=log/sqrt,loss=robust"])
fit_cards = st.builds(
    FitCard,
    method=st.builds(str.__add__, specs, options),
    rule=st.sampled_from([None, "loo", "penalty"]),
    penalty=positive,
    colour=st.integers(0, 7),
)
feature_cards = st.builds(FeatureCard, basis=specs, step_size=st.none() | positive)
studies = st.builds(
    Study,
    fitting=st.builds(
        Fitting,
        note=st.text(max_size=30),
        source=st.builds(FormulaSource, formula=st.sampled_from(["2πx²", "xy"]), noise=positive),
        cards=st.lists(fit_cards, min_size=1, max_size=8),
    ),
    prediction=st.builds(Prediction, cards=st.lists(feature_cards, min_size=1, max_size=8)),
    view=st.builds(View, page=st.sampled_from(["compare", "values"]), at=st.tuples(positive)),
)


@given(studies)
def test_a_study_comes_back_as_it_was_saved(tmp_path_factory, study):
    path = tmp_path_factory.mktemp("study") / "a.json"
    save_study(study, path)
    assert load_study(path) == study


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:200], "damaged"),
        (lambda text: "", "damaged"),
        (lambda text: "[" * 100_000, "damaged"),
        (lambda text: "[1]", "not a basisgui study"),
        (lambda text: text.replace('"version": 2', '"version": 3'), "newer basisgui"),
        (lambda text: text.replace("poly:3", "poly:x"), "whole number"),
        (lambda text: text.replace('"output": 1', '"output": 9'), "only 2 numeric columns"),
        (lambda text: text.replace("1990.0,", ""), "differ in length"),
        (lambda text: text.replace('"every"', '"cls"'), "cls"),
    ],
)
def test_a_damaged_study_is_a_message(tmp_path, damage, cause):
    path = tmp_path / "a.json"
    save_study(load_example("calibration"), path)
    path.write_text(damage(path.read_text("utf-8")), "utf-8")
    with pytest.raises(InputError, match=cause):
        load_study(path)


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_failed_save_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch, code):
    def fail(_):
        raise OSError(code, os.strerror(code))

    path = tmp_path / "a.json"
    save_study(load_example("line"), path)
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError, match=os.strerror(code)):
        save_study(load_example("quartic"), path)
    assert load_study(path) == load_example("line")
    assert list(tmp_path.iterdir()) == [path]

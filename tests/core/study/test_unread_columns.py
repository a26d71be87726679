"""A study counts only a table's numeric columns, so those must stay the same ones."""

from pathlib import Path

from basisgui.core.study.file import load_study, save_study

SAVED = Path(__file__).parents[2] / "fixtures" / "version-2-unread-columns.basis.json"


def test_columns_that_were_saved_as_text_stay_text(tmp_path):
    study = load_study(SAVED)
    save_study(study, tmp_path / "again.json")
    for each in (study, load_study(tmp_path / "again.json")):
        source = each.fitting.source
        assert source.table.others == {1: "when", 2: "k"}
        assert source.records().tolist() == [[1, 3], [2, 5], [3, 7], [4, 9]]

"""Tables in studies: embedded or linked, of this format and of version 1."""

import hashlib
import json

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from basisgui import InputError
from basisgui.core.study.card import FitCard
from basisgui.core.study.evaluator import evaluate
from basisgui.core.study.file import load_study, save_study
from basisgui.core.study.fitting import Fitting
from basisgui.core.study.study import Study
from basisgui.core.tables.description import Description
from basisgui.core.tables.layout import Columns
from basisgui.core.tables.opening import open_like, open_table
from basisgui.core.tables.stored import link_hash, relinked

LONG = "t,v\n" + "".join(f"{t},{t % 7}\n" for t in range(100_001))


def saved(source, path):
    save_study(Study(fitting=Fitting(source=source, cards=[FitCard(method="poly:1")])), path)
    return path


def reopened(source, path):
    return load_study(saved(source, path)).fitting.source


def opened(path, text, **options):
    path.write_text(text, "utf-8")
    source = open_table(path, Description(**options))
    return source.but(sha256=link_hash(source.table, path))


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Title\nn,name,day,y\n1,a,2024-03-01,0.1\n2,b,2024-03-02,\n3,c,2024-03-04,1e-300", {}),
        ("9,1,0.5,7\n8,2,0.25,3", {"inputs": [4], "output": 2, "sigma": 3}),
        ('"a\nb";<c>\n1;2,5\n2;-9999\n3;4\n5;7\nSumme;9', {}),
        (",0,1,2\n1,10,,12\n0,0,1,2", {}),
        ("x,1,2,3,4\ny,2,3,5,7", {}),
        ("1 2 3\n4 5 6\n7 8 9", {"shape": "series"}),
        ("t,V,unit\n1,800,mV\n2,1.0,V", {"units": "convert"}),
        ("ncols 2\nnrows 2\nxllcorner 1\nyllcorner 2\ncellsize 1\n1 2\n-9999 4", {}),
    ],
)
@pytest.mark.parametrize("fate", ["pasted", "kept", "deleted", "changed"])
def test_a_table_comes_back_whatever_became_of_its_file(tmp_path, text, options, fate):
    before = opened(tmp_path / "data.csv", text, **options)
    before = before.but(path=None) if fate == "pasted" else before
    path = saved(before, tmp_path / "a.json")
    if fate == "deleted":
        (tmp_path / "data.csv").unlink()
    if fate == "changed":
        (tmp_path / "data.csv").write_text(text.replace("2", "6"), "utf-8")
    after = load_study(path).fitting.source
    assert str(tmp_path) not in path.read_text("utf-8")
    assert_array_equal(after.records(), before.records())
    assert_array_equal(after.observe().samples.sigma, before.observe().samples.sigma)
    assert (after.excluded, after.observe().inputs) == (before.excluded, before.observe().inputs)
    if fate in ("pasted", "kept"):
        assert after.but(table=before.table) == before
        assert after.table.names == before.table.names
        assert_array_equal(after.table.columns, before.table.columns)
        assert after.observe().notes == before.observe().notes


def test_a_study_holds_nothing_of_a_file_but_the_fitted_columns(tmp_path):
    text = "Operator: Smith\npatient,dose,salary,response\nAnn,1,777,2\nBob,2,778,5\nCy,4,779,7"
    source = opened(tmp_path / "data.csv", text, inputs=["dose"], output="response")
    study = saved(source, tmp_path / "a.json").read_text("utf-8")
    assert not any(word in study for word in ("Smith", "patient", "Ann", "salary", "777"))


def test_exclusions_belong_to_their_output_and_outlast_a_swap_and_a_save(tmp_path):
    text = "t,a,b\n1,,5\n2,2,6\n3,90,7\n4,4,-9999\n5,5,9"
    source = opened(tmp_path / "data.csv", text, inputs=["t"], output="a").toggling([1])
    other = reopened(source.with_layout(Columns(inputs=(0,), output=2)), tmp_path / "a.json")
    assert other.excluded_lines().tolist() == [5]
    back = other.with_layout(source.layout)
    assert back.excluded_lines().tolist() == [4]
    assert back.with_layout(Columns(inputs=(1,), output=0)).excluded_lines().tolist() == [4]


def test_a_long_table_is_linked_by_relative_path_and_embedded_if_its_file_changes(tmp_path):
    (tmp_path / "old").mkdir()
    saved(opened(tmp_path / "old" / "data.csv", LONG), tmp_path / "old" / "a.json")
    folder = (tmp_path / "old").rename(tmp_path / "new")
    assert (folder / "a.json").stat().st_size < 8000
    source = load_study(folder / "a.json").fitting.source
    (folder / "data.csv").write_text("gone")
    assert reopened(source, folder / "b.json").observe().samples.count == 100_001


def test_a_study_opens_without_its_data_and_keeps_its_link_and_exclusions(tmp_path):
    data = tmp_path / "data.csv"
    path = saved(opened(data, LONG).toggling([5]), tmp_path / "a.json")
    moved = data.rename(tmp_path / "moved.csv")
    source = reopened(load_study(path).fitting.source, path)
    with pytest.raises(InputError, match=r"data\.csv” has moved or changed"):
        source.observe()
    assert relinked(source, moved).excluded_lines().tolist() == [7]

    data.write_text(LONG.replace("t,v\n", "t,v\n-1,0\n"))
    assert relinked(source, data) is None
    assert open_like(source, data).keeping_exclusions(source).excluded_lines().tolist() == [8]


def test_another_file_is_read_by_the_saved_description_and_names(tmp_path):
    text = "day,a,b\n01/03/2024,1,5\n13/03/2024,2,6\n14/03/2024,3,9"
    source = opened(tmp_path / "a.csv", text, inputs=["day"], output="b", lines=(2, 3))
    (tmp_path / "b.csv").write_text("Run 2\n\nb;day\n7,5;01/03/2024\n8;02/03/2024\n9;03/03/2024")
    other = open_like(source.toggling([0]), tmp_path / "b.csv")
    assert (other.records().tolist(), other.excluded) == (
        [[45352, 7.5], [45353, 8], [45354, 9]],
        (),
    )
    (tmp_path / "b.csv").write_text("day,c\n13/03/2024,1")
    with pytest.raises(InputError, match="no column “b”"):
        open_like(source, tmp_path / "b.csv")


def version_1(path, source, **keys):
    source = {"kind": "table", "name": "data.csv", **source}
    record = {"format": "basisgui study", "version": 1, "cards": [{"basis": "poly:1"}]}
    path.write_text(json.dumps(record | {"source": source} | keys))
    return load_study(path)


@pytest.mark.parametrize(
    ("layout", "records"),
    [
        ({"kind": "columns", "inputs": [1], "output": 2}, [[5, 6], [7, 8]]),
        (
            {"kind": "matrix", "x_in_first_row": True, "y_in_first_column": True},
            [[20, 1, 5], [20, 2, 7], [30, 1, 6], [30, 2, 8]],
        ),
        (
            {"kind": "matrix", "y_in_first_column": True},
            [[0, 1, 5], [0, 2, 7], [1, 1, 6], [1, 2, 8]],
        ),
    ],
)
def test_version_1_with_a_header_of_numbers_has_the_same_samples(tmp_path, layout, records):
    values = {"t": [None, 1, 2], "20": [20, 5, 7], "30": [30, 6, 8]}
    columns = [{"name": name, "values": column} for name, column in values.items()]
    table = {"columns": columns, "lines": [1, 2, 3], "numeric_header": True}
    study = version_1(tmp_path / "a.json", {"layout": layout}, table=table)
    assert study.fitting.source.records().tolist() == records


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (LONG, 100_001),
        (LONG + f"{sum(range(100_001))},{sum(t % 7 for t in range(100_001))}", 100_001),
        (LONG + "\n# run 2\n0,1\n1,-9999\n2,3", 100_004),
        ("2019,2020\n" + "".join(f"{t}.5,0.5\n" for t in range(100_001)), 100_002),
    ],
    ids=["plain", "unlabelled total", "two runs", "numbers on top"],
)
def test_version_1_linked_to_a_long_file_has_the_samples_that_it_had(tmp_path, text, count):
    (tmp_path / "data.csv").write_bytes(text.encode())
    source = {
        "layout": {"kind": "columns", "inputs": [0], "output": 1},
        "excluded": [3],
        "path": "data.csv",
        "options": {"sheet": None, "separator": None},
        "sha256": hashlib.sha256(text.encode()).hexdigest(),
    }
    study = version_1(tmp_path / "a.json", source)
    assert evaluate(study.fitting).dataset.fitted.count == count - 1
    assert reopened(study.fitting.source, tmp_path / "b.json").observe().samples.count == count

    (tmp_path / "data.csv").unlink()
    assert version_1(tmp_path / "a.json", source).fitting.source.excluded == (3,)


@pytest.mark.parametrize(
    "damage",
    [
        {"lines": [1]},
        {"lines": [1, 10**30]},
        {"lines": []},
        {"columns": []},
        {"columns": [{"name": "x", "values": [1, "2"]}]},
        {"header_values": [1]},
        {"notes": 3},
        {"text": "a,b", "description": {}},
        {"text": "1,2", "description": {"header": [7], "lines": [9, 9]}},
    ],
)
def test_a_damaged_table_is_a_message(tmp_path, damage):
    np.save(tmp_path / "a.npy", [[1, 2], [3, 4]])
    path = saved(open_table(tmp_path / "a.npy"), tmp_path / "a.json")
    record = json.loads(path.read_text())
    path.write_text(json.dumps(record | {"table": record["table"] | damage}))
    with pytest.raises(InputError, match="Cannot open"):
        load_study(path)

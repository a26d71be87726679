"""Columns, surfaces, matrices and wrapped series; grids, arrays and workbooks."""

import io

import numpy as np
import openpyxl
import pytest
from pytest import approx
from scipy.io import savemat

from basisgui.core.errors import InputError

RANDOM = np.random.default_rng(0)
DIAMOND = (
    "nan,nan,3,nan,nan / nan,2,3,4,nan / 1,2,3,4,5 / nan,2,3,4,nan / nan,nan,3,nan,nan"
).replace(" / ", "\n")


def written(array, header="", form="%.6g"):
    text = io.StringIO()
    np.savetxt(text, array, form, ",", header=header, comments="")
    return text.getvalue()


@pytest.mark.parametrize("form", ["nan", "blank", "npy"])
def test_a_matrix_with_holes_in_its_corners_is_read_whole(file, form):
    array = np.loadtxt(io.StringIO(DIAMOND), delimiter=",")
    contents = {"nan": DIAMOND, "blank": DIAMOND.replace("nan", "")}
    data = file(contents.get(form, lambda path: np.save(path, array)), "a.npy")
    assert (len(data.samples()[0]), data.weights()) == (13, approx([1, 1, 0]))


@pytest.mark.parametrize("hole", ["", "nan"])
def test_a_disc_keeps_its_top_row(file, hole):
    x, y = np.meshgrid(np.arange(9), np.arange(9))
    inside = np.hypot(x - 4, y - 4) < 5.2
    data = file(written(np.where(inside, 1 + x + y / 2, np.nan)).replace("nan", hole))
    assert (len(data.samples()[0]), data.weights()) == (inside.sum(), approx([1, 1, 0.5]))


def test_a_counting_first_column_may_be_the_input(file):
    data = file("1 2.1 0.1 / 2 3.9 0.1 / 3 6.2 0.2 / 4 7.8 0.2 / 5 10.1 0.3")
    assert data.weights(**data.question().likeliest) == approx([0.05, 1.99])


@pytest.mark.parametrize("order", ["rising", "shuffled", "repeated"])
def test_points_along_one_curve_are_no_surface(file, order):
    t = {"rising": np.arange(60) / 9, "shuffled": RANDOM.random(60), "repeated": np.arange(60) // 3}
    t = t[order]
    data = file(written(np.column_stack([t, np.sqrt(t), t**2]), "t,ch1,ch2"))
    assert data.names(**data.question().likeliest) == ["t", "ch1"]


@pytest.mark.parametrize("design", ["scattered", "grid", "grid with gaps", "factorial"])
def test_points_that_cover_an_area_are_a_surface(file, design):
    grid = np.indices((7, 9)).reshape(2, -1).T
    points = {
        "scattered": RANDOM.random((40, 2)),
        "grid": grid,
        "grid with gaps": grid[RANDOM.random(63) < 0.7],
        "factorial": np.array([[-1, -1], [1, -1], [-1, 1], [1, 1], [0, 0], [0, 0], [0, 0]]),
    }[design]
    text = written(np.column_stack([points, 1 + points @ [2, 3]]), "a,b,c", "%.17g")
    assert file(text).weights() == approx([1, 2, 3])


@pytest.mark.parametrize("header", ["", "x1,x2,x3,x4,x5", "V1,V2,V3,V4,V5"])
def test_many_rows_of_a_few_like_columns_are_asked_about(file, header):
    data = file(written(RANDOM.random((200, 5)), header))
    assert len(data.samples(**data.question().likeliest)[0]) == 200
    assert len(data.samples(shape="matrix")[0]) == 1000


def test_a_table_of_tens_and_units_is_offered_as_one_series(file):
    data = file(
        "0 0.00 0.04 0.08 0.12 0.16 / 10 0.40 0.44 0.48 0.52 0.56 / 20 0.80 0.84 0.88 0.92 0.96"
    )
    assert {"shape": "series"} in data.question().answers.values()
    assert data.weights(shape="matrix", axes="column") == approx([0, 0.04, 0.04])


def test_a_thermocouple_table_is_a_series_over_its_first_column(file):
    degrees = np.arange(50).reshape(5, 10)
    rows = np.column_stack([degrees[:, 0], 0.04 * degrees])
    for header in ("", "°C,0,1,2,3,4,5,6,7,8,9"):
        data = file(written(rows, header))
        assert data.samples(shape="series") == [list(range(50)), approx(0.04 * np.arange(50))]
    assert file(written(rows)).question().likeliest == {"shape": "series"}


@pytest.mark.parametrize("count", [60, 57])
@pytest.mark.parametrize("separator", ", ")
def test_a_series_wrapped_ten_to_a_line_is_asked_about(file, count, separator):
    values = np.round(np.sin(np.arange(count) / 9), 4).tolist()
    data = file(
        "\n".join(separator.join(map(str, values[i : i + 10])) for i in range(0, count, 10))
    )
    assert data.samples(**data.question().likeliest) == [list(range(count)), values]
    assert data.open(shape="series").observe().skipped == 0


def test_a_wrapped_series_that_swings_is_asked_about(file):
    values = np.sin(np.arange(120) / 1.75)
    assert file(written(values.reshape(12, 10))).question().likeliest == {"shape": "series"}


@pytest.mark.parametrize("shape", [(6, 6), (30, 20), (50, 25), (8, 40)])
def test_a_plain_matrix_needs_no_question(file, shape):
    y, x = np.indices(shape)
    heights = np.sin(3 * x / shape[1]) * np.cos(2 * y / shape[0])
    assert len(file(written(heights)).samples()[0]) == heights.size


ESRI = "ncols 5 / nrows 3 / xllcorner 100 / yllcorner 200 / cellsize 10 / NODATA_value -9999 / "


@pytest.mark.parametrize(
    "text",
    [
        ESRI + "30 30 30 30 30 / 20 20 20 20 20 / 10 10 10 10 10",
        ESRI.upper() + "30 30 30 30 30 20 -9999 20 / 20 20 10 10 10 10 10",
        "ncols\t2 / nrows\t3 / xllcenter\t105 / yllcenter\t205 / "
        "dx 40 / dy 10 / 30 30 / 20 20 / 10 10",
    ],
)
def test_an_esri_grid_has_its_centres_and_north_on_top(file, text):
    assert file(text).open().observe().domain == ((105, 145), (205, 225))
    assert file(text).weights() == approx([-195, 0, 1])


def test_an_esri_grid_that_is_cut_short_is_refused(file):
    with pytest.raises(InputError, match="ESRI grid is damaged"):
        file(ESRI + "30 30 30").open()


X, Y = np.array([0.0, 1, 2, 4]), np.array([10.0, 20, 40])
GRID = np.meshgrid(X, Y)
Z = 1 + 2 * GRID[0] + 3 * GRID[1]


@pytest.mark.parametrize(
    "save", [lambda p, v: np.savez(p, **v), lambda p, v: np.savez_compressed(p, **v), savemat]
)
@pytest.mark.parametrize(
    ("variables", "names", "weights"),
    [
        ({"t": X, "v": 1 + 2 * X, "rate": 50.0}, ["t", "v"], [1, 2]),
        ({"y": 1 + 2 * X, "x": X, "other": Y}, ["x", "y"], [1, 2]),
        ({"data": np.column_stack([X, 1 + 2 * X])}, ["x", "y"], [1, 2]),
        ({"x": X, "y": Y, "depth": Z}, ["x", "y", "depth"], [1, 2, 3]),
        ({"x": X, "y": Y, "depth": Z.T}, ["x", "y", "depth"], [1, 2, 3]),
        ({"y": Y, "x": X[:3], "z": Z[:, :3]}, ["x", "y", "z"], [1, 2, 3]),
        ({"X": GRID[0], "Y": GRID[1], "Z": Z}, ["X", "Y", "Z"], [1, 2, 3]),
    ],
)
def test_npz_and_mat_files_give_their_variables(file, save, variables, names, weights):
    data = file(lambda path: save(path, variables), "a.npz")
    assert (data.names(), data.weights()) == (names, approx(weights))


def test_an_npz_file_may_hold_dates_and_settings_that_are_not_loaded(file):
    days = np.datetime64("2024-03-01") + np.arange(4)
    data = file(lambda path: np.savez(path, v=X, day=days, settings={"gain": 2}), "a.npz")
    assert data.samples() == [[45352, 45353, 45354, 45355], X.tolist()]


def test_a_structure_and_a_chosen_variable_are_read(file):
    variables = {"run": {"t": X, "v": 2 * X, "who": "me"}, "big": RANDOM.random((9, 2))}
    data = file(lambda path: savemat(path, variables), "a.mat")
    assert "Not read: “run.t”, “run.v”." in data.notes()
    assert data.weights(sheet="run.v") == approx([0, 2])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"x": [1, 2], "y": [3, 4]}', "JSON.*CSV"),
        (b"[[1, 2],\n [3, 4]]", "JSON.*CSV"),
        (b"PAR1\x15\x04\x15", "Parquet.*CSV"),
        (b"MATLAB 7.3 MAT-file", "save -v7"),
        (b"MATLAB 5.0 MAT-file" + bytes(200), "mat file is damaged"),
        (bytes(range(256)) * 9, "not a table"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_another_format_is_named_with_what_to_save_it_as(file, content, cause):
    with pytest.raises(InputError, match=cause):
        file(lambda path: path.write_bytes(content)).open()


@pytest.fixture
def workbook(file):
    def write(rows, change):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        change(book.active)
        return file(book.save, "book.xlsx")

    return write


@pytest.mark.parametrize("form", ["h:mm", "[h]:mm:ss"])
@pytest.mark.parametrize("first", [0, 30])
def test_a_column_of_hours_runs_past_a_day(workbook, form, first):
    def formatted(sheet):
        for cell in sheet["A"][1:]:
            cell.number_format = form

    hours = list(range(first, 58, 3))
    data = workbook([("t", "v"), *((hour / 24, hour) for hour in hours)], formatted)
    assert data.samples() == [approx(hours), hours]


def test_a_merged_value_serves_each_of_its_rows(workbook):
    rows = [("dose", "v"), (5, 1.5), (None, 2), (None, 3), (7, 4)]
    data = workbook(rows, lambda sheet: sheet.merge_cells("A2:A4"))
    assert data.samples() == [[5, 5, 5, 7], [1.5, 2, 3, 4]]


@pytest.mark.parametrize("merges", [["A1:C1", "B2:C2"], ["A1:C1", "B2:C2", "A2:A3"]])
def test_a_merged_heading_joins_the_names_under_it_and_a_title_does_not(workbook, merges):
    rows = [["Trial"], ["t", "Level"], [None, "low", "high"], [1, 2, 3], [2, 3, 5]]
    data = workbook(rows, lambda sheet: list(map(sheet.merge_cells, merges)))
    assert data.open(inputs=[1], output=3).table.names == ("t", "Level low", "Level high")


def test_a_heading_merged_over_all_the_names_but_one_is_joined(workbook):
    rows = [[None, "Level"], ["t", "low", "high"], [1, 2, 3], [2, 3, 5]]
    data = workbook(rows, lambda sheet: sheet.merge_cells("B1:C1"))
    assert data.open(inputs=[1], output=3).table.names == ("t", "Level low", "Level high")


def test_formulas_without_saved_results_are_named_as_the_cause(workbook):
    rows = [["x", "y"], *([i, f"=A{i + 1}*2"] for i in range(1, 6))]
    with pytest.raises(InputError, match="formulas without saved results"):
        workbook(rows, lambda sheet: None).open()


def test_hidden_rows_are_mentioned(workbook):
    rows = [("t", "v"), (1, 2), (2, 9), (3, 9), (4, 8)]
    data = workbook(rows, lambda sheet: sheet.row_dimensions.group(3, 4, hidden=True))
    assert "2 hidden rows: lines 3–4" in data.notes()


def test_a_workbooks_numbers_raise_no_doubt_and_its_words_are_no_comments(workbook):
    rows = [("# of it", "a", "b"), ("#1", 950, 2), ("%\tb", 1.234, 3)]
    assert workbook(rows, lambda sheet: None).samples() == [[950, 1.234], [2, 3]]

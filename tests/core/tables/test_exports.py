"""Files as instruments and programs export them: which lines are the header, and which data."""

import numpy as np
import pytest
from openpyxl import Workbook
from pytest import approx

from basisgui.core.errors import InputError

XY = [[1, 2, 3, 4], [1.5, 2.5, 2.75, 4.5]]


def body(separator=",", before="", after=""):
    return " / ".join(f"{before}{x}{separator}{y}{after}" for x, y in zip(*XY, strict=True))


EXPORTS = {
    "LabVIEW": (
        "LabVIEW Measurement\t / Writer_Version\t2 / Separator\tTab / Date\t2024/03/01 / "
        "***End_of_Header***\t / \t / Channels\t2\t\t / Samples\t4\t4\t / "
        "Date\t2024/03/01\t2024/03/01\t / Time\t10:15:00.5\t10:15:00.5\t / "
        "Y_Unit_Label\tVolts\tVolts\t / X0\t0.0E+0\t0.0E+0\t / Delta_X\t0.001\t0.001\t / "
        "***End_of_Header***\t\t\t / X_Value\tForce\tStrain\tComment / " + body("\t", "\t"),
        ["Force", "Strain"],
    ),
    "settings like data": (
        "Step\t0.5\t0.5 / End of header / Time\tA\tB / " + body("\t", "\t"),
        ["A", "B"],
    ),
    "Keysight": ("x-axis,1 / second,Volt / " + body(), ["x-axis (second)", "1 (Volt)"]),
    "Rigol": (
        "X,CH1,Start,Increment, / Sequence,VOLT,-6e-3,1e-5 / " + body(after=","),
        ["X (Sequence)", "CH1 (VOLT)"],
    ),
    "Campbell": (
        '"TOA5","Site","CR1000","1234","Std.32" / "Depth","AirT" / "m","Deg C" / "","Avg" / '
        + body(),
        ["Depth (m)", "AirT (Deg C) Avg"],
    ),
    "Ocean Optics": (
        "Data from a.txt Node /  / Integration Time (sec): 1.0E-1 / Scans to average: 1 / "
        "Number of Pixels in Spectrum: 4 / >>>>>Begin Spectral Data<<<<< / "
        + body("\t")
        + " / >>>>>End Spectral Data<<<<<",
        ["x", "y"],
    ),
    "JCAMP": (
        "##TITLE=a b c / ##NPOINTS=4 / ##XYPOINTS=(XY..XY) / " + body(", ") + " / ##END=",
        ["x", "y"],
    ),
    "JASCO": (
        "TITLE, / XUNITS,NANOMETERS / FIRSTX,1.0 / NPOINTS,4 / XYDATA / "
        + body()
        + " /  / ##### Extended Information / [Comments] / Data interval,1 nm / Scans,3",
        ["x", "y"],
    ),
    "Cary": (
        "Sample 1, / Wavelength (nm),Abs, / " + body(after=",") + " /  / Sample 1 / Version,5.0",
        ["Wavelength (nm)", "Abs"],
    ),
    "Gamry": ("CURVE\tTABLE / \tPt\tVf / \t#\tV / " + body("\t", "\t"), ["Pt (#)", "Vf (V)"]),
    "many settings": ("1,1 / 2,2 / 5,5 / 3,3 / End of header / t,v / " + body(), ["t", "v"]),
    "fixed width": ("Wave number   Peak area / " + body("      "), ["Wave number", "Peak area"]),
    "padded with NUL": ("time,v" + "\0" * 300 + " / " + body(), ["time", "v"]),
    "merged heading, saved as text": (
        "t,Level, / ,low,high / " + body(after=","),
        ["t", "Level low"],
    ),
    "a page break": ("t,v / 1,1.5 / 2,2.5 /  / Page 2 / t,v / 3,2.75 / 4,4.5", ["t", "v"]),
    "a pause in a log": ("t,v / 1,1.5 / 2,2.5 /  / # resumed / 3,2.75 / 4,4.5", ["t", "v"]),
    "statistics below": ("t,v / " + body() + " / Mean,2.8 / Max,4.5", ["t", "v"]),
    "labelled rows across": ("A title / t,1,2,3,4 / v,1.5,2.5,2.75,4.5", ["t", "v"]),
}


@pytest.mark.parametrize(("text", "names"), EXPORTS.values(), ids=EXPORTS)
def test_an_export_opens_without_a_question(file, text, names):
    assert (file(text).samples(), file(text).names()) == (XY, names)


def test_settings_beside_the_first_rows_leave_those_rows_in(file):
    top = "Record Length,2.5e3,,1,1.5, / Source,CH1,,2,2.5, / Scale,0.5,,3,2.75, / ,,,4,4.5,"
    samples = file(top + "".join(f" / ,,,{x},1," for x in range(5, 30))).samples()
    assert [column[:4] for column in samples] == XY


def test_a_last_row_that_is_the_sum_of_the_others_is_a_sample(file):
    assert file("ppm,signal / 0,0 / 10,1 / 20,2 / 30,3 / 60,6").samples()[0] == [0, 10, 20, 30, 60]
    assert len(file("id,a,b / p,10,1 / q,20,2 / r,30,3 / s,60,6").samples()[0]) == 4


@pytest.mark.parametrize("label", ["Total", "TOTAL:", "Grand total", "Summe", "Итого", "合计"])
def test_a_labelled_total_is_skipped_and_can_be_taken_back(file, label):
    data = file(f"id,a,b / Total nitrogen,10,1 / q,20,2 / r,30,3 / {label},60,6")
    assert data.samples()[0] == [10, 20, 30]
    assert "line 5" in data.notes()
    assert data.samples(lines=(2, 5), skip=())[0] == [10, 20, 30, 60]


def test_a_short_header_outranks_words_beside_the_first_row(file):
    data = file("n,time,,, / 8,1.5,a,b,c / 16,2.5,8,1.5,3 / 32,4.5,16,2.5,4 / 64,8.5,32,4.5,5")
    assert data.samples(inputs=[1], output=2) == [[8, 16, 32, 64], [1.5, 2.5, 4.5, 8.5]]
    assert data.names(**data.question().likeliest) == ["n", "time"]


@pytest.mark.parametrize("first", ["2019,2020", "0,1", "4,2"])
@pytest.mark.parametrize("separator", ", \t")
def test_whole_numbers_above_decimals_are_asked_about(file, first, separator):
    data = file(f"{first}\n1.1,2.3\n1.2,2.2\n1.3,2.7\n1.4,2.8".replace(",", separator))
    header, no_header = data.question().answers.values()
    assert data.samples(**header) == [[1.1, 1.2, 1.3, 1.4], [2.3, 2.2, 2.7, 2.8]]
    assert data.names(**header) == first.split(",")
    assert len(data.samples(**no_header)[0]) == 5


@pytest.mark.parametrize(
    "text",
    [
        "0,0 / 0.5,1.2 / 1.0,2.4 / 1.5,3.7",
        "0,1 / 0.1,1.105 / 0.2,1.221 / 0.3,1.35",
        "100,50 / 10.5,3.2 / 1.1,0.4 / 0.1,0.1",
        "0,1 / 1,3 / 2,5 / 3,7",
    ],
)
def test_a_whole_first_row_that_goes_with_the_rest_is_data(file, text):
    assert len(file(text).samples()[0]) == 4


@pytest.mark.parametrize("gap", [" /  / # run 2", " / # run 2", " / ", " /  / t v", " /  / Run 2"])
def test_runs_one_below_another_are_not_pooled_unasked(file, gap):
    data = file(f"t v / 1 10 / 2 20 / 3 30{gap} / 1 0 / 2 0 / 3 0")
    first, second, both = data.question().answers.values()
    assert data.samples(**first) == [[1, 2, 3], [10, 20, 30]]
    assert (data.samples(**second), data.names(**second)) == ([[1, 2, 3], [0, 0, 0]], ["t", "v"])
    assert data.samples(**both)[1] == [10, 20, 30, 0, 0, 0]


def test_years_above_whole_numbers_are_asked_about(file):
    data = file("land,1999,2000 / A,745,2666 / B,37737,80488 / C,212258,213766")
    assert data.names(**data.question().likeliest) == ["1999", "2000"]


def test_a_second_run_is_found_far_down_a_long_file(file):
    run = "".join(f"{x},{x % 7}\n" for x in range(20_000))
    assert file(f"{run}\n# again\n{run}").question().likeliest == {"lines": (1, 20_000)}


def test_the_scans_of_a_grid_are_one_table(file):
    scans = ["".join(f"{x} {y} {x + 2 * y}\n" for x in range(4)) for y in range(3)]
    assert file("\n# scan\n".join(scans)).weights() == approx([0, 1, 2])


def test_a_small_table_under_another_header_is_left_and_named(file):
    data = file("t,v / " + body() + " /  / f,gain / 10,3 / 20,4")
    assert data.samples() == XY
    assert "lines 7–9" in data.notes()


def test_tables_of_like_size_under_their_own_headers_are_asked_about(file):
    data = file("Run A / t,a / 1,10 / 2,20 / 3,30 /  / Run B / t,b / " + body())
    first, second = data.question().answers.values()
    assert (data.names(**first), data.names(**second)) == (["t", "a"], ["t", "b"])
    assert data.samples(**second) == XY


@pytest.mark.parametrize(
    "text",
    [
        "# up / 1 1 / 2 2 / 3 3 /  / # down / 3 3.5 / 2 2.5 / 1 1.5",
        "x,y / 3,1 / 1,2 / 2,3 / x,y / 3,11 / 1,12 / 2,13",
        "t,T,u / 1,20,°C / 2,21,°C / 3,70,°F",
        "t,a,b / " + " / ".join(f"{i // 2},{i * 7 % 23},{i % 3}" for i in range(20)),
    ],
)
def test_what_may_not_belong_together_is_asked_about(file, text):
    assert file(text).question().answers


def test_units_before_their_numbers_and_negative_times_are_read(file):
    data = file("t,unit,V / 1,mV,800 / 2,V,1.0")
    assert data.samples(units="convert") == [[1, 2], [800, 1000]]
    assert file("t,v / -0:30,1 / 0:00,2 / 0:30,3").samples()[0] == [-0.5, 0, 0.5]


def test_of_tables_side_by_side_the_first_pair_is_likeliest(file):
    data = file("x,y,,x,y / 1,5,,2,7 / 2,6,,4,9")
    assert data.samples(**data.question().likeliest) == [[1, 2], [5, 6]]


def test_channels_under_like_units_keep_their_names_and_take_the_row_number(file):
    data = file("CH1,CH2,Start,Increment / Volt,Volt,-1e-3,2e-5 / 1.0,5.0 / 2.0,3.0 / 1.5,4.0")
    assert data.names() == ["CH1 (Volt)", "CH2 (Volt)"]
    assert data.samples(inputs=["row"], output="CH2") == [[1, 2, 3], [5, 3, 4]]


def test_a_lone_column_is_fitted_against_the_row_number_unless_text_was_left_out(file):
    assert file("v / 5.5 / 3 / 4").samples() == [[1, 2, 3], [5.5, 3, 4]]
    assert "“m” holds text such as “5 kg”" in str(file("m,v / 5 kg,1 / 6 kg,2 / 7 m,4").question())


@pytest.mark.parametrize(
    "text",
    [
        "m,v / 5.5 kg,1 / 6 kg,2 / n/a,3 / -7 kg,4",
        "m (kg);v / 5,5kg;1 / 6kg;2 / ;3 / -7kg;4",
    ],
)
def test_one_unit_in_every_cell_goes_to_the_name(file, text):
    assert file(text).samples() == [[5.5, 6, -7], [1, 2, 4]]
    assert file(text).names() == ["m (kg)", "v"]


@pytest.mark.parametrize("separator", [",", ", ", "\t", " ; "])
def test_prefixes_in_cells_are_converted_to_the_first_cells_unit(file, separator):
    text = "f,gain / 10 Hz,0 / 100 Hz,-0.1 / 1.5 kHz,-3 / 2 MHz,-60"
    data = file(text.replace(",", separator))
    assert data.samples() == [[10, 100, 1500, 2e6], [0, -0.1, -3, -60]]
    assert data.names() == ["f (Hz)", "gain"]


@pytest.mark.parametrize(
    "text",
    [
        "x = [1, 2, 3] / y = [2, 4.1, -6e1]",
        "x = np.array([1, 2, /   3]) / y = np.array([2, 4.1, -60.]) / ",
        "x <- c(1,2,3) / y <- c(2,4.1,-60)",
        "x = [1 2 3]; / y = [2 4.1 -60];",
        "(1, 2) / (2, 4.1) / (3, -60)",
        "data = [[1,2],[2,4.1],[3,-60]]",
        "A = [1 2 / 2 4.1 / 3 -60];",
        "[ / 1, 2 / 2, 4.1 / 3, -60 / ]",
    ],
)
def test_lists_from_a_script_are_a_table(file, text):
    assert file(text).samples() == [[1, 2, 3], [2, 4.1, -60]]


@pytest.mark.parametrize("show", [str, repr])
@pytest.mark.parametrize("count", range(20, 37))
def test_a_list_that_numpy_wrapped_is_one_column(file, show, count):
    values = 1000.25 + np.arange(count) ** 2
    assert file(show(values)).samples()[-1] == values.tolist()


def test_the_arguments_of_linspace_are_not_samples(file):
    with pytest.raises(InputError, match="computed by linspace"):
        file("x = np.linspace(0, 1, 3) / y = [1, 4, 9]").open()


def test_lists_of_unlike_lengths_are_refused(file):
    with pytest.raises(InputError, match="x has 3, y has 2"):
        file("x = [1, 2, 3] / y = [4, 5]").open()


def test_a_month_is_not_offered_as_the_output(file):
    asked = file("Year,Month,T / 2020,11,1 / 2020,12,2 / 2021,1,3 / 2021,2,5").question()
    assert next(iter(asked.answers)) == "T against row number"


def test_units_in_every_column_are_named_as_the_cause(file):
    with pytest.raises(InputError, match="as in “3 s”"):
        file("t,v / 1 s,2.5 V / 2 s,3.5 V / 3 s,1 V").open()


def test_a_prefix_or_another_unit_far_down_is_converted_or_skipped(file):
    data = file("t,v / " + "".join(f"{i},900 mV / " for i in range(2000)) + "2000,1.1 V / 2001,3 A")
    assert data.samples()[1][-2:] == [900, 1100]
    assert "Skipped 1 row" in data.notes()


@pytest.mark.parametrize(
    ("cell", "value"), [(".5 kg", 0.5), ("1 500 kg", 1500), ("1'500 kg", 1500), ("(5) kg", -5)]
)
def test_any_spelling_of_a_number_may_come_before_its_unit(file, cell, value):
    data = file("t,m / " + "".join(f"{i},{i % 9} kg / " for i in range(2000)) + f"2000,{cell}")
    assert data.samples()[1][-1] == value


@pytest.mark.parametrize("unit", ["%", " mV"])
def test_a_unit_may_come_before_the_uncertainty(file, unit):
    data = file("t,v / " + " / ".join(f"{t},{t * t}.5{unit} ± 0.{t}{unit}" for t in (1, 2, 3)))
    assert data.samples() == [[1, 2, 3], [1.5, 4.5, 9.5]]
    assert data.names() == ["t", f"v ({unit.strip()})"]


@pytest.mark.parametrize(
    "text",
    [
        "T,k / 300,1.2 ± 0.1 / 310,2.3±0.15 / 320,-4.5 ± 2%",
        "T\tk / 300\t1.2 ± 0.1 / 310\t2.3 ± 0.15 / 320\t-4.5 ± 0.2",
        "T, k / 300, 1.2 ± 0.1 / 310, 2.3 ± 0.15 / 320, -4.5 ± 0.2",
        "T;k / 300;1,2 +/- 0,1 s / 310;2,3 +/- 0,1 s / 320;-4,5 +/- 0,2 s",
    ],
)
def test_a_value_with_its_uncertainty_is_read_as_the_value(file, text):
    assert file(text).samples() == [[300, 310, 320], [1.2, 2.3, -4.5]]
    assert "after ±" in file(text).notes()


def test_the_number_of_a_run_is_not_taken_for_the_output(file):
    data = file("Run,A,B,Yield / 3,1,1,50 / 1,2,1,55 / 4,1,2,61 / 2,2,2,70")
    assert data.names(inputs=["A", "B"]) == ["A", "B", "Yield"]


def test_a_loggers_names_are_kept_above_its_units_of_time_and_count(file):
    text = '"TOA5","St","CR1000","12" / TIMESTAMP,RECORD,AirT / TS,RN,Deg C / ,,Avg / '
    text += " / ".join(f"2024-03-{day} 00:00:00,{day},{day % 4}.5" for day in range(13, 20))
    assert file(text).names(output="AirT", inputs=["TIMESTAMP"])[1] == "AirT (Deg C) Avg"


def test_settings_beside_a_short_trace_are_not_offered_as_its_input(file):
    beside = ["Record Length,20", "Sample Interval,1e-6", "Trigger Point,125", *[","] * 17]
    trace = file(" / ".join(f"{cells},,{t},{2 * t + 1}," for t, cells in enumerate(beside)))
    assert trace.weights() == pytest.approx([1, 2])


CODES = ["9.9E+37", "-9.9e37", "-9999", "-999.25", "-99.99", "-32768", "9999", "65535"]


@pytest.mark.parametrize("code", CODES)
@pytest.mark.parametrize("row", ["3,{}", "{},1.3"])
def test_a_well_known_code_is_excluded_and_can_be_restored(file, code, row):
    data = file(f"t,V / 1,1.1 / 2,1.2 / {row.format(code)} / 4,1.4 / 5,1.5")
    assert (data.weights(), data.open().excluded) == (approx([1, 0.1]), (2,))
    assert len(data.samples(missing=())[0]) == 5


@pytest.mark.parametrize(
    "values", ["700 800 900 999", "-20 -60 -99 -70", "1 100 5000 9999", "9990 9995 9999 9996"]
)
def test_a_value_like_a_code_among_its_kind_is_fitted(file, values):
    assert file("v / " + values.replace(" ", " / ")).open().excluded == ()


def test_codes_are_found_in_a_grid_and_as_float32(file):
    heights = np.float32([[1, 2, 3, 4, 2], [2, -999.9, 4, 5, 3], [3, 4, 5, 6, 4]] * 2)
    assert len(file(lambda path: np.save(path, heights), "a.npy").open().excluded) == 2


def test_any_number_can_be_given_as_the_code(file):
    assert file("t,v / 1,5 / 2,-1 / 3,7").samples(missing=[-1]) == [[1, 3], [5, 7]]


@pytest.mark.parametrize("heading", ["unit", "range"])
def test_a_unit_that_changes_is_asked_about_and_can_be_converted(file, heading):
    data = file(f"t,V,{heading} / 1,800,mV / 2,900,mV / 3,1.0,V / 4,1.1,V")
    question = data.question()
    assert "changes from mV to V at line 4" in str(question)
    assert data.weights(**question.likeliest) == approx([700, 100])
    assert data.samples(units="ignore")[1] == [800, 900, 1, 1.1]


def test_a_unit_that_changes_late_is_noticed_and_grades_are_no_units(file):
    assert "line 5,002" in str(file("t,R,u\n" + "1,900,Ohm\n" * 5000 + "2,1.1,kOhm").question())
    assert file("t,v,grade / 1,5,A / 2,6,C / 3,8,F").samples()[1] == [5, 6, 8]


@pytest.mark.parametrize(
    ("heading", "times", "minutes"),
    [
        ("time (mm:ss)", "58:00 59:00 00:00 01:00", [58, 59, 60, 61]),
        ("time", "58:00 59:00 00:00 01:00", [58, 59, 60, 61]),
        ("time [min:s]", "01:00 01:30 02:00 1:00:30", [1, 1.5, 2, 60.5]),
        ("time", "00:30.6 01:00.0 01:30.0 02:00.0", [0.51, 1, 1.5, 2]),
    ],
)
def test_minutes_and_seconds_count_minutes(file, heading, times, minutes):
    data = file(f"{heading},v / " + " / ".join(f"{time},1" for time in times.split()))
    assert (data.samples()[0], data.names()[0]) == (approx(minutes), "time (min)")


def test_the_clock_can_be_set(file):
    data = file("t (hh:mm:ss),v / 01:30,1 / 02:00,2")
    assert (data.names()[0], data.names(clock="m:ss")[0]) == ("t (h)", "t (min)")


def test_lines_from_the_middle_keep_the_names_at_the_top(file):
    data = file("Run 7\nt,v\n" + "".join(f"{t},{2 * t}\n" for t in range(3000)))
    assert data.samples(lines=(2003, 2004)) == [[2000, 2001], [4000, 4002]]
    assert data.names(lines=(2003, 2004)) == ["t", "v"]


def test_a_given_header_overrules_detection(file):
    data = file("a,b / p,q / " + body())
    assert (data.names(), data.names(header=[1]), data.names(header=[])) == (
        ["p", "q"],
        ["a", "b"],
        ["x", "y"],
    )
    assert data.samples(header=[3]) == [XY[0][1:], XY[1][1:]]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"lines": (90, 99)}, "empty"),
        ({"lines": (1, 1)}, "no rows"),
        ({"header": [9]}, "empty"),
        ({"skip": [2, 3, 4, 5]}, "no numbers"),
    ],
)
def test_lines_without_data_are_a_message(file, options, cause):
    with pytest.raises(InputError, match=cause):
        file("t,v / " + body()).open(**options)


def test_digits_need_not_be_dates(file):
    data = file("date,v / 20240101,1 / 20240102,2")
    assert (data.samples()[0][0], data.samples(date_order="none")[0][0]) == (45292, 20240101)


def test_every_nist_set_opens_with_its_stated_samples(reference_data, file):
    paths = sorted((reference_data / "nist-nonlinear").glob("*.dat"))
    assert len(paths) == 26
    for path in paths:
        expected = np.loadtxt(path, skiprows=60, unpack=True)
        options = {"output": "y", "inputs": ["x1", "x2"]} if path.stem == "Nelson" else {}
        found = file(path.read_text()).samples(**options)
        assert sorted(zip(*found, strict=True)) == sorted(
            zip(*expected[1:], expected[0], strict=True)
        )


def test_the_likeliest_fit_of_a_monthly_record_is_against_its_decimal_date(reference_data, file):
    data = file((reference_data / "co2_mm_mlo.txt").read_text("utf-8"))
    assert data.question().likeliest == {"inputs": (3,), "output": 4}


def rows_of(header, *columns):
    return " / ".join([header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))])


SCATTER = np.random.default_rng(0).random((3, 40)).round(3)


@pytest.mark.parametrize("third", ["fit", "weight", "y2"])
def test_a_curve_under_x_and_y_is_no_surface_for_having_a_third_column(file, third):
    curve = file(rows_of(f"x,y,{third}", range(40), np.arange(40) ** 2, SCATTER[0]))
    assert curve.question().likeliest == {"inputs": (1,), "output": 2}
    assert file(rows_of(f"x,y,{third}", *SCATTER)).names() == ["x", "y", third]


@pytest.mark.parametrize("name", ["SE", "SEM", "±"])
def test_a_standard_error_is_no_variable(file, name):
    assert file(rows_of(f"c,mean,{name}", *SCATTER)).names() == ["c", "mean"]


def test_a_loop_is_no_surface(file):
    angle = np.linspace(0, 6, 40)
    loop = file(rows_of("H,M,T", np.sin(angle).round(3), np.sin(angle - 1).round(3), SCATTER[0]))
    assert loop.question().likeliest == {"inputs": (1,), "output": 2}


def test_y_is_the_output_of_numbered_inputs_wherever_it_stands(file):
    assert file(rows_of("y,x1,x2", *SCATTER)).names() == ["x1", "x2", "y"]


def test_a_stopwatch_that_passes_the_hour_counts_minutes(file):
    times = file("km,time / 1,3:30 / 5,17:15 / 10,36:00 / 21,1:20:00")
    assert times.samples()[1] == pytest.approx([3.5, 17.25, 36, 80])


@pytest.mark.parametrize(("digits", "first"), [(9, 0), (7, 0), (6, -5)])
def test_times_keep_their_smallest_digits(file, digits, first):
    ticks = 125 * np.arange(first, 10)
    rows = (f"{'-' * int(t < 0)}0:00:00.{abs(t):0{digits}d},{t}" for t in ticks)
    hours, _ = file("t,y / " + " / ".join(rows)).samples()
    assert hours == approx(ticks / 10**digits / 3600, rel=1e-12, abs=0)


def test_a_total_that_was_never_calculated_does_not_spoil_its_column(file):
    def write(path):
        book = Workbook()
        for cell in ["y", 1, 4, 9, 16, None, "=SUM(A2:A5)"]:
            book.active.append([cell])
        book.save(path)

    assert file(write, "data.xlsx").samples()[-1] == [1, 4, 9, 16]


def test_the_cell_that_is_shown_as_text_is_not_a_number(file):
    asked = file("dose,y / 0,1 / low,2 / mid,3 / high,5").question()
    assert "text such as “low”" in str(asked)

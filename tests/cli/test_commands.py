import json

import numpy as np
import pytest

from basisgui.cli.main import main
from tests import engines

CUBIC = ["--formula", "1.552+3.861x+2.12x^2+0.67x^3", "--x", "-5:5", "--points", "20"]
PENALTY = [*CUBIC, "--noise", "8", "--seed", "6666", "--every", "3", "--basis", "poly"]
ENSO_TERMS = "; ".join(
    ["1", *(f"{f}(2 pi x/{t})" for t in (12, 44.3110887, 26.88761444) for f in ("cos", "sin"))]
)


@pytest.fixture
def run(capsys):
    def run(*words):
        status = main([str(word) for word in words])
        out, err = capsys.readouterr()
        assert status == 0, err
        return json.loads(out, parse_constant=pytest.fail) if "--json" in words else out

    return run


@pytest.fixture
def table(tmp_path):
    def write(text):
        (tmp_path / "table.csv").write_text(text, "utf-8")
        return tmp_path / "table.csv"

    return write


def test_fit_prints_a_table_with_the_best_marked(run):
    text = run(
        "fit", "--formula", "sin(2πx)cos(2πy)", "--basis", "poly:4", "--basis", "fourier-q:4"
    )
    poly, fourier = (line for line in text.splitlines() if ":4 " in line)
    assert "0.114360" in poly and not poly.endswith("*")
    assert "0.031606" in fourier and fourier.endswith("*")


def test_fit_gives_json_with_nulls_for_what_does_not_apply(run, table):
    data = table("x,y\n0,1\n1,3\n2,NaN\n3,7\n,9\n")
    record = run(
        "fit",
        "--data",
        data,
        "--basis",
        "poly:1",
        "--terms",
        "1; x",
        "--at",
        "-1",
        "--at",
        "2",
        "--json",
    )
    assert (record["samples"], record["skipped"]) == (3, 2)
    poly, typed = record["fits"]
    assert (poly["basis"], poly["order"], poly["terms"], poly["rank"]) == ("poly", 1, 2, 2)
    assert (poly["labels"], poly["weights"]) == (["1", "x"], [1, 2])
    assert (poly["held_out_mse"], poly["true_mse"], typed["order"]) == (None, None, None)
    assert poly["at"] == pytest.approx([-1, 5])
    assert poly["notes"] == ["At -1: Extrapolation: outside the fitted domain."]
    assert "Spans the same functions as poly:1." in typed["notes"]


def test_a_y_range_makes_a_formula_a_surface(run):
    record = run(
        "fit", "--formula", "x", "--y=-1:2pi", "--points", "5", "--basis", "poly:1", "--json"
    )
    assert (record["samples"], record["fits"][0]["weights"]) == (25, [0, 1, 0])


def test_three_inputs_and_a_sigma_column(run, table):
    points = np.random.default_rng(0).integers(9, size=(20, 3))
    rows = (f"{a},{b},{c},{1 + 2 * a - c},0.5" for a, b, c in points)
    data = table("\n".join(["a,b,c,out,sd", *rows]))
    columns = ["--inputs", "a,b,3", "--output", "OUT", "--sigma", "sd"]
    (fit,) = run("fit", "--data", data, *columns, "--basis", "poly:1", "--json")["fits"]
    assert fit["weights"] == [1, 2, 0, -1]
    assert fit["reduced_chi2"] == pytest.approx(0)


def test_a_date_input_is_read_off_at_a_date(run, table):
    data = table("day,y\n2024-03-01,1\n2024-03-03,5\n2024-03-04,7\n")
    (fit,) = run("fit", "--data", data, "--basis", "poly:1", "--at", "2024-03-02", "--json")["fits"]
    assert fit["at"] == pytest.approx([3])


def test_a_singular_normal_equation_spoils_only_its_own_fit(run, table):
    data = table("x,y\n0,1\n0,3\n1,4\n1,6\n")
    record = run(
        "fit", "--data", data, "--basis", "poly:1", "poly:3", "--solver", "normal", "--json"
    )
    good, bad = record["fits"]
    assert (good["mse"], bad["mse"]) == (pytest.approx(1), None)
    assert "singular" in bad["notes"][0]


@pytest.mark.parametrize(
    ("choice", "order"),
    [
        ([], 3),
        (["--select", "penalty", "--penalty", "5"], 4),
        (["--penalty", "0"], 6),
        (["--select", "aicc"], 1),
    ],
)
def test_sweep_chooses_an_order(run, choice, order):
    record = run("sweep", *PENALTY, "--orders", "0:9", *choice, "--json")
    assert (record["selected"], len(record["fits"])) == (order, 10)
    assert f"* Order {order}." in run("sweep", *PENALTY, "--orders", "0:9", *choice)


def test_export_prints_code_that_runs(run):
    code = run("export", "--formula", "x^6", "--x", "2015:2025", "--terms", "x^6", "--to", "python")
    assert engines.python_module(code)["f"](2020) == pytest.approx(6.7937289638464e19)


def test_learn_reports_the_three_errors(run):
    record = run("learn", "--world", "grid", "--basis", "fourier-q:3", "--json")
    (fit,) = record["fits"]
    assert record["true_values"][:2] == pytest.approx([-3.846349, -3.813770])
    assert [fit["best_rmse"], fit["fixed_point_rmse"]] == pytest.approx(
        [0.092516, 0.097347], abs=1e-6
    )
    assert 0.101 < fit["learned_rmse"] < 0.124


def test_learn_goes_on_past_a_basis_that_diverges(run):
    text = run(
        "learn",
        "--world",
        "grid",
        "--basis",
        "fourier-q:3",
        "tiles:5",
        "--alpha",
        "0.4",
        "--episodes",
        "20",
    )
    assert text.count("undefined") == 1
    assert "fourier-q:3: Diverged" in text


@pytest.mark.parametrize(
    ("file", "words", "samples", "mse"),
    [
        ("sunspots.csv", ["--basis", "poly:6"], 309, 1436.952396),
        ("sunspots.csv", ["--basis", "fourier:70"], 309, 192.403678),
        (
            "co2_mm_mlo.txt",
            ["--inputs=3", "--output=4", "--basis=trig:2,period=1,trend=2"],
            788,
            0.61879794,
        ),
        ("ENSO.dat", ["--inputs=2", "--output=1", "--terms", ENSO_TERMS], 168, 4.69368921),
        ("volcano.csv", ["--basis", "poly-q:8"], 5307, 12.5441447),
    ],
)
def test_public_data_gives_the_known_errors(run, reference_data, file, words, samples, mse):
    record = run("fit", "--data", reference_data / file, *words, "--json")
    assert (record["samples"], record["fits"][0]["mse"]) == (samples, pytest.approx(mse, rel=1e-8))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit --formula sinn(x) --basis poly:1", "Unknown name 'sinn': try sin (at position 1)"),
        ("fit --formula x", "Name a basis"),
        ("fit --basis poly:1", "Name one target"),
        ("fit --formula x --basis poly:1 --x 3", "--x takes LO:HI"),
        ("fit --formula x --basis poly:1 --x 3:1", "must rise"),
        ("fit --formula x --basis poly:1 --every 0", "--every"),
        ("fit --formula x --basis poly:1 --noise nan", "noise"),
        ("fit --formula x --basis poly:1 --ridge -1", "ridge should be greater"),
        ("fit --formula x --basis poly:1 --at 1,2", "give one number"),
        ("fit --formula x --basis poly:1 --sigma 3", "--sigma goes with --data"),
        ("fit --formula xy --basis poly:1 --points 100000", "limit of 10,000,000"),
        ("fit --formula xy --basis poly:1 poly-q:50", "limit of 2,500"),
        ("fit --formula x --basis poly:1 --terms 1/x", "undefined or infinite at x = 0"),
        ("fit --data missing.csv --basis poly:1", "Cannot read “missing.csv”"),
        ("sweep --formula x --basis poly --orders 0:1e9", "limit of 2,500"),
        ("sweep --formula x --basis poly --select penalty", "go together"),
        ("export --formula x --basis spline:2 --to c --plain", "Only polynomials"),
        ("learn --world grid --basis poly:1 --episodes 0", "episodes should be greater"),
        ("learn --world grid --basis poly:1 --method monte-carlo", "episodes that end"),
        ("learn --world grid --basis poly:1 --start 0", "--start goes with the car"),
        ("learn --world car --basis poly:1 --start 0.5", "start should be less than 0.5"),
        ("learn --world car --terms 1;1/y", "undefined or infinite"),
        ("learn --world car --basis poly:1 --lambda 2", "less than or equal to 1"),
        ("learn --world walk --basis poly:1 --method monte-carlo --lambda 1", "no traces"),
        ("figure --example nothing -o a.png", "There is no example"),
        ("fitt", "neither a file nor a command"),
    ],
)
def test_bad_input_exits_with_2_and_one_line(capsys, line, cause):
    assert main(line.split()) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("day,y\n01/02/2024,1\n03/04/2024,2\n", "--date-order dmy or --date-order mdy"),
        ("a,b,c,d\n5,2,30,4\n2,7,10,9\n", "--inputs 1 --output 2"),
    ],
)
def test_a_file_in_doubt_names_the_flag_that_settles_it(capsys, table, text, advice):
    assert main(["fit", "--data", str(table(text)), "--basis", "poly:1"]) == 2
    assert advice in capsys.readouterr().err


def test_a_window_without_a_display_is_a_message(capsys, monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    assert main([]) == 2
    assert "no display" in capsys.readouterr().err


def test_the_reading_of_a_formula_is_shown(run):
    words = ["--formula", "e^-2x", "--basis", "poly:1"]
    assert run("fit", *words).startswith("Read as e^(-2)·x:")
    assert run("fit", *words, "--json")["formula"] == "e^(-2)·x"
    assert "approximates e^(-2)·x" in run("export", *words, "--to", "c")


def test_weights_that_would_not_reproduce_the_fit_say_so(run):
    words = ["--formula", "sin(x/9)", "--x", "1965:2024", "--basis", "poly:2", "poly:8", "--json"]
    safe, lossy = run("fit", *words)["fits"]
    assert safe["notes"] == [] and "export the formula" in lossy["notes"][0]


def test_with_sigma_the_mark_has_its_reason(run, table):
    data = table("x,y,sd\n0,0,1\n1,1.2,1\n2,1.9,1\n3,3.1,1\n4,9,30\n5,5,1\n")
    words = ["fit", "--data", data, "--sigma", "sd", "--basis", "poly:1", "poly:2"]
    assert "* The lowest expected error." in run(*words)
    assert all(fit["weighted_loo_mse"] < fit["loo_mse"] for fit in run(*words, "--json")["fits"])


def test_an_interval_too_wide_for_a_float_is_null(run):
    (fit,) = run("fit", "--formula", "0", "--basis", "poly:20", "--at", "1e12", "--json")["fits"]
    assert (fit["at"], fit["intervals"][0]["confidence"]) == ([0], None)


def test_a_formula_of_many_inputs_takes_a_range_for_each(run):
    ranges = ["--x", "1:2", "--range", "z=-3:-1", "--range", "Y=0:2pi"]
    words = ["--formula", "x + 2y + 3z", *ranges, "--samples", "50", "--noise", "1e-6", "--json"]
    found = run("fit", *words, "--basis", "poly:1", "--at", "1.5,6,-2", "1.5,6,0")
    (fit,) = found["fits"]
    assert (found["inputs"], found["samples"]) == (["x", "y", "z"], 50)
    assert fit["weights"] == pytest.approx([0, 1, 2, 3], abs=1e-5)
    assert [p < 1e-9 for p in fit["p_values"]] == [False, True, True, True]
    assert [each["extrapolated"] for each in fit["intervals"]] == [False, True]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--range w=0:1", "NAME is x, y, z"),
        ("--range x2=0:1 --y 0:2", "twice"),
        ("--range x3", "takes LO:HI"),
        ("--points 100", "number of samples"),
    ],
)
def test_bad_sampling_of_many_inputs_is_refused(options, cause, capsys):
    assert main(["fit", "--formula", "x1+x9", "--basis", "poly:1", *options.split()]) == 2
    assert cause in capsys.readouterr().err

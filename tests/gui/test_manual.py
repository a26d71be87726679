"""Runs every command and snippet in the manual."""

import contextlib
import io
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import basisgui
from basisgui.cli.main import main
from basisgui.core.bases import catalogue
from basisgui.core.data.formula_source import FormulaSource
from basisgui.core.fitting.families import named_families
from basisgui.core.fitting.losses.catalogue import LOSSES
from basisgui.core.models.transforms.catalogue import TRANSFORMS
from basisgui.gui import app
from tests import engines
from tests.gui.user import cells

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page):
    """The language, any name, and the text of each fenced block."""
    return re.findall(r"```(\w+) ?(\S*)\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def printed(act):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        act()
    return output.getvalue()


def command(line):
    def run():
        assert main(shlex.split(line)) == 0

    return printed(run)


@every_page
def test_commands_and_snippets_do_what_the_page_says(page, start, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(app, "run", lambda file, example: int(not start(example, file).scores))
    output = None
    for language, name, text in blocks(page):
        if language in ("csv", "json"):
            Path(name).write_text(text, "utf-8")
        elif language == "python" and not name:
            promised = re.findall(r"  # (.*)", text)
            assert printed(lambda: exec(text, {})).splitlines() == promised  # noqa: B023
        elif language == "text" and output is not None:
            assert all(line in output for line in text.splitlines()), output
        elif language == "sh":
            for line in text.splitlines():
                program, _, rest = line.partition("#")[0].partition(" ")
                if program != "make":
                    output = command(rest)


def test_make_has_each_target_that_the_manual_names():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    named = set(re.findall(r"(?:^|`)make ([a-z]+)(?:$|`| +#)", manual, re.M))
    targets = set(re.findall(r"^([a-z]+):", (ROOT / "Makefile").read_text("utf-8"), re.M))
    assert {"run", "test"} <= named <= targets


def anchors(page):
    """The names by which a link can lead to the page's headings."""
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@every_page
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.is_file()
        assert not anchor or anchor in anchors(target)


def test_the_readme_leads_to_every_page():
    linked = re.findall(r"\]\(([^)#]+\.md)", (ROOT / "README.md").read_text("utf-8"))
    assert {ROOT / file for file in linked} == set(PAGES[1:])


@pytest.mark.parametrize("name", ["best", "fit", "sweep", "export", "report", "figure", "learn"])
def test_the_manual_names_every_option_of_a_command(name, capsys):
    with contextlib.suppress(SystemExit):
        main([name, "--help"])
    options = set(re.findall(r"^  (--[a-z-]+)", capsys.readouterr().out, re.M))
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    assert options and options <= set(re.findall(r"--[a-z-]+", manual))


def test_formulas_are_read_as_the_page_says():
    rows = re.findall(
        r"^\| `(.+)` \| `(.+)` \|$", (ROOT / "docs/formulas.md").read_text("utf-8"), re.M
    )
    assert len(rows) > 5
    assert [(typed, FormulaSource(formula=typed).reading) for typed, _ in rows] == rows


def example_file(kind):
    """What the architecture page's example of that kind defines."""
    (code,) = (text for _, name, text in blocks(ROOT / "docs/architecture.md") if name == kind)
    namespace = {"__name__": __name__}
    exec(code, namespace)
    return namespace


@pytest.fixture
def new_family(monkeypatch):
    namespace = example_file("family")
    monkeypatch.setattr(catalogue, "BASES", [*catalogue.BASES, namespace["Decay"]])
    catalogue.named_bases.cache_clear()
    named_families.cache_clear()
    yield
    catalogue.named_bases.cache_clear()
    named_families.cache_clear()


def test_a_new_basis_is_one_file_and_one_list_entry(new_family, start):
    target = "--formula 3exp(-2x-y)"
    assert "* Order 3." in command(f"sweep {target} --basis decay --orders 0:4")
    exported = engines.python_module(command(f"export {target} --basis decay-q:2 --to python"))
    assert exported["f"](0.3, 0.4) == pytest.approx(3 * np.exp(-1))
    assert "undefined" not in command("learn --world grid --basis decay:2 --episodes 5")
    user = start()
    user.type("formula", "3exp(-2x-y)")
    user.choose(user.cards[0].basis, "Decay")
    assert float(user.scores[0]) < 1e-20
    user.click("Find best")
    assert cells(user.window.drawer.tabs["Best"].view)[0][0] == "Decay-Q 2 ★"


def test_a_new_loss_is_one_file_and_one_list_entry(monkeypatch, start):
    monkeypatch.setitem(LOSSES, "absolute", example_file("loss")["Absolute"]())
    # The constant with the least absolute error is the median.
    values = [1, 2, 4, 8, 100]
    assert basisgui.fit(range(5), values, "poly:0,loss=absolute").weights == pytest.approx([4])
    target = "--formula x^4 --points 5 --basis poly:0,loss=absolute"
    assert "0.0625" in command(f"export {target} --to excel --digits 4")
    user = start("line")
    squares = float(user.scores[0])
    with user.options(user.cards[0]):
        user.choose("loss", "least absolute error", user.cards[0])
    assert float(user.scores[0]) > squares


def test_a_new_transform_is_one_file_and_one_list_entry(monkeypatch, start):
    monkeypatch.setitem(TRANSFORMS, "cbrt", example_file("transform")["CBRT"])
    spec = "poly:1,input=cbrt,output=cbrt"
    text = command(f"export --formula (2+cbrt(x))^3 --basis {spec} --to python")
    assert engines.python_module(text)["f"](27) == pytest.approx(125)
    user = start("line")
    with user.options(user.cards[0]):
        user.choose("input scale", "cbrt", user.cards[0])
    assert user.texts("option words") == ["∛x"]


def test_the_wheel_runs_outside_the_checkout_with_its_resources(tmp_path):
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", tmp_path, ROOT], check=True)
    script = (
        "from basisgui.core.study.examples import *; "
        "load_example('line'); print(resource('icon.svg'))"
    )
    icon = Path(
        subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True).strip()
    )
    assert icon.is_file() and icon.is_relative_to(tmp_path)

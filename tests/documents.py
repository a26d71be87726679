"""Reads reports and workbooks with other programs than the one that wrote them."""

import csv
import re
import subprocess

import numpy as np

from tests.programs import program


def pdf_text(path):
    """With single spaces between its words, and without the pages' footers."""
    text = subprocess.check_output([program("pdftotext"), "-layout", path, "-"], encoding="utf-8")
    return " ".join(re.sub(r".*· page \d of \d", "", text).split())


def pdf_pages(path):
    return int(
        re.search(r"Pages: *(\d+)", subprocess.check_output([program("pdfinfo"), path], text=True))[
            1
        ]
    )


def equation_in(text):
    """The function of x that a report's text defines."""
    printed = re.search(r"Equation f\(x\) = (.*?) Here f is", text)[1]
    printed = printed.replace("−", "-").replace("·", "*").replace("^", "**").replace("π", "pi")
    value, *definitions = re.split(r" (\w+) = ", printed)

    def f(x):
        names = {**vars(np), "ln": np.log, "max": np.maximum, "min": np.minimum, "x": x}
        for name, definition in zip(definitions[::2], definitions[1::2], strict=True):
            names[name] = eval(definition, names)
        return eval(value, names)

    return f


def recalculated(path, sheet):
    """The rows of a sheet, once Gnumeric has computed every formula afresh."""
    options = ["-T", "Gnumeric_stf:stf_assistant", "-O", f"format=raw separator=, sheet={sheet}"]
    out = path.with_suffix(".txt")
    subprocess.run(
        [program("ssconvert"), "--recalc", *options, path, out], check=True, capture_output=True
    )
    return list(csv.reader(out.read_text("utf-8").splitlines()))

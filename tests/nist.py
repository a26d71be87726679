"""Reads NIST's nonlinear regression sets, each with its model and its certified answer."""

import re
from typing import NamedTuple

import numpy as np

NAMES = [
    *("Bennett5", "BoxBOD", "Chwirut1", "Chwirut2", "DanWood", "ENSO", "Eckerle4"),
    *("Gauss1", "Gauss2", "Gauss3", "Hahn1", "Kirby2", "Lanczos1", "Lanczos2", "Lanczos3"),
    *("MGH09", "MGH10", "MGH17", "Misra1a", "Misra1b", "Misra1c", "Misra1d", "Nelson"),
    *("Rat42", "Rat43", "Roszman1", "Thurber"),
]


class Certified(NamedTuple):
    # The equation as the file gives it, less its error term.
    equation: str
    inputs: np.ndarray
    values: np.ndarray
    parameters: np.ndarray
    standard_errors: np.ndarray
    sum_of_squares: float


def read(folder, name):
    text = next(folder.rglob(f"{name}.dat")).read_text()
    equation = re.search(r"^ +((?:y|log\[y\]) +=.*?)\+ +e *$", text, re.DOTALL | re.MULTILINE)
    certified = np.array(re.findall(r"b\d+ = +\S+ +\S+ +(\S+) +(\S+)", text), dtype=float)
    table = np.loadtxt(text.rpartition("Data:")[2].splitlines()[1:])
    return Certified(
        equation=" ".join(equation[1].split()),
        inputs=table[:, 1:],
        values=table[:, 0],
        parameters=certified[:, 0],
        standard_errors=certified[:, 1],
        sum_of_squares=float(re.search(r"Sum of Squares: +(\S+)", text)[1]),
    )

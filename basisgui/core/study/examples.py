"""Finds the icon and the examples, in an installed wheel or in a checkout."""

from pathlib import Path

from basisgui.core.errors import InputError
from basisgui.core.study.file import SUFFIX, load_study
from basisgui.core.study.study import Study

FIRST_EXAMPLE = "poly-vs-fourier"
# By the first digit of an example's file.
_GROUPS = {
    "1": "Comparing bases",
    "2": "Overfitting",
    "3": "Approximating a function",
    "4": "Fitting measurements",
    "5": "Learning values",
}
# Any other example's title is its name.
_TITLES = {
    FIRST_EXAMPLE: "Polynomial against Fourier",
    "poly-vs-rational": "Polynomial against rational",
    "minimax": "Least squares against minimax",
    "overfitting": "Overfitting a sine",
    "smooth-rates": "Convergence on a smooth function",
    "kinked-rates": "Convergence on a kink",
}


def resource(name: str) -> Path:
    package = Path(__file__).resolve().parents[2]
    installed = package / "resources"
    return (installed if installed.is_dir() else package.parent / "resources") / name


def example_paths() -> dict[str, Path]:
    """By name, in the order of the numbers that their files start with."""
    paths = sorted(resource("examples").glob(f"*{SUFFIX}"))
    return {path.name.removesuffix(SUFFIX).partition("-")[2]: path for path in paths}


def example_groups() -> dict[str, list[str]]:
    """Return the names of the examples under the title of each group."""
    groups: dict[str, list[str]] = {}
    for name, path in example_paths().items():
        groups.setdefault(_GROUPS[path.name[0]], []).append(name)
    return groups


def load_example(name: str) -> Study:
    paths = example_paths()
    if name not in paths:
        raise InputError(f"There is no example '{name[:40]}'; choose from {', '.join(paths)}.")
    study = load_study(paths[name])
    if study.experiment is study.fitting:
        return study
    # The other pages of an example in learning are about its true values.
    return study.with_true_values().but(view=study.view)


def example_note(name: str) -> str:
    """Return what an example says to notice."""
    return load_study(example_paths()[name]).experiment.note


def example_title(name: str) -> str:
    return _TITLES.get(name, name.replace("-", " ").capitalize())

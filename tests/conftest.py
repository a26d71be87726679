"""Options and settings shared by all tests."""

from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--reference-data",
        type=Path,
        help="folder of public data sets to check against; those tests skip without it",
    )
    parser.addoption(
        "--walk-steps", type=int, default=120, help="of each random walk over the window"
    )
    parser.addoption(
        "--bundle", type=Path, help="the bundle's program, to test it; an .exe is run under Wine"
    )
    parser.addoption("--walk-seeds", default="0,1", help="of the random walks, with commas")
    parser.addoption("--walk-in-a-hurry", action="store_true", help="without waiting for results")


@pytest.fixture
def reference_data(request):
    folder = request.config.getoption("--reference-data")
    if folder is None:
        pytest.skip("needs --reference-data")
    return folder.resolve()


@pytest.fixture(scope="session")
def qapp_cls():
    """A process has one application, which the window's tests share with the command line's."""
    from basisgui.gui.app import Application

    return Application

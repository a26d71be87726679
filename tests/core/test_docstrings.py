import doctest

import pytest

from basisgui import api
from basisgui.core.fitting.results import fit, predictions


@pytest.mark.parametrize("module", [api, fit, predictions])
def test_the_examples_in_public_docstrings_hold(module):
    failed, attempted = doctest.testmod(module)
    assert attempted and not failed

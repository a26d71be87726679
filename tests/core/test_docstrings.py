import doctest

import pytest

from basisgui import api
from basisgui.core.fitting import fit


@pytest.mark.parametrize("module", [api, fit])
def test_the_examples_in_public_docstrings_hold(module):
    failed, attempted = doctest.testmod(module)
    assert attempted and not failed

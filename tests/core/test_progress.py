import numpy as np
import pytest

import basisgui
from basisgui.core.progress import Cancelled, steps, watching


def test_nested_steps_share_out_the_whole():
    seen = []
    with watching(seen.append):
        for _ in steps(range(2)):
            list(steps(range(2)))
    assert seen == [0, 0, 0.25, 0.5, 0.5, 0.75]


def test_a_long_fit_can_be_cancelled_midway():
    def stop_halfway(fraction):
        if fraction >= 0.2:
            raise Cancelled

    x = np.linspace(0, 1, 200_000)
    with watching(stop_halfway), pytest.raises(Cancelled):
        basisgui.fit(x, x, "poly:5")

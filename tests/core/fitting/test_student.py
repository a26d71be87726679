import numpy as np
import pytest
from scipy import stats

from basisgui.core.fitting.inference import student

DOFS = [0.05, 1.5, 2, 7.3, 50, 1e4, 1e7]


@pytest.mark.parametrize("dof", DOFS)
def test_tails_equal_scipys_however_small(dof):
    t = np.geomspace(1e-6, 30, 50)
    np.testing.assert_allclose(student.tail(t, dof), 2 * stats.t.sf(t, dof), rtol=1e-10)


@pytest.mark.parametrize("dof", DOFS)
def test_critical_values_equal_scipys(dof):
    assert student.critical_value(0.05, dof) == pytest.approx(stats.t.isf(0.025, dof), rel=1e-10)


def test_known_noise_gives_the_normal_law():
    t = np.array([0, 1, 5, 30, np.inf, np.nan])
    np.testing.assert_allclose(student.tail(t, student.NORMAL_DOF), 2 * stats.norm.sf(t), 1e-10)

"""Whether a table has stray samples that are worth setting aside, or only a sharp feature."""

from collections.abc import Sequence

import numpy as np

from basisgui.core.data.samples import Samples
from basisgui.core.fitting.inference.residuals import scaled_residuals
from basisgui.core.fitting.losses.robust import outliers_about
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.linalg.outliers import DEVIATIONS_PER_MAD

# Outliers are looked for if the suspects hold this share of the squared residuals, or one lies so
# many deviations out and holds that share. Slightly heavy tails do least squares no harm.
_HARMFUL_SHARE, _GROSS, _GROSS_SHARE = 0.2, 7.0, 0.02
_SUPPLE_DOF = 12
# No more than this share of the samples are strays.
_MOST_OUTLIERS = 0.25
# Outliers are a pattern if more than this share of them lie on a jump or near one another.
_IN_PATTERN = 0.7
# Near is among so many neighbours that chance would put another there this often, up to that many.
_BY_CHANCE, _MOST_NEIGHBOURS, _FEWEST_IN_A_CLUSTER = 0.15, 8, 3
# Among at least so many samples, neighbours that differ by this share of the range make a jump.
_DENSE_ROWS, _JUMP = 40, 0.4
# So many outliers are a tail if the mean of their signs exceeds this, and most lie within that many
# times the largest residual that was kept.
_FEWEST_IN_A_TAIL, _ONE_SIDED, _TAIL_REACH = 5, 0.75, 2.5


def find_outliers(fit: Fit) -> list[int]:
    """The positions of the samples that a robust fit would set aside, if that could matter."""
    inference = fit.inference
    if inference is None or fit.outliers:
        return []
    rows = inference.samples.rows(slice(None))
    sizes = rows.per_row(lambda block: np.abs(scaled_residuals(inference.model, block)))
    sizes /= sizes.max() or 1.0
    # The largest of n normal errors is near √(2·ln n) deviations.
    deviation = DEVIATIONS_PER_MAD * np.median(sizes, overwrite_input=True)
    suspects = sizes[sizes > deviation * (np.sqrt(2 * np.log(rows.count)) + 0.5)]
    squares = sizes @ sizes
    is_gross = sizes.max() ** 2 > max((_GROSS * deviation) ** 2, _GROSS_SHARE * squares)
    if not (is_gross or suspects @ suspects > _HARMFUL_SHARE * squares):
        return []
    outlying = outliers_about(inference, rows, np.zeros(rows.count, dtype=bool))
    outliers = [int(row) for row in np.flatnonzero(outlying)]
    # A stiff fit blames good samples too, and these may look like a pattern.
    is_supple = fit.effective_dof > _SUPPLE_DOF
    return [] if is_supple and are_a_pattern(fit.samples, outliers) else outliers


def are_a_long_tail(fit: Fit) -> bool:
    """Whether a fit's outliers only continue its other residuals, on one side.

    Such noise is skewed, and without its tail the fit would lie beside the mean.
    """
    outliers = fit.estimate.outliers
    if outliers is None or len(outliers) < _FEWEST_IN_A_TAIL:
        return False
    residuals = scaled_residuals(fit.model, fit.samples.rows(outliers))
    largest_kept = np.abs(scaled_residuals(fit.model, fit.kept.rows(slice(None)))).max()
    is_one_sided = abs(np.sign(residuals).mean()) > _ONE_SIDED
    return bool(is_one_sided and np.median(np.abs(residuals)) < _TAIL_REACH * largest_kept)


def are_a_pattern(samples: Samples, outliers: Sequence[int]) -> bool:
    """Whether the outliers are many, or all that varies, or belong to a peak or a jump."""
    rows, count = samples.rows(slice(None)), len(outliers)
    is_outlier = np.zeros(rows.count, dtype=bool)
    is_outlier[list(outliers)] = True
    if count > _MOST_OUTLIERS * rows.count or (count > 1 and not np.ptp(rows.values[~is_outlier])):
        return True
    if count == 0 or (count < _FEWEST_IN_A_CLUSTER and rows.count < _DENSE_ROWS):
        return False

    from scipy.spatial import KDTree

    units = np.column_stack([s.unit(x) for s, x in zip(rows.span, rows.coordinates, strict=True)])
    near = int(np.clip(_BY_CHANCE * rows.count / count, 1, _MOST_NEIGHBOURS))
    # The nearest outlier to each is itself.
    reach = KDTree(units).query(units[is_outlier], k=[near + 1])[0][:, 0]
    to_next = KDTree(units[is_outlier]).query(units[is_outlier], k=[2])[0][:, 0]
    explained = (to_next <= reach * (1 + 1e-9)) & (count >= _FEWEST_IN_A_CLUSTER)

    if rows.dimension == 1 and rows.count >= _DENSE_ROWS:
        # On a jump, a sample is as near to one of its two sides as they are to each other.
        by_input = np.argsort(units[~is_outlier, 0], kind="stable")
        x, y = units[~is_outlier, 0][by_input], rows.values[~is_outlier][by_input]
        after = np.searchsorted(x, units[is_outlier, 0]).clip(1, len(x) - 1)
        jumps = np.abs(y[after] - y[after - 1])
        is_between = np.abs(rows.values[is_outlier] - (y[after] + y[after - 1]) / 2) < jumps
        explained |= is_between & (jumps > _JUMP * np.ptp(y))
    return bool(explained.mean() > _IN_PATTERN)

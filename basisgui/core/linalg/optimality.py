"""How near a minimax fit is to the best possible."""

import math
from dataclasses import dataclass, replace

# No closer claim is made than this: beside a zero of the target, round-off blurs the rest.
CLOSEST_CLAIM = 1e-4


@dataclass(frozen=True)
class Optimality:
    """How a minimax fit's largest error compares with the least that is possible."""

    error: float
    lower_bound: float
    # An error, or a difference of errors, as small as this is round-off.
    rounding: float

    @property
    def is_round_off(self) -> bool:
        return self.error <= 4 * self.rounding

    def bounded_by(self, lower_bound: float) -> "Optimality":
        return replace(self, lower_bound=min(lower_bound, self.error))

    def is_within(self, share: float) -> bool:
        return self.error <= self.lower_bound * (1 + share) + self.rounding / 4

    def decides(self, tolerance: float | None) -> bool:
        """Return whether the tolerance is met already, or is known to be out of reach."""
        return tolerance is not None and not self.lower_bound <= tolerance < self.error

    @property
    def verdict(self) -> str:
        """A sentence on how near the largest error is to the least that is possible."""
        if self.is_round_off:
            return "The largest error has reached round-off."
        if self.lower_bound <= 0:
            return "A smaller largest error may be possible at this order."
        excess = max(self.error / self.lower_bound - 1, CLOSEST_CLAIM)
        if excess > CLOSEST_CLAIM and self.error - self.lower_bound <= self.rounding:
            return "The largest error is the least possible, to within round-off."
        # Rounded up to one digit, so that the claim stays true.
        unit = 10 ** math.floor(math.log10(excess) + 1e-9)
        percent = 100 * unit * math.ceil(excess / unit - 1e-9)
        return f"The largest error is within {percent:g}% of the least possible."

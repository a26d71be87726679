"""Ways to place samples. Each takes (rng, n, k) and returns points in the unit box, (n, k)."""

import numpy as np


def scattered(rng, n, k):
    return rng.random((n, k))


def even(rng, n, k):
    """A full grid with about n points."""
    axis = np.linspace(0, 1, round(n ** (1 / k)))
    return np.column_stack([each.ravel() for each in np.meshgrid(*[axis] * k)])


def latin(rng, n, k):
    """A Latin hypercube: each input takes each of n levels once."""
    return np.column_stack([(rng.permutation(n) + 0.5) / n for _ in range(k)])


def crowded(rng, n, k):
    """Most samples near the low end of each input, and a thin tail."""
    return rng.random((n, k)) ** 2.5


def disc(rng, n, k):
    """Uniform in the ball inscribed in the box."""
    directions = rng.standard_normal((n, k))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    return 0.5 + 0.5 * directions * rng.random((n, 1)) ** (1 / k)


def correlated(rng, n, k):
    """Inputs that rise and fall together, as observed ones do."""
    return 0.65 * rng.random((n, 1)) + 0.35 * rng.random((n, k))


def replicated(times, sites=even, jitter=0.0):
    """Each site measured several times, with its setting missed by `jitter` of the range."""

    def place(rng, n, k):
        points = np.repeat(sites(rng, n // times, k), times, axis=0)
        return np.clip(points + jitter * rng.standard_normal(points.shape), 0, 1)

    return place


def gapped(low, high):
    """Scattered, but with no sample whose first input is between `low` and `high`."""

    def place(rng, n, k):
        points = rng.random((n, k))
        first = points[:, 0] * (1 - (high - low))
        points[:, 0] = first + (high - low) * (first > low)
        return points

    return place

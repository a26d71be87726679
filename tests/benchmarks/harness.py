"""Times basisgui and a peer in turn, on fresh inputs, and checks that their answers agree."""

import statistics
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np


class Row(NamedTuple):
    work: str
    peer: str
    # The least ratio that is wanted, if any.
    target: float | None
    # From a seeded generator, our job and the peer's; each returns numbers to compare.
    prepare: Callable
    rounds: int = 5
    tolerance: float = 1e-6


def timed(job):
    start = time.perf_counter()
    answer = job()
    return time.perf_counter() - start, answer


def measure(row):
    """Median seconds of ours and of the peer. A first round, which loads code, is not counted."""
    times = []
    for seed in range(row.rounds + 1):
        ours, peer = row.prepare(np.random.default_rng(seed))
        our_time, answer = timed(ours)
        peer_time, expected = timed(peer) if peer else (None, None)
        if peer:
            np.testing.assert_allclose(answer, expected, rtol=row.tolerance, err_msg=row.work)
        times.append((our_time, peer_time))
    ours, peers = zip(*times[1:], strict=True)
    return statistics.median(ours), statistics.median(peers) if peer else None


def duration(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{1e3 * seconds:.3g} ms"


def line(row):
    ours, peer = measure(row)
    if peer is None:
        return f"| {row.work} | {duration(ours)} | | | | |"
    short = " (short)" * (peer / ours < (row.target or 0))
    target = f"{row.target:g}x{short}" if row.target else ""
    ratio = f"{peer / ours:,.0f}" if peer / ours >= 100 else f"{peer / ours:.3g}"
    return (
        f"| {row.work} | {duration(ours)} | {row.peer} | {duration(peer)} | {ratio}x | {target} |"
    )

"""Sets a method beside the better peer on each table, and prints the comparison."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from tests.benchmarks.answers.peers import PEERS, peer_score
from tests.benchmarks.answers.real import REAL
from tests.benchmarks.answers.synthetic import AWKWARD, PLAIN, STRUCTURED, UNEVEN
from tests.benchmarks.answers.trials import geometric_mean, score

# Each group's tables, and the geometric mean of their error ratios that is wanted.
GROUPS = {
    "plain": (PLAIN, 0.95),
    "awkward": (AWKWARD, 0.95),
    "structured": (STRUCTURED, 0.25),
    "uneven": (UNEVEN, 0.95),
    "real": (REAL, 1.0),
}
WORST_SHOWN = 8
HEADER = f"  {'table':20}{'rows':>5}{'inputs':>7}{'error':>9}{'time':>7}{'cover':>7}  spec"


class Comparison(NamedTuple):
    name: str
    rows: int
    inputs: int
    # The method's error over that of the better peer, and its time over that of the faster.
    error_ratio: float
    time_ratio: float
    coverage: float
    # The error ratio of each draw or fold, and the spec chosen there.
    details: list

    def __str__(self):
        spec, _ = Counter(spec for _, spec in self.details).most_common(1)[0]
        return (
            f"  {self.name:20}{self.rows:5}{self.inputs:7}{self.error_ratio:9.2f}"
            f"{self.time_ratio:7.2f}{self.coverage:7.0%}  {spec[:70]}"
        )


def compare(method, table, cache):
    """How the method fares on one table; `cache` is the folder of the peers' scores."""
    trials = table.trials()
    ours = [score(method, trial) for trial in trials]
    peers = [[peer_score(peer, trial, cache) for trial in trials] for peer in PEERS]

    def error(scores):
        return table.combine([each.error for each in scores])

    def seconds(scores):
        return sum(each.seconds for each in scores)

    better = min(peers, key=error)
    return Comparison(
        name=table.name,
        rows=len(trials[0].values),
        inputs=trials[0].inputs.shape[1],
        error_ratio=error(ours) / error(better),
        time_ratio=seconds(ours) / min(map(seconds, peers)),
        coverage=float(np.mean([each.coverage for each in ours])),
        details=[(a.error / b.error, a.spec) for a, b in zip(ours, better, strict=True)],
    )


def run(method, cache, words=(), details=False):
    """Prints and returns the comparisons by group. `words` pick the groups and tables they name."""
    # A first fit loads code, which is no part of a fit's time.
    score(method, PLAIN[0].trials()[0])
    results = {}
    for group, (tables, _) in GROUPS.items():
        for table in tables:
            if words and group not in words and not any(word in table.name for word in words):
                continue
            if group not in results:
                print(f"{group}\n{HEADER}")
            comparison = compare(method, table, cache)
            results.setdefault(group, []).append(comparison)
            print(comparison, flush=True)
            if details:
                for ratio, spec in comparison.details:
                    print(f"{ratio:43.2f}{'':16}{spec}")
    summarise(results)
    return results


def summarise(results):
    print("\n| Tables | Count | Error ratio | Wanted | Worst | Time ratio | Coverage |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for group, comparisons in results.items():
        errors = [each.error_ratio for each in comparisons]
        times = [each.time_ratio for each in comparisons]
        coverage = np.mean([each.coverage for each in comparisons])
        print(
            f"| {group} | {len(errors)} | {geometric_mean(errors):.2f} | {GROUPS[group][1]} "
            f"| {max(errors):.2f} | {geometric_mean(times):.2f} | {coverage:.0%} |"
        )
    everything = [each for comparisons in results.values() for each in comparisons]
    everything.sort(key=lambda each: each.error_ratio, reverse=True)
    print(f"\nworst\n{HEADER}", *everything[:WORST_SHOWN], sep="\n")

"""How near to the truth is the starred model, beside scikit-learn's Gaussian processes?"""

import argparse
import os
import pkgutil
from pathlib import Path

from threadpoolctl import threadpool_limits

from tests.benchmarks.answers.report import GROUPS, run

parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.answers", description=__doc__)
parser.add_argument("words", nargs="*", help=f"parts of tables' names, or {', '.join(GROUPS)}")
parser.add_argument(
    "--method",
    default="basisgui:best",
    help="MODULE:FUNCTION, from (inputs, values) to an object with `predict`",
)
parser.add_argument(
    "--cache",
    type=Path,
    default=os.environ.get("ANSWERS_CACHE", ".answers_cache"),
    help="the folder of the peers' scores; by default $ANSWERS_CACHE, or .answers_cache",
)
parser.add_argument("--details", action="store_true", help="also show each draw and fold")
arguments = parser.parse_args()

# Idle BLAS threads spin, and would count as CPU time.
with threadpool_limits(1):
    run(
        method=pkgutil.resolve_name(arguments.method),
        cache=arguments.cache,
        words=arguments.words,
        details=arguments.details,
    )

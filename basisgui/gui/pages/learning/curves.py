"""The plot under the cards: each card's score against episodes, or against the step size."""

from typing import NamedTuple

import numpy as np

from basisgui.core.learning.learner import STUDY_RUNS, Curve, round_step_sizes
from basisgui.core.study.learning import LearningExperiment
from basisgui.core.text import counted
from basisgui.gui.pages.scales import log_scale
from basisgui.gui.plots.layers import Band, Dots, Layer, Level, Line
from basisgui.gui.plots.pictures import Key, Plot, Targets
from basisgui.gui.plots.scale import Scale

# A point of the step-size study has an id below 0, which counts through these for each card.
_STEP_SIZES = round_step_sizes(1e-99, 1e6)
# A scale ends this many times above a curve's start, or above the worst of the best step sizes.
_HEADROOM = 8


class Limits(NamedTuple):
    """What the curves are to be compared with."""

    levels: list[Level]
    keys: list[Key]
    # The scores among them that the scale must hold.
    in_view: list[float]


def learning_curves(
    experiment: LearningExperiment, curves: dict[int, Curve], limits: Limits, score: str
) -> Plot:
    """Return the mean of each card's runs with their spread. Curves go by their card's position."""
    learning = experiment.learning
    extent = list(limits.in_view)
    for curve in curves.values():
        # A curve that runs away upward stretches the scale only so far.
        extent += curve.mean.clip(max=_HEADROOM * curve.mean[:1]).tolist()
    return Plot(
        x=Scale("episode", low=0, high=learning.episodes, kind="whole"),
        y=log_scale("", np.array(extent)),
        layers=(*_layers(experiment, curves), *limits.levels),
        title=f"{score} against episode{_mean_of(learning.runs)}",
        keys=(*limits.keys, *_spread_key(learning.runs)),
        axis_labels="ticks",
    )


def step_size_curves(
    experiment: LearningExperiment, curves: dict[int, Curve], in_use: dict[int, float], score: str
) -> Plot:
    """Return each card's early score against the step size, with a ring at the one `in_use`."""
    layers = _layers(experiment, curves)
    ids = []
    in_view = []
    for position, curve in curves.items():
        ink = experiment.cards[position].colour
        layers.append(Dots(curve.x, curve.mean, ink=ink))
        alpha = np.array([in_use[position]])
        logs = np.interp(np.log(alpha), np.log(curve.x), np.log(curve.mean), np.nan, np.nan)
        layers.append(Dots(alpha, np.exp(logs), ink=ink, shape="halo", size=10))
        # The scale holds the score in use too, unless that has all but diverged.
        top = _HEADROOM * np.fmin.reduce(curve.mean)
        in_view += [top, *np.exp(logs).clip(max=_HEADROOM * top)]
        ids.append(-1 - position * len(_STEP_SIZES) - np.searchsorted(_STEP_SIZES, curve.x))

    step_sizes = np.concatenate([curve.x for curve in curves.values()])
    scores = np.concatenate([curve.mean for curve in curves.values()])
    ceiling = np.fmax.reduce([*in_view, 1e-300])
    runs = min(experiment.learning.runs, STUDY_RUNS)
    early = counted(experiment.learning.early_episodes, "episode")
    return Plot(
        x=log_scale("step size α", step_sizes),
        y=log_scale("", scores, ceiling),
        layers=tuple(layers),
        title=f"{score} in the first {early}, against step size α{_mean_of(runs)}",
        keys=(Key("in use; click to change", ink="muted", style="halo"), *_spread_key(runs)),
        targets=Targets(step_sizes, scores, ids=np.concatenate(ids)),
        axis_labels="ticks",
    )


def with_picked_step(experiment: LearningExperiment, point: int) -> LearningExperiment:
    """Return the experiment with the step size of a point of the study on that point's card."""
    position, index = divmod(-1 - point, len(_STEP_SIZES))
    card = experiment.cards[position].but(step_size=_STEP_SIZES[index])
    return experiment.with_card(position, card)


def _layers(experiment: LearningExperiment, curves: dict[int, Curve]) -> list[Layer]:
    bands: list[Layer] = []
    lines: list[Layer] = []
    for position, curve in curves.items():
        ink = experiment.cards[position].colour
        # Leave out the scores of learning that diverged.
        finite = np.isfinite(curve.mean)
        curve = Curve(x=curve.x[finite], scores=curve.scores[finite])
        if not len(curve.x):
            continue
        if experiment.learning.runs > 1:
            low, high = curve.spread
            bands.append(Band(curve.x, low, high, ink=ink, opacity=0.14))
        lines.append(Line(curve.x, curve.mean, ink=ink, width=1.4))
    return bands + lines


def _mean_of(runs: int) -> str:
    return f", mean of {runs} runs" if runs > 1 else ""


def _spread_key(runs: int) -> list[Key]:
    if runs == 1:
        return []
    return [Key("80% of runs", ink="muted", style="band", opacity=0.25)]

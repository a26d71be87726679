"""The Compare page: the target beside each card's fit."""

from collections.abc import Iterator
from dataclasses import replace

from basisgui.core.selection.scored_fit import Failure
from basisgui.core.study.evaluator import Evaluation, Evaluator
from basisgui.core.study.study import Study
from basisgui.gui.pages.compare.curve_plots import curve_scene
from basisgui.gui.pages.compare.many_inputs import many_input_scene
from basisgui.gui.pages.compare.map_plots import map_scene
from basisgui.gui.pages.fits.comparison import Comparison
from basisgui.gui.pages.scene import PENDING, Caption, Scene
from basisgui.gui.plots.pictures import Notice

# A new table with more samples than this is shown before it has been fitted.
_SLOW_SAMPLES = 100_000


def compare(evaluator: Evaluator, study: Study) -> Iterator[Scene]:
    yield _scene(Comparison.of(evaluator, study))


def preview(evaluator: Evaluator, study: Study) -> Iterator[Scene]:
    """Yield a long table's samples by themselves, if it is new and has yet to be fitted."""
    fitting = study.fitting
    if fitting.source.kind != "table" or evaluator.has_sampled(fitting.source):
        return
    dataset = evaluator.dataset(fitting)
    if dataset.fitted.count > _SLOW_SAMPLES and dataset.dimension <= 2:
        unfitted = Evaluation(dataset, fitting.cards, results=[Failure("")] * len(fitting.cards))
        yield _samples_alone(_scene(Comparison(evaluator, study, unfitted)))


def _scene(comparison: Comparison) -> Scene:
    if comparison.dataset.dimension > 2:
        return many_input_scene(comparison)
    scene_of = map_scene if comparison.dataset.dimension == 2 else curve_scene
    return scene_of(comparison)


def _samples_alone(scene: Scene) -> Scene:
    """Return the scene with only the samples, and cards that are waiting for their scores."""
    waiting = tuple(Caption(caption.title, scores=(PENDING,)) for caption in scene.captions)
    cells = tuple(cell for cell in scene.plots.cells if not isinstance(cell.picture, Notice))
    return replace(scene, captions=waiting, plots=replace(scene.plots, cells=cells), growing=True)

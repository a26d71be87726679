"""The one list of transforms."""

import copyreg

from basisgui.core.models.transforms.linear import LINEAR
from basisgui.core.models.transforms.log import LOG
from basisgui.core.models.transforms.reciprocal import RECIPROCAL
from basisgui.core.models.transforms.sqrt import SQRT
from basisgui.core.models.transforms.transform import Transform

TRANSFORMS: dict[str, Transform] = {
    transform.name: transform for transform in (LINEAR, LOG, RECIPROCAL, SQRT)
}


def _named(name: str) -> Transform:
    return TRANSFORMS[name]


# A fit can be pickled or copied, and its transforms are then these same objects again.
copyreg.pickle(Transform, lambda transform: (_named, (transform.name,)))

"""The one list of transforms."""

from basisgui.core.models.transforms.linear import LINEAR
from basisgui.core.models.transforms.log import LOG
from basisgui.core.models.transforms.reciprocal import RECIPROCAL
from basisgui.core.models.transforms.sqrt import SQRT
from basisgui.core.models.transforms.transform import Transform

TRANSFORMS: dict[str, Transform] = {
    transform.name: transform for transform in (LINEAR, LOG, RECIPROCAL, SQRT)
}

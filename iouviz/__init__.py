"""See why the overlap of two boxes is what it is.

>>> iou([50, 50, 150, 150], [60, 60, 140, 140])
0.64
"""

from importlib import import_module
from typing import TYPE_CHECKING

from iouviz.errors import InputError
from iouviz.formats import convert
from iouviz.measure import ciou, diou, giou, iou, pairwise

if TYPE_CHECKING:
    from iouviz.evaluation import evaluate
    from iouviz.figures import plot
    from iouviz.readers import read
    from iouviz.suppression import nms

__version__ = "0.1.0"
__all__ = ["InputError", "ciou", "convert", "diou", "evaluate", "giou", "iou", "nms", "pairwise", "plot", "read"]

# Imported on first use, so that `import iouviz` costs little more than NumPy.
_HOMES = {"evaluate": "evaluation", "nms": "suppression", "plot": "figures", "read": "readers"}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'iouviz' has no attribute {name!r}")
    return getattr(import_module(f"iouviz.{_HOMES[name]}"), name)

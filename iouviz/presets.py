"""Pairs of boxes worth seeing, each with the variant that shows its point."""

from typing import NamedTuple

from iouviz.geometry import Box
from iouviz.scene import Scene


class Preset(NamedTuple):
    a: Box
    b: Box
    variant: str = "iou"


_SQUARE = Box(150, 100, 350, 300)

PRESETS = {
    "Partial overlap": Preset(Scene.a, Scene.b),
    "Identical": Preset(_SQUARE, _SQUARE),
    "Nested": Preset(_SQUARE, Box(180, 130, 300, 250)),
    "Touching": Preset(_SQUARE, Box(350, 140, 510, 260)),
    "Disjoint": Preset(_SQUARE, Box(420, 220, 560, 360), "giou"),
    "Same IoU, different GIoU: in line": Preset(_SQUARE, Box(300, 100, 500, 300), "giou"),
    "Same IoU, different GIoU: diagonal": Preset(_SQUARE, Box(250, 200, 450, 400), "giou"),
    "Same GIoU, different DIoU: centred": Preset(_SQUARE, Box(200, 150, 300, 250), "diou"),
    "Same GIoU, different DIoU: in a corner": Preset(_SQUARE, Box(250, 200, 350, 300), "diou"),
    "Tiny object": Preset(Box(300, 200, 308, 208), Box(302, 202, 310, 210)),
    "Just under 0.5": Preset(_SQUARE, Box(150, 100, 249.92, 300)),
}

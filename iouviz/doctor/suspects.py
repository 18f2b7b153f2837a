"""The mistakes that put boxes in the wrong place."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from iouviz.doctor.moves import Move, affine, reread
from iouviz.geometry import Box, Number

INPUT_SIDES = (224, 256, 300, 320, 384, 416, 448, 480, 512, 600, 608, 640, 768, 800, 896, 960, 1024, 1280, 1333, 1536)


class Suspect(NamedTuple):
    kind: str
    looks: str  # completes "These predictions look …"
    move: Move
    doubt: float  # the evidence it takes to believe it: more, the more freedom it has to fit by chance
    fewest_hits: int = 1


class Family(NamedTuple):
    """A mistake with one or two unknown numbers, which are estimated from the boxes."""

    kind: str
    looks: str  # this and `code` are formatted with the numbers
    code: str
    shift: Callable[..., Box]  # of (box, w, h, *numbers)
    unknowns: int = 1
    divides: bool = True  # the boxes move in proportion to 1 / number; otherwise to the number
    usual: tuple[float, ...] = INPUT_SIDES
    decimals: int = 0

    def suspect(self, *numbers: float) -> Suspect:
        move = Move(lambda box, w, h: self.shift(box, w, h, *numbers), self.code.format(*numbers))
        # On a square input, letterboxing is only scaling: the plainer name wins the tie.
        doubt = 0.1 if self.kind == "letterbox" else 0.0
        if all(number in self.usual for number in numbers):
            return Suspect(self.kind, self.looks.format(*numbers), move, doubt + 3.5 + 1.5 * self.unknowns)
        return Suspect(self.kind, self.looks.format(*numbers), move, doubt + 5 + 1.5 * self.unknowns, fewest_hits=3)


def _evenly(box: Box, scale: Number) -> Box:
    return affine(box, scale, scale)


def _unpad(box: Box, w: Number, h: Number, side: float) -> Box:
    longer = np.maximum(w, h)
    return affine(box, longer / side, longer / side, (w - longer) / 2, (h - longer) / 2)


def _unpad_to_stride(side: int) -> Move:
    """Ultralytics pads the shorter side only as far as the next multiple of 32."""

    def shift(box: Box, w: Number, h: Number) -> Box:
        scale = np.maximum(w, h) / side
        return affine(
            box, scale, scale, -(-np.round(w / scale) % 32) / 2 * scale, -(-np.round(h / scale) % 32) / 2 * scale
        )

    padding = f"-np.round(np.array([w, h, w, h]) * {side} / max(w, h)) % 32 / 2"
    return Move(shift, f"(boxes - ({padding})) * max(w, h) / {side}")


FAMILIES = (
    Family(
        "scale",
        "made for a copy of the image resized to {0:g}×{0:g}",
        "boxes * [w, h, w, h] / {0:g}",
        lambda box, w, h, side: affine(box, w / side, h / side),
    ),
    Family(
        "scale",
        "made for a copy of the image with its longer side resized to {0:g}",
        "boxes * max(w, h) / {0:g}",
        lambda box, w, h, side: _evenly(box, np.maximum(w, h) / side),
    ),
    Family(
        "scale",
        "made for a copy of the image with its shorter side resized to {0:g}",
        "boxes * min(w, h) / {0:g}",
        lambda box, w, h, side: _evenly(box, np.minimum(w, h) / side),
    ),
    Family(
        "scale",
        "made for a copy of the image at {0:g} times its size",
        "boxes / {0:g}",
        lambda box, w, h, factor: _evenly(box, 1 / factor),
        usual=(0.125, 0.25, 0.5, 2, 3, 4, 8),
        decimals=3,
    ),
    Family(
        "scale",
        "made for a copy of the image resized to {0:g}×{1:g}",
        "boxes * [w, h, w, h] / [{0:g}, {1:g}, {0:g}, {1:g}]",
        lambda box, w, h, width, height: affine(box, w / width, h / height),
        unknowns=2,
        usual=(),
    ),
    Family(
        "scale",
        "made for a copy of the image at {0:g} times its width and {1:g} times its height",
        "boxes / [{0:g}, {1:g}, {0:g}, {1:g}]",
        lambda box, w, h, across, down: affine(box, 1 / across, 1 / down),
        unknowns=2,
        usual=(),
        decimals=3,
    ),
    Family(
        "letterbox",
        "made for a copy of the image resized and padded to {0:g}×{0:g}",
        "boxes * max(w, h) / {0:g} - (max(w, h) - np.array([w, h, w, h])) / 2",
        _unpad,
    ),
    Family(
        "offset",
        "shifted alike, by {0:g} px in x and {1:g} px in y",
        "boxes - [{0:g}, {1:g}, {0:g}, {1:g}]",
        lambda box, w, h, dx, dy: affine(box, 1, 1, -dx, -dy),
        unknowns=2,
        divides=False,
        usual=(),
    ),
)

UNKNOWN_SIZE = Family(
    "normalised",
    "scaled 0–1 rather than in pixels, on an image of about {0:g}×{1:g}",
    "boxes * [{0:g}, {1:g}, {0:g}, {1:g}]",
    lambda box, w, h, width, height: affine(box, width, height),
    unknowns=2,
    divides=False,
    usual=(),
)

_LAYOUTS = {
    "xyxy": "corners",
    "xywh": "left, top, width and height (xywh)",
    "cxcywh": "centre, width and height (cxcywh)",
    "yxyx": "corners with y first (yxyx)",
}

_TURNS = {
    "mirrored left to right": Move(
        lambda box, w, h: Box(w - box.x2, box.y1, w - box.x1, box.y2),
        "boxes[:, [2, 1, 0, 3]] * [-1, 1, -1, 1] + [w, 0, w, 0]",
    ),
    "mirrored top to bottom": Move(
        lambda box, w, h: Box(box.x1, h - box.y2, box.x2, h - box.y1),
        "boxes[:, [0, 3, 2, 1]] * [1, -1, 1, -1] + [0, h, 0, h]",
    ),
    "turned 180°": Move(
        lambda box, w, h: Box(w - box.x2, h - box.y2, w - box.x1, h - box.y1),
        "[w, h, w, h] - boxes[:, [2, 3, 0, 1]]",
    ),
}

# From the stored pixels to the picture as shown, for each EXIF orientation that swaps width and height.
ORIENTATIONS = {
    5: Move(lambda box, w, h: Box(box.y1, box.x1, box.y2, box.x2), "boxes[:, [1, 0, 3, 2]]"),
    6: Move(
        lambda box, w, h: Box(w - box.y2, box.x1, w - box.y1, box.x2),
        "boxes[:, [3, 0, 1, 2]] * [-1, 1, -1, 1] + [w, 0, w, 0]",
    ),
    7: Move(
        lambda box, w, h: Box(w - box.y2, h - box.x2, w - box.y1, h - box.x1), "[w, h, w, h] - boxes[:, [3, 2, 1, 0]]"
    ),
    8: Move(
        lambda box, w, h: Box(box.y1, h - box.x2, box.y2, h - box.x1),
        "boxes[:, [1, 2, 3, 0]] * [1, -1, 1, -1] + [0, h, 0, h]",
    ),
}
# Without the photograph, orientation 5 can't be told from the layout yxyx, which is far more common.
_SIDEWAYS = {6: "turned 90° clockwise", 7: "mirrored and turned", 8: "turned 90° anticlockwise"}
_RESHAPE = Move(lambda box, w, h: affine(box, h / w, w / h), "(boxes * [h / w, w / h, h / w, w / h])")


def fixed_suspects(largest: float) -> Iterator[Suspect]:
    """The mistakes with nothing to estimate, for a side whose coordinates mostly stay below `largest`."""
    misreadings = [(read_as, really) for read_as in ("xyxy", "xywh", "cxcywh") for really in _LAYOUTS]
    for read_as, really in misreadings:
        layout = f"{_LAYOUTS[really]} stored as {read_as}"
        if read_as != really:
            # When xyxy is neither of the two, it takes two formats that both have to be guessed.
            yield Suspect(
                "format", f"like {layout}", reread(read_as, really), 2.5 if "xyxy" in (read_as, really) else 3
            )
        for top in (1, 100, 1000):
            if not top / 100 < largest <= 2 * top:
                continue
            looks, move = f"scaled 0–{top} rather than in pixels", _from_range(top)
            if read_as == really == "xyxy":
                yield Suspect("normalised", looks, move, 0.5 if top == 1 else 3)
            elif read_as != really and (top == 1 or really == "yxyx"):
                yield Suspect("normalised", f"like {layout}, {looks}", reread(read_as, really).then(move), 4)

    yield Suspect(
        "normalised",
        "scaled with the image's width and height swapped",
        Move(lambda box, w, h: affine(box, w / h, h / w), "boxes * [w / h, h / w, w / h, h / w]"),
        3,
    )
    yield Suspect(
        "normalised",
        "like pixels that were taken for 0–1 and multiplied by the image's size",
        Move(lambda box, w, h: affine(box, 1 / w, 1 / h), "boxes / [w, h, w, h]"),
        3,
    )
    for how, move in _TURNS.items():
        yield Suspect("flip", f"made before the image was {how}", move, 3.5)
    for orientation, how in _SIDEWAYS.items():
        looks, move = f"made before the image was {how} (EXIF orientation {orientation})", ORIENTATIONS[orientation]
        yield Suspect("flip", looks, move, 3.5)
        yield Suspect("flip", f"{looks}, and then scaled to its new shape", _RESHAPE.then(move), 4.5)
    for side in (320, 416, 512, 640, 1024, 1280):
        looks = f"made for a copy of the image resized to {side} and padded to a multiple of 32"
        yield Suspect("letterbox", looks, _unpad_to_stride(side), 5.5)


def _from_range(top: int) -> Move:
    return Move(lambda box, w, h: affine(box, w / top, h / top), "boxes * [w, h, w, h]" + f" / {top}" * (top != 1))

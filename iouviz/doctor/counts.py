"""Faults that only need counting: boxes that are inverted, flat or off the image."""

from collections.abc import Callable
from functools import partial

import numpy as np

from iouviz.detections import Dataset, Detections, Flags, Side
from iouviz.doctor.findings import BLAME_ORDER, NOUNS, Finding, Mend, Severity
from iouviz.doctor.images import listing
from iouviz.doctor.moves import Move
from iouviz.formats import Floats
from iouviz.geometry import Box, clamp
from iouviz.readers.sizes import image_sizes

_MARGIN = 0.05  # of the image's side

_SORT = Move(
    lambda box, w, h: Box(
        np.minimum(box.x1, box.x2), np.minimum(box.y1, box.y2), np.maximum(box.x1, box.x2), np.maximum(box.y1, box.y2)
    ),
    "np.sort(boxes.reshape(-1, 2, 2), axis=1).reshape(-1, 4)",
    pointwise=False,
)
_CLIP = Move(
    lambda box, w, h: Box(clamp(box.x1, 0, w), clamp(box.y1, 0, h), clamp(box.x2, 0, w), clamp(box.y2, 0, h)),
    "np.clip(boxes, 0, [w, h, w, h])",
    pointwise=False,
)


def check_boxes(dataset: Dataset) -> list[Finding]:
    findings = []
    for side in BLAME_ORDER:
        boxes = dataset.side(side)
        box = boxes.box
        inverted = (box.width < 0) | (box.height < 0)
        drop = Mend(side, "boxes = boxes[(boxes[:, :2] != boxes[:, 2:]).all(axis=1)]", partial(_drop, _flat, side))
        faults = (
            ("inverted", inverted, "with inverted corners, which overlap nothing", _SORT.mend(side)),
            ("degenerate", _flat(boxes), "with no area, which overlap nothing", drop),
            (
                "outside",
                is_outside(box, *image_sizes(boxes)) & ~inverted,
                "reaching outside the image",
                _CLIP.mend(side),
            ),
        )
        for kind, wrong, what, mend in faults:
            if count := int(wrong.sum()):
                share = count / len(boxes)
                message = (
                    f"{NOUNS[side].capitalize()} {what}: {count:,} of {len(boxes):,} ({_percent(share)}), "
                    f"on {listing(dataset, np.unique(boxes.image[wrong]))}."
                )
                findings.append(Finding(kind, message, mend, _severity(share)))
    return findings


def _flat(boxes: Detections) -> Flags:
    flat: Flags = (boxes.box.width == 0) | (boxes.box.height == 0)
    return flat


def is_outside(box: Box, w: Floats, h: Floats) -> Flags:
    """Past the margin, or wholly off the image. Healthy detectors poke a little way over the edge."""
    beyond_x, beyond_y = np.maximum(-box.x1, box.x2 - w), np.maximum(-box.y1, box.y2 - h)
    outside: Flags = (
        (beyond_x > _MARGIN * w) | (beyond_y > _MARGIN * h) | (beyond_x > box.width) | (beyond_y > box.height)
    )
    return outside


def _drop(wrong: Callable[[Detections], Flags], side: Side, dataset: Dataset) -> Dataset:
    boxes = dataset.side(side)
    return dataset.with_side(side, boxes.take(~wrong(boxes)))


def _severity(share: float) -> Severity:
    return "alarm" if share > 0.005 else "warning" if share > 0.001 else "note"


def _percent(share: float) -> str:
    return (
        f"{share:.0%}" if share >= 0.1 else f"{np.format_float_positional(share * 100, 2, fractional=False, trim='-')}%"
    )

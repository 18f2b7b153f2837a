"""Where box IoU misleads: outlines, truncated objects, turned boxes and small objects."""

from typing import NamedTuple

from iouviz.detections import Dataset, Detections
from iouviz.errors import InputError
from iouviz.formats import Size
from iouviz.geometry import Box, Overlap, clamp, ratio
from iouviz.outlines import areas, is_turned, shapes
from iouviz.protocols import SIZES
from iouviz.readings import NEAR
from iouviz.rotated import RotatedOverlap
from iouviz.rounding import beside, pixels


class Caveat(NamedTuple):
    kind: str  # visible, clipped, rotated or small
    title: str
    value: float | None  # None if a mask is damaged
    sentence: str


def caveats(dataset: Dataset, truth: int, prediction: int, threshold: float = 0.5) -> list[Caveat]:
    """The other measures that apply to these two rows. Rounding keeps each IoU on its own side of `threshold`."""
    truths, predictions = dataset.truth, dataset.predictions
    upright = Overlap(Box(*truths.xyxy[truth]), Box(*predictions.xyxy[prediction]))
    if min(upright.a.width, upright.a.height, upright.b.width, upright.b.height) <= 0:
        return []
    turned = is_turned(truths)[truth], is_turned(predictions)[prediction]
    a, b = shapes(truths, truth, turned[0]), shapes(predictions, prediction, turned[1])
    size = (1.0, 1.0) if truths.normalised else dataset.images[truths.image[truth]].size
    found = (
        _visible(truths, truth, b, upright, threshold),
        _truncated(upright, size, threshold) if size and upright.a.touches_edge(*size) else None,
        _rotated(RotatedOverlap(a, b), upright, threshold) if any(turned) else None,
        _small(Overlap(a, b)) if not truths.normalised and a.area <= SIZES["small"][1] else None,
    )
    return [caveat for caveat in found if caveat]


def _shown(value: float, threshold: float) -> str:
    return beside(float(value), threshold, least=2)


def _visible(truths: Detections, row: int, prediction: Box, upright: Overlap, threshold: float) -> Caveat | None:
    try:
        whole, inside = areas(truths, row, prediction)
    except InputError as error:
        return Caveat("visible", "Visible IoU", None, str(error))
    if not whole:
        return None
    area = float(prediction.area)
    iou = inside / (whole + area - inside)
    sentence = (
        f"Against the object's outline the IoU is {_shown(iou, threshold)}; against its box, "
        f"{_shown(upright.iou, threshold)}. The prediction holds {inside / whole:.0%} of the object, "
        f"which fills {float(ratio(inside, area)):.0%} of it."
    )
    return Caveat("visible", "Visible IoU", iou, sentence)


def _truncated(upright: Overlap, size: Size, threshold: float) -> Caveat:
    iou = float(Overlap(_clipped(upright.a, size), _clipped(upright.b, size)).iou)
    sentence = (
        f"The truth is truncated by the image's edge. Inside the image the IoU is {_shown(iou, threshold)}; "
        f"with whatever lies outside, {_shown(upright.iou, threshold)}."
    )
    return Caveat("clipped", "Clipped IoU", iou, sentence)


def _rotated(exact: Overlap, upright: Overlap, threshold: float) -> Caveat:
    sentence = (
        f"As turned, the boxes have IoU {_shown(exact.iou, threshold)}; "
        f"the upright boxes round them have {_shown(upright.iou, threshold)}."
    )
    return Caveat("rotated", "Exact IoU", float(exact.iou), sentence)


def _small(overlap: Overlap) -> Caveat:
    width, height, apart = (pixels(float(length)) for length in (overlap.a.width, overlap.a.height, overlap.distance))
    distance = float(overlap.normalised_distance)
    outcome = f"below {NEAR}, a pass" if distance < NEAR else f"a pass needs less than {NEAR}"
    sentence = (
        f"At {width}×{height} px, one pixel moves the IoU a long way. "
        f"The centres are {apart} px apart, {_shown(distance, NEAR)} of its size: {outcome}."
    )
    return Caveat("small", "Normalised distance", distance, sentence)


def _clipped(box: Box, size: Size) -> Box:
    return Box(*(clamp(value, 0, limit) for value, limit in zip(box[:4], size * 2, strict=True)))

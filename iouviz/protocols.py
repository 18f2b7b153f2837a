"""The published ways to score a detector, as rows of settings for one matcher and one integrator."""

from numbers import Integral, Real
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from iouviz.errors import InputError, choose, quote

Interpolation: TypeAlias = Literal["101 points", "11 points", "whole area", "trapezoids"]

TEN_THRESHOLDS = tuple(np.linspace(0.5, 0.95, 10).tolist())
# In square pixels, with both ends included, so a box of exactly 32² is both small and medium.
SIZES = {"small": (0.0, 32.0**2), "medium": (32.0**2, 96.0**2), "large": (96.0**2, np.inf)}


class Protocol(NamedTuple):
    name: str
    thresholds: tuple[float, ...]
    inclusive: bool  # width is x2 − x1 + 1
    second_choice: bool  # a prediction whose best truth is taken may have the next best
    later_on_ties: bool  # which of two truths with the same IoU is the better
    ignores: Literal["crowd", "difficult"] | None
    limit: int | None  # predictions of one class on one image
    ties_by_image: bool  # tied scores go in image-id order, and only then in file order
    interpolation: Interpolation


_VOC = Protocol("voc12", (0.5,), True, False, False, "difficult", None, False, "whole area")
PROTOCOLS = {
    "coco": Protocol("coco", TEN_THRESHOLDS, False, True, True, "crowd", 100, True, "101 points"),
    "voc07": _VOC._replace(name="voc07", interpolation="11 points"),
    "voc12": _VOC,
    "ultralytics": Protocol("ultralytics", TEN_THRESHOLDS, False, True, False, None, None, False, "trapezoids"),
}


def protocol_of(protocol: str | Protocol, *, iou: float | None = None, limit: int | None = None) -> Protocol:
    """A protocol by name, with one threshold in place of its own, or another limit.

    >>> protocol_of("VOC12", iou=0.3).thresholds
    (0.3,)
    """
    rules = protocol if isinstance(protocol, Protocol) else choose(PROTOCOLS, protocol, "protocol")
    if iou is not None:
        rules = rules._replace(thresholds=(checked_threshold(iou),))
    if limit is not None:
        if not isinstance(limit, Integral) or limit < 1:
            raise InputError(f"The limit is a count of predictions, 1 or more, such as 300; got {quote(limit)}.")
        rules = rules._replace(limit=int(limit))
    return rules


def checked_threshold(iou: object) -> float:
    if not isinstance(iou, Real) or not 0 < float(iou) <= 1:
        raise InputError(f"An IoU threshold is a number above 0 and at most 1, such as 0.5; got {quote(iou)}.")
    return float(iou)


def describe(rules: Protocol) -> dict[str, str]:
    """Each rule in words, under the name of what it governs."""
    first, last, count = rules.thresholds[0], rules.thresholds[-1], len(rules.thresholds)
    choice = "the best free truth" if rules.second_choice else "the best truth, and is false if that is taken"
    ignored = {"crowd": "crowds, measured by IoA", "difficult": "those marked difficult", None: "none"}
    return {
        "thresholds": f"IoU at or above {first:g}" + (f" to {last:g}, the mean of {count}" if count > 1 else ""),
        "widths": "x2 − x1 + 1" if rules.inclusive else "x2 − x1, with no +1",
        "matching": f"a prediction takes {choice}; the {'later' if rules.later_on_ties else 'first'} on ties",
        "ignored truths": ignored[rules.ignores],
        "limit": "none" if rules.limit is None else f"{rules.limit:,} predictions of a class on an image",
        "tied scores": "in image-id order, then file order" if rules.ties_by_image else "in file order",
        "interpolation": rules.interpolation,
    }

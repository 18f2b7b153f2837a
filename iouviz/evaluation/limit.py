"""The one finding that belongs to the protocol rather than to the files."""

import numpy as np

from iouviz.detections import Dataset, Flags
from iouviz.doctor.findings import Finding
from iouviz.matching import Matcher
from iouviz.overlaps import Overlaps


def limit_findings(matcher: Matcher, missed: Flags) -> list[Finding]:
    """Speaks only if a prediction past the limit would have found one of the `missed` truths."""
    overlaps, rules = matcher.overlaps, matcher.rules
    if not overlaps.over_limit.any():
        return []
    left = Dataset(matcher.dataset.truth.take(missed), matcher.dataset.predictions.take(overlaps.over_limit))
    of_truth = Overlaps(left, rules).neighbours[1]
    reached = np.count_nonzero(of_truth.own.iou >= rules.thresholds[0])
    if not reached:
        return []
    message = (
        f"The limit of {rules.limit:,} predictions of a class on an image cost recall: it left out "
        f"{len(left.predictions):,}, which reach {reached:,} of the missed truths. "
        f"Raise it to {limit_needed(matcher):,} to score them all."
    )
    return [Finding("limit", message, severity="warning")]


def limit_needed(matcher: Matcher) -> int:
    return int(matcher.overlaps.place.max(initial=0)) + 1

"""The doctor: tries each likely mistake, measures the overlap as if it were mended, and speaks if the gain is large."""

from iouviz.detections import Dataset
from iouviz.doctor.classes import check_classes
from iouviz.doctor.counts import check_boxes, check_images
from iouviz.doctor.evidence import draw_sample
from iouviz.doctor.findings import Finding, Mend
from iouviz.doctor.placement import check_placement

__all__ = ["Finding", "Mend", "diagnose"]


def diagnose(dataset: Dataset) -> list[Finding]:
    """What looks wrong with one image or a whole set, causes before symptoms. Nothing, if the files are healthy."""
    sample = draw_sample(dataset)
    causes = check_classes(dataset, sample) or check_placement(sample)
    counts = check_boxes(dataset)
    if any(cause.kind != "classes" for cause in causes):
        # Trimming boxes that are merely misplaced would lose what the real mend needs.
        counts = [count._replace(mend=None) for count in counts]
    return [*causes, *check_images(dataset), *counts]

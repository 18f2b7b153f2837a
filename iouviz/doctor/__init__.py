"""The doctor: tries each likely mistake, measures the overlap as if it were mended, and speaks if the gain is large."""

from iouviz.detections import Dataset
from iouviz.doctor.classes import check_classes
from iouviz.doctor.counts import check_boxes
from iouviz.doctor.evidence import draw_sample
from iouviz.doctor.findings import Finding, Mend
from iouviz.doctor.images import check_images
from iouviz.doctor.photograph import check_photo, shown_at
from iouviz.doctor.placement import check_placement
from iouviz.formats import Size
from iouviz.photos import Photo

__all__ = ["Finding", "Mend", "diagnose"]


def diagnose(dataset: Dataset, photo: Photo | None = None) -> list[Finding]:
    """What looks wrong with one image or a whole set, causes before symptoms. Nothing, if the files are healthy.

    If the boxes are all on one image, `photo` may be its photograph, whose size then overrules the files'.
    """
    shown = shown_at(dataset, photo.size) if photo else dataset
    sample = draw_sample(shown)
    causes = check_classes(shown, sample) or check_placement(sample) or (check_photo(dataset, photo) if photo else [])
    counts = check_boxes(shown)
    if any(cause.kind != "classes" for cause in causes):
        # Trimming boxes that are merely misplaced would lose what the real mend needs.
        counts = [count._replace(mend=None) for count in counts]
    findings = [*causes, *check_images(shown), *counts]
    return [_at_size(finding, photo.size) for finding in findings] if photo else findings


def _at_size(finding: Finding, size: Size) -> Finding:
    if (mend := finding.mend) is None:
        return finding
    return finding._replace(mend=mend._replace(apply=lambda dataset: mend.apply(shown_at(dataset, size))))

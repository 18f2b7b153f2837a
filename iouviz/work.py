"""The files that a person has opened and what they have done to them, as steps that can be undone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from iouviz.detections import SIDES, Dataset, Detections, Side
from iouviz.doctor import Finding, diagnose
from iouviz.formats import Size
from iouviz.joining import join
from iouviz.paths import ASSETS
from iouviz.photos import Photo, sample
from iouviz.readers import read, read_files
from iouviz.readers.pairing import find_photos

Slot: TypeAlias = Literal["truth", "predictions", "rival"]  # the rival is a second model's predictions

_MOST_UNDOS = 40


class Source(NamedTuple):
    """One upload, kept so that it can be read again in another way."""

    files: Mapping[str, bytes]
    photos: Sequence[Photo] = ()
    format: str | None = None


@dataclass(frozen=True)
class Inputs:
    sources: Mapping[Slot, Source] = field(default_factory=dict)
    photos: Sequence[Photo] = ()
    size: Size | None = None

    @property
    def all_photos(self) -> list[Photo]:
        packed = (photo for source in self.sources.values() for photo in source.photos)
        return list({photo.name: photo for photo in (*packed, *self.photos)}.values())

    def read(self, slot: Slot, truth: Detections | None = None) -> Detections:
        source, known = self.sources[slot], truth.images if truth else ()
        return read_files(source.files, format=source.format, size=self.size, photos=self.all_photos, known=known)


class Change(NamedTuple):
    description: str
    sides: tuple[Side, ...]


@dataclass(frozen=True, eq=False)
class Work:
    """One state of the boxes. It never changes, so whatever is computed from it can be kept."""

    dataset: Dataset
    inputs: Inputs = field(default_factory=Inputs)
    rival: Detections | None = None
    changes: tuple[Change, ...] = ()
    example: str = ""  # what this is, if it isn't the person's own

    @cached_property
    def photos(self) -> list[Photo | None]:
        """Each image's photograph."""
        return find_photos(self.dataset.images, self.inputs.all_photos)

    @cached_property
    def findings(self) -> list[Finding]:
        return diagnose(self.dataset, self.photos[0] if len(self.photos) == 1 else None)

    def alone(self, side: Side) -> Detections | None:
        """One side as it stands, without the images that only the other brought, ready to be joined anew."""
        boxes = self.dataset.side(side)
        own = np.bincount(boxes.image, minlength=len(boxes.images)) > 0
        if not own.any():
            return None
        if side == "truth":
            own = ~np.isin(np.arange(len(own)), list(self.dataset.unlabelled))
        images = tuple(image for image, kept in zip(boxes.images, own, strict=True) if kept)
        return replace(boxes, image=(np.cumsum(own) - 1)[boxes.image], images=images)


@cache
def sample_work() -> Work:
    photos = [sample(name) for name in ("coffee", "chelsea", "astronaut", "camera")]
    dataset = join(read(ASSETS / "truth.json"), read(ASSETS / "detr.csv"), photos)
    return Work(dataset, Inputs(photos=photos), example="Sample: DETR's predictions against model-labelled truth.")


class Desk:
    """A piece of work and the states that it has been through."""

    def __init__(self, work: Work) -> None:
        self.work = self._as_read = work
        self._earlier: list[tuple[Work, Work]] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    @property
    def just_opened(self) -> bool:
        """Whether the last step, which is the one that `undo` takes back, was opening files."""
        return bool(self._earlier) and self._earlier[-1][0].inputs is not self.work.inputs

    def open(self, work: Work) -> None:
        self._step(work)
        self._as_read = work

    def change(self, dataset: Dataset, description: str, sides: Sequence[Side] = SIDES) -> None:
        before = self.work
        self._step(replace(before, dataset=dataset, changes=(*before.changes, Change(description, tuple(sides)))))
        if dataset.images is before.dataset.images:
            vars(self.work)["photos"] = before.photos  # pairing thousands of names again would slow every drag

    def mend(self, finding: Finding) -> None:
        if mend := finding.mend:
            sides = SIDES if mend.side == "both" else [mend.side]
            self.change(mend.apply(self.work.dataset), f"{finding.kind} mended: {mend.code}", sides)

    def undo(self) -> None:
        if self._earlier:
            self.work, self._as_read = self._earlier.pop()

    @property
    def can_reset(self) -> bool:
        return self.work is not self._as_read

    def reset(self) -> None:
        """Back to the boxes as they were when files were last opened. This too can be undone."""
        self._step(self._as_read)

    def _step(self, work: Work) -> None:
        self._earlier = [*self._earlier, (self.work, self._as_read)][-_MOST_UNDOS:]
        self.work = work

"""Uploads become work, one at a time and in any order. One that fails leaves the work in hand as it was."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from iouviz.detections import SIDES, Detections
from iouviz.errors import InputError, quote
from iouviz.formats import FORMATS, Size
from iouviz.joining import join
from iouviz.readers import Ambiguous, Candidate, split_files
from iouviz.readers.names import is_names_file, name_classes
from iouviz.readers.pairing import pair_images
from iouviz.readers.sizes import scale, size_table
from iouviz.work import Desk, Inputs, Slot, Source, Work, sample_work

SLOTS: tuple[Slot, ...] = (*SIDES, "rival")


class Question(NamedTuple):
    """Files that can be read in more than one way."""

    slot: Slot
    source: str
    candidates: list[Candidate]
    inputs: Inputs


class Intake:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.question: Question | None = None
        # Files that were read but wait for an answer, a size or a photograph before they can be used.
        self._waiting: tuple[Inputs, frozenset[Slot]] | None = None

    @property
    def inputs(self) -> Inputs:
        return self._waiting[0] if self._waiting else Inputs() if self.desk.work.example else self.desk.work.inputs

    @property
    def is_waiting(self) -> bool:
        return self._waiting is not None

    def add_boxes(self, slot: Slot, files: Mapping[str, bytes]) -> None:
        """New files replace the slot's, except that class names alone are added to them."""
        upload = split_files(files)
        if not upload.files and upload.photos:
            return self.add_photos(files)
        held = self.inputs.sources.get(slot)
        if held and upload.files and all(is_names_file(*file) for file in upload.files.items()):
            # The new names go first, since the first file of names is the one used.
            named = held._replace(files={**upload.files, **held.files, **upload.files})
            return self._load(replace(self.inputs, sources={**self.inputs.sources, slot: named}))
        return self._set(slot, Source(*upload))

    def add_photos(self, files: Mapping[str, bytes]) -> None:
        photos = split_files(files).photos
        if not photos:
            raise InputError(f"Found no JPEG, PNG, WebP, TIFF or BMP image in {quote(', '.join(files))}.")
        if len(photos) == 1:
            photos[0].preview  # noqa: B018 (decoded now, so that a damaged file is refused)
        self._load(replace(self.inputs, photos=photos))

    def read_as(self, slot: Slot, format: str | None) -> None:
        self._set(slot, self.inputs.sources[slot]._replace(format=format))

    def set_size(self, size: Size | None) -> None:
        self._load(replace(self.inputs, size=size))

    def remove(self, slot: Slot) -> None:
        sources = {name: source for name, source in self.inputs.sources.items() if name != slot}
        self._load(replace(self.inputs, sources=sources), slot)

    def cancel(self) -> None:
        """Forget the files that are waiting."""
        self.question = self._waiting = None

    def close(self) -> None:
        self.cancel()
        self.desk.open(sample_work())

    def _set(self, slot: Slot, source: Source) -> None:
        self._load(replace(self.inputs, sources={**self.inputs.sources, slot: source}), slot)

    def _load(self, inputs: Inputs, *replaced: Slot) -> None:
        fresh = frozenset(replaced) | (self._waiting[1] if self._waiting else frozenset())
        before = None if self.desk.work.example else self.desk.work
        changes = tuple(c for c in before.changes if not fresh.issuperset(c.sides)) if before else ()
        edited = {side for change in changes for side in change.sides}
        boxes: dict[Slot, Detections | None] = dict.fromkeys(SLOTS)
        for slot in SLOTS:
            try:
                boxes[slot] = inputs.read(slot, boxes["truth"]) if slot in inputs.sources else None
            except Ambiguous as doubt:
                self.question, self._waiting = Question(slot, doubt.source, doubt.candidates, inputs), (inputs, fresh)
                return
            if before and slot != "rival" and slot not in fresh and (slot in edited or slot not in inputs.sources):
                renamed = inputs.sources.get(slot) is not before.inputs.sources.get(slot)
                boxes[slot] = _brought_up_to_date(before.alone(slot), boxes[slot], renamed=renamed)
        self.question, self._waiting = None, (inputs, fresh)
        dataset = join(boxes["truth"], boxes["predictions"], inputs.all_photos)
        if dataset.images:
            self._waiting = None
            self.desk.open(Work(dataset, inputs, boxes["rival"], changes))
        elif before:
            self.close()


def _brought_up_to_date(edited: Detections | None, reread: Detections | None, *, renamed: bool) -> Detections | None:
    """Edited boxes, with the image sizes and class names that their files would now be read with."""
    if edited is None or reread is None:
        return edited
    images = list(edited.images)
    for ours, theirs in pair_images(images, reread.images, strict=False).items():
        images[ours] = images[ours]._replace(size=reread.images[theirs].size or images[ours].size)
    factors = np.nan_to_num(size_table(images) / size_table(edited.images), nan=1)
    fractions = all(FORMATS[each.format].normalised for each in reread.readings if each.format)
    if fractions and not edited.normalised and (factors != 1).any():
        edited = scale(edited, factors)
    if renamed:
        edited = name_classes(edited, {each.id: each.name for each in reread.classes if each.id is not None})
    return replace(edited, images=tuple(images), readings=reread.readings)

"""What Inspect is looking at, and the edits that it makes."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import streamlit as st

from iouviz import editing
from iouviz.detections import SIDES, Dataset, Indices, Side
from iouviz.editing import Ref
from iouviz.formats import Size
from iouviz.geometry import Box, Overlap
from iouviz.joining import ANY_CLASS
from iouviz.outlines import is_turned, shapes
from iouviz.photos import Photo
from iouviz.readers.sizes import scale
from iouviz.scene import tidied
from iouviz.ui.workspace import Workspace
from iouviz.work import Work

_UNKNOWN_SIZE = (1000.0, 1000.0)  # for drawing 0–1 boxes when nothing gives the image's size


@dataclass
class Settings:
    view: str = "Verdicts"
    colour_by: str = "Verdict"
    classes: list[str] = field(default_factory=list)  # none means all
    nms_method: str = "plain"
    nms_threshold: float = 0.5
    nms_sigma: float = 0.5
    nms_after: bool = False
    previewing: str | None = None  # the message of the finding whose mend is on show
    applied: set[str] = field(default_factory=set)  # the canvas repeats its edits until it hears back


def settings() -> Settings:
    held: Settings = st.session_state.setdefault("inspect", Settings())
    return held


@dataclass(frozen=True, eq=False)
class Shot:
    """One image of a data set, in pixels."""

    work: Work
    image: int

    @property
    def whole(self) -> Dataset:
        return self.work.dataset

    @property
    def photo(self) -> Photo | None:
        return self.work.photos[self.image]

    @cached_property
    def rows(self) -> dict[Side, Indices]:
        """Where each of this image's boxes is in the whole set."""
        return {side: np.flatnonzero(self.whole.side(side).image == self.image) for side in SIDES}

    @property
    def size(self) -> Size | None:
        stated = self.whole.images[self.image].size
        return self.photo.size if self.photo else stated or (_UNKNOWN_SIZE if self.whole.truth.normalised else None)

    @cached_property
    def dataset(self) -> Dataset:
        part = self.whole.on_image(self.image)
        if not part.truth.normalised:
            return part
        sizes = np.broadcast_to(np.array(self.size, float), (len(part.images), 2))
        return replace(part, truth=scale(part.truth, sizes), predictions=scale(part.predictions, sizes))

    def local(self, ref: Ref | None) -> int | None:
        """A box's row in `dataset`, if it is on this image."""
        found = np.flatnonzero(self.rows[ref.side] == ref.row).tolist() if ref else []
        return int(found[0]) if found else None

    def box(self, side: Side, row: int) -> Box:
        boxes = self.dataset.side(side)
        return Box(*map(float, shapes(boxes, row, is_turned(boxes)[row])))

    def stored(self, box: Box) -> Box:
        """A box from the canvas, in the data set's own unit."""
        width, height = self.size if self.size and self.whole.truth.normalised else (1, 1)
        return tidied(Box(box.x1 / width, box.y1 / height, box.x2 / width, box.y2 / height, box.angle))


def box_id(dataset: Dataset, ref: Ref) -> str:
    """The canvas's name for a box. Adding or deleting one renumbers the side, which voids the names given before."""
    return f"{ref.side}:{ref.row}:{len(dataset.side(ref.side))}"


def _find(dataset: Dataset, name: str | None) -> Ref | None:
    side, row, _ = (name or "::").split(":")
    refs = (Ref(each, int(row)) for each in SIDES if each == side)
    return next((ref for ref in refs if box_id(dataset, ref) == name), None)


def apply_edits(space: Workspace, shot: Shot, changes: dict[str, Any]) -> None:
    """Carry out what was done on the canvas: a selection, and boxes moved, drawn or deleted."""
    desk, done = space.inspected, settings().applied
    if "select" in changes:
        space.select(_find(desk.work.dataset, changes["select"]))
    for key, edit in changes.items():
        if key == "select" or (stamp := f"{key} {edit}") in done:
            continue
        done.add(stamp)
        dataset = desk.work.dataset
        if ref := _find(dataset, edit.get("delete")):
            delete(space, ref)
        elif ref := _find(dataset, edit.get("move")):
            desk.change(editing.move(dataset, ref, shot.stored(Box(*edit["box"]))), "a box moved", [ref.side])
            space.partner = None
        elif "add" in edit:
            _add(space, shot, "truth" if edit["add"] == "a" else "predictions", Box(*edit["box"]))


def delete(space: Workspace, ref: Ref) -> None:
    space.inspected.change(editing.delete(space.inspected.work.dataset, ref), "a box deleted", [ref.side])
    space.select(None)


def _add(space: Workspace, shot: Shot, side: Side, box: Box) -> None:
    """A new box takes the class of the box on the other side that it overlaps most."""
    dataset = space.inspected.work.dataset
    others = shot.dataset.predictions if side == "truth" else shot.dataset.truth
    name = dataset.classes[0].name if dataset.classes else ANY_CLASS.name
    if len(others):
        name = others.classes[others.label[np.argmax(Overlap(box, others.box).iou)]].name
    space.inspected.change(editing.add(dataset, side, shot.image, shot.stored(box), name), "a box drawn", [side])
    space.select(Ref(side, len(dataset.side(side))))

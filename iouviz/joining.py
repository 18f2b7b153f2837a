"""Truth, predictions and photographs from different tools, brought on to one list of images and one of classes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from iouviz.detections import Category, Dataset, Detections, ImageInfo
from iouviz.errors import InputError, quote
from iouviz.photos import Photo
from iouviz.readers.names import is_named
from iouviz.readers.pairing import find_photos, is_anonymous, pair_images, without_extension
from iouviz.readers.sizes import in_pixels, scale, size_table, with_sizes

__all__ = ["find_photos", "in_pixels", "join"]

ANY_CLASS = Category("object")
_NOTHING = Detections(np.empty((0, 4)), np.empty(0, np.intp), np.empty(0, np.intp), (), ())


def join(truth: Detections | None, predictions: Detections | None, photos: Sequence[Photo] = ()) -> Dataset:
    """Put both sides on the truth's images and classes, followed by those that only the predictions have.

    `find_photos(dataset.images, photos)` then gives each image's photograph.
    """
    has_truth = truth is not None
    truth, predictions = (_NOTHING if side is None else side for side in (truth, predictions))
    notes: list[str] = []
    truth, predictions, extra = _share_images(truth, predictions, photos)
    truth, predictions = _share_classes(truth, predictions, notes)
    truth, predictions = _share_unit(truth, predictions, notes)
    if len(truth) and len(predictions) and predictions.score is None and len(truth.images) > 1:
        notes.append("The predictions have no scores, so all count as 1, and AP depends on their order in the file.")
    if extra and truth.omits_empty and photos:
        pictured = find_photos(truth.images, photos)
        if empty := {image for image in extra if pictured[image]}:
            notes.append(f"Images with a photograph but no label file count as empty, as in YOLO: {len(empty):,}.")
            extra -= empty
    return Dataset(truth, predictions, frozenset(extra if has_truth else ()), tuple(notes))


def _has_names(images: Sequence[ImageInfo]) -> bool:
    return any(image.name != str(image.id) for image in images)


def _pair_ids(images: Sequence[ImageInfo], known: Sequence[ImageInfo]) -> dict[int, int]:
    def key(image: ImageInfo) -> str:
        # A file named 000139.txt is about image 139.
        stem = str(image.id) if image.id is not None else without_extension(image.name)
        return stem.lstrip("0") if stem.isdigit() else stem

    places = {key(image): place for place, image in enumerate(known)}
    if len(places) < len(known):
        return {}
    return {at: places.pop(key(image)) for at, image in enumerate(images) if key(image) in places}


def _pair(images: Sequence[ImageInfo], known: Sequence[ImageInfo], photos: Sequence[Photo]) -> dict[int, int]:
    """The predictions' images to the truth's."""
    if _has_names(images) and _has_names(known):
        pairs = pair_images(images, known)
        # Two sets of ids are unrelated where both have names, but a file may be named after the other side's id.
        if not pairs and any(all(image.id is None for image in side) for side in (images, known)):
            pairs = _pair_ids(images, known)
    else:
        pairs = _pair_ids(images, known)
        if len(pairs) < len(images):
            # Ultralytics writes each file's stem as the id.
            pairs = max(pairs, pair_images(images, known, strict=not pairs), key=len)
    if pairs:
        return pairs
    ids = [image.id for image in known if image.id is not None]
    if images and not _has_names(images) and len(set(ids)) < len(ids):
        raise InputError(
            "The predictions know their images only by id, and the truth uses each id more than once, as its splits "
            "(train, valid, test) each count afresh. Give only the truth file of the split that was predicted."
        )
    if len(images) == len(known) == 1:
        only_an_id = not _has_names(images) and known[0].id is None
        return {0: 0} if only_an_id or is_anonymous(images) or is_anonymous(known) else {}
    if len(photos) == 1 and (is_anonymous(images) or is_anonymous(known)):
        many = known if is_anonymous(images) else images
        for place, photo in enumerate(find_photos(many, photos)):
            if photo:
                return {0: place} if many is known else {place: 0}
    return {}


def _share_images(
    truth: Detections, predictions: Detections, photos: Sequence[Photo]
) -> tuple[Detections, Detections, set[int]]:
    # An empty file says nothing of any image.
    if truth.images and not len(predictions) and is_anonymous(predictions.images):
        predictions = replace(predictions, images=())
    pairs, images = _pair(predictions.images, truth.images, photos), list(truth.images)
    places = []
    for at, theirs in enumerate(predictions.images):
        if at not in pairs:
            places.append(len(images))
            images.append(theirs)
            continue
        places.append(pairs[at])
        ours = images[pairs[at]]
        if not ours.size or ours.id is None or theirs.attributes:
            nameless = ours.name in (ours.source, str(ours.id)) and theirs.name not in (theirs.source, str(theirs.id))
            images[pairs[at]] = ours._replace(
                name=theirs.name if nameless else ours.name,
                id=theirs.id if ours.id is None else ours.id,
                size=ours.size or theirs.size,
                attributes={**theirs.attributes, **ours.attributes},
            )
    if len(photos) == 1 and is_anonymous(images):
        images = [images[0]._replace(name=photos[0].name)]
    shared = with_sizes(images or [ImageInfo(photo.name) for photo in photos], photos)
    moved = replace(predictions, image=np.array(places, np.intp)[predictions.image], images=shared)
    return replace(truth, images=shared), moved, {place for place in places if place >= len(truth.images)}


def _share_classes(truth: Detections, predictions: Detections, notes: list[str]) -> tuple[Detections, Detections]:
    sides = {"truth": truth, "predictions": predictions}
    bare = [name for name, side in sides.items() if len(side) and not any(c.name for c in side.classes)]
    if bare:
        if len(bare) == 1 and len(truth) and len(predictions):
            notes.append(f"There are no classes in the {bare[0]}, so a box of any class can match.")
        truth, predictions = (replace(s, label=np.zeros_like(s.label), classes=(ANY_CLASS,)) for s in sides.values())
        return truth, predictions

    classes = list(truth.classes)
    by_name = {c.name: place for place, c in reversed(list(enumerate(classes)))}
    by_id = {c.id: place for place, c in enumerate(classes) if c.id is not None}
    used = np.bincount(predictions.label, minlength=len(predictions.classes)) > 0
    truth_named = any(map(is_named, classes))
    places = []
    for theirs, has_boxes in zip(predictions.classes, used, strict=True):
        if is_named(theirs) and truth_named:
            place = by_name.get(theirs.name)
            # Roboflow lists a parent class with no boxes under the same name as a real one.
            if theirs.id in by_id and classes[by_id[theirs.id]] == theirs:
                place = by_id[theirs.id]
        else:
            place = by_name.get(theirs.name) if theirs.id not in by_id else by_id[theirs.id]
            if place is not None and is_named(theirs):
                classes[place] = theirs
        if place is None and (has_boxes or not truth.classes):
            place = len(classes)
            classes.append(theirs)
        places.append(place or 0)
    if len(truth) and len(predictions):
        _note_unpaired(truth, predictions, notes)
    shared = tuple(category if category.name else category._replace(name="unlabelled") for category in classes)
    moved = replace(predictions, label=np.array(places, np.intp)[predictions.label], classes=shared)
    return replace(truth, classes=shared), moved


def _note_unpaired(truth: Detections, predictions: Detections, notes: list[str]) -> None:
    for numbered, named, option in ((truth, predictions, "truth"), (predictions, truth, "pred")):
        if not any(map(is_named, numbered.classes)) and all(category.id is None for category in named.classes):
            notes.append(
                f"One side numbers its classes and the other names them (such as {quote(named.classes[0].name)}), "
                f"so none pair up. Add a file of class names to that side (in a command, --{option}-names)."
            )


def _share_unit(truth: Detections, predictions: Detections, notes: list[str]) -> tuple[Detections, Detections]:
    sides = (truth, predictions)
    if not any(side.normalised for side in sides):
        return truth, predictions
    sizes = size_table(truth.images)
    boxed = [np.bincount(side.image, minlength=len(sizes)) > 0 for side in sides]
    unknown = np.isnan(sizes[:, 0]) & np.any([has & side.normalised for has, side in zip(boxed, sides, strict=True)], 0)
    if unknown.any():
        if all(side.normalised or not len(side) for side in sides):
            return replace(truth, normalised=True), replace(predictions, normalised=True)
        needed = unknown & boxed[0] & boxed[1]
        if needed.any() or np.isnan(sizes).all():
            image = truth.images[(needed if needed.any() else unknown).argmax()]
            sentence = (
                "The truth is 0–1 but the predictions are"
                if truth.normalised
                else "The predictions are 0–1 but the truth is"
            )
            raise InputError(
                f"{sentence} in pixels, and the size of {quote(image.name)} is unknown. "
                "Give the size or the photographs (in a command, --size WxH or --images)."
            )
        # Nothing on these images can overlap, so their size affects only which size range a box falls in.
        sizes[unknown] = np.nanmedian(sizes, axis=0)
        notes.append(f"Images of unknown size, with boxes on one side only, take the median size: {unknown.sum():,}.")
    truth, predictions = (scale(side, sizes) if side.normalised else side for side in sides)
    return truth, predictions

"""Read boxes from the files that people have. docs/formats.md lists them.

`read` takes paths. `read_files` takes bytes and never touches the disk, so it is the one for uploads.
"""

import os
import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from numpy.typing import ArrayLike

from iouviz.detections import BadRow, Detections, ImageInfo, Reading
from iouviz.errors import InputError, quote
from iouviz.formats import Size, check_size
from iouviz.photos import Photo
from iouviz.readers import coco, documents, exports, limits, markup, merging, tables, text
from iouviz.readers.drafts import Draft, Sheet, Unrecognised
from iouviz.readers.files import (
    Paths,
    Upload,
    as_paths,
    gather,
    is_image_list,
    load_photos,
    photos_beside,
    split_files,
    suffix,
    to_text,
)
from iouviz.readers.layouts import Ambiguous, Candidate, Choice, Undecided, name_files, settle, spell_out
from iouviz.readers.names import (
    Names,
    by_id,
    is_named,
    is_names_file,
    name_classes,
    names_among,
    names_near,
    parse_names,
    stated_layout,
)
from iouviz.readers.pairing import pair_images
from iouviz.readers.sizes import in_pixels, with_sizes, with_turned_boxes

__all__ = [
    "Ambiguous",
    "Candidate",
    "Upload",
    "load_photos",
    "parse_names",
    "photos_beside",
    "read",
    "read_files",
    "split_files",
]


class _Context(NamedTuple):
    """What is known besides the files."""

    size: Size | None
    photos: Sequence[Photo]
    known: Sequence[ImageInfo]
    names: Mapping[int, str]
    names_files: Mapping[str, bytes]


def read(
    path: Paths,
    *,
    format: str | None = None,
    size: ArrayLike | None = None,
    images: Paths | list[Photo] | None = None,
    names: Names | str | os.PathLike[str] | None = None,
    known: Sequence[ImageInfo] = (),
) -> Detections:
    """The boxes in a file, a folder or a ZIP, or in a list of them.

    `format` overrules the layout of each box's numbers. Normalised boxes are scaled by the size that their file gives,
    or that of their photograph in `images`, or their image in `known` (such as the truth's `images`), or `size`;
    with none they stay 0–1. `names` is a file of class names, a list, or a mapping from class id.
    """
    upload, roots = gather(path), as_paths(path)
    if isinstance(names, str | os.PathLike):
        if not Path(names).is_file():
            raise InputError(f"There is no file of class names {quote(names, 300)}. Check the path.")
        names = parse_names(Path(names).name, Path(names).read_bytes())
    photos = upload.photos if images is None else load_photos(images)
    if not photos and size is None and len(roots) == 1:
        photos = photos_beside(roots[0])
    nearby = names_near(roots[0]) if roots and names is None else {}
    return _read(upload.files, format, size, names, photos, known, nearby)


def read_files(
    files: Mapping[str, bytes],
    *,
    format: str | None = None,
    size: ArrayLike | None = None,
    names: Names | None = None,
    photos: Sequence[Photo] = (),
    known: Sequence[ImageInfo] = (),
) -> Detections:
    """As `read`, for uploaded files by name. Pasted text is a file too, under any name.

    >>> boxes = read_files({"pasted": b"dog 0.5 0.5 0.2 0.4"}, size=(100, 100))
    >>> boxes.xyxy.tolist(), boxes.readings[0].description
    ([[40.0, 30.0, 60.0, 70.0]], 'YOLO (class, box); centre cxcywh, 0–1; 1 box')
    """
    upload = split_files(files)
    return _read(upload.files, format, size, names, [*photos, *upload.photos], known, {})


def _read(
    files: Mapping[str, bytes],
    format: str | None,
    size: ArrayLike | None,
    names: Names | None,
    photos: Sequence[Photo],
    known: Sequence[ImageInfo],
    nearby: Mapping[str, bytes],
) -> Detections:
    names_files = {name: data for name, data in files.items() if is_names_file(name, data)}
    files = {name: data for name, data in files.items() if name not in names_files and not is_image_list(name, data)}
    if not files:
        found = ", only class names" if names_files else ", only photographs" if photos else ""
        wanted = "the folder of labels that they name" if names_files else "JSON, XML, CSV or text files of boxes"
        raise InputError(f"Found no annotation files{found}. Give {wanted}.")
    # The folder that all the files share says nothing about their images.
    shared = len(posixpath.commonprefix(list(files)).rpartition("/")[0])
    files = {name[shared + 1 :] if shared else name: data for name, data in files.items()}
    context = _Context(
        None if size is None else check_size(size),
        photos,
        known,
        {} if names is None else by_id(names),
        names_files or nearby,
    )
    try:
        return _read_as(files, Choice.parse(format or stated_layout(names_files)), context)
    except Undecided as doubt:
        candidates = [Candidate(str(one), spell_out(one), _read_as(files, one, context)) for one in doubt.choices]
        raise Ambiguous(name_files(doubt.files), candidates) from None


def _read_as(files: Mapping[str, bytes], choice: Choice, context: _Context) -> Detections:
    drafts, failures = _parse(files, choice)
    if failures and not any(len(draft.boxes) or draft.problems for draft in drafts):
        name, error = min(failures.items(), key=lambda failure: isinstance(failure[1], Unrecognised))
        if not drafts or not isinstance(error, Unrecognised):
            raise InputError(f"Can't read {quote(name, 200)}: {error}")
    found = names_among(context.names_files)
    lone = len(drafts) == 1
    parts, left_out = merging.without_repeats([(d.kind, _complete(d, choice, context, found, lone)) for d in drafts])
    boxes = merging.merge(parts)
    limits.check_boxes(boxes)
    problems = tuple(problem for reading in boxes.readings for problem in reading.problems)
    if problems and not len(boxes):
        raise InputError(f"No box could be read. {problems[0]}.")

    if others := [name for name, error in failures.items() if isinstance(error, Unrecognised)]:
        left_out.append(Reading(name_files(others), "left out, as holding no boxes"))
    if broken := [BadRow(name, None, str(e)) for name, e in failures.items() if not isinstance(e, Unrecognised)]:
        left_out.append(
            Reading(name_files([row.file for row in broken]), "left out, as unreadable", problems=(*broken,))
        )
    return replace(boxes, readings=(*boxes.readings, *left_out))


def _parse(files: Mapping[str, bytes], choice: Choice) -> tuple[list[Draft], dict[str, InputError]]:
    """A draft for each file or group of like files, and the error of each file that gave none."""
    drafts, failures = [], {}
    sheets: dict[str, Sheet] = {}
    texts = text.TextFiles()
    for name, data in files.items():
        try:
            if draft := _parse_file(name, data, sheets, texts):
                drafts.append(draft)
        except limits.OverLimit:
            raise
        except InputError as error:
            failures[name] = error
    drafts += [sheet.finish() for sheet in sheets.values()]
    return [*drafts, texts.finish(choice)] if texts.files else drafts, failures


def _parse_file(name: str, data: bytes, sheets: dict[str, Sheet], texts: text.TextFiles) -> Draft | None:
    """Files are told apart by what they hold, since pasted text has no extension."""
    if data[:64].lstrip().startswith((b"[", b"{")) and (draft := coco.read_regular(name, data)):
        return draft
    content = _unwrapped(to_text(data))
    if not content.strip() and suffix(name) in ("json", "xml"):
        raise InputError("it is empty. Export it again; a list with no boxes is written [].")
    if content.lstrip().startswith("<"):
        markup.read_xml(name, content, sheets)
    elif documents.OPENING.match(content) and suffix(name) not in ("csv", "tsv"):
        document = documents.parse(content)
        if not (rows := documents.rows_in(document)):
            return documents.read_document(name, document, sheets)
        texts.add(name, ((line, [*map(str, row)]) for line, row in enumerate(rows, 1) if row))
    elif exports.is_label_studio_table(content):
        return documents.read_document(name, exports.label_studio_rows(content), sheets)
    else:
        limits.check_lines(content)
        if header := tables.find_header(content):
            return tables.read_table(name, content, header)
        texts.add(name, text.rows_of(content))
    return None


def _unwrapped(content: str) -> str:
    """Without the code fence or the comment that text copied from a page comes with. Lines keep their numbers."""
    if content[:100].lstrip().startswith(("```", "//")):
        return re.sub(r"^[ \t]*(```|//).*", "", content, flags=re.MULTILINE)
    return content


def _complete(
    draft: Draft, choice: Choice, context: _Context, found: tuple[str, Mapping[int, str]], lone: bool
) -> Detections:
    """Add sizes and class names to a draft, and apply its layout."""
    boxes, images = draft.boxes, draft.boxes.images
    if context.known and (draft.format is None or draft.format.normalised or draft.may_be_normalised):
        pairs = pair_images(images, context.known, strict=False)
        sizes = {ours: context.known[theirs].size for ours, theirs in pairs.items()}
        images = tuple(image._replace(size=image.size or sizes.get(at)) for at, image in enumerate(images))
    # One file among many must not take a lone photograph for its own.
    photos = context.photos if lone or len(context.photos) > 1 or len(images) > 1 else ()
    boxes = replace(boxes, images=with_sizes(images, photos, context.size))

    if any(c.id is not None for c in boxes.classes) and not any(map(is_named, boxes.classes)):
        # COCO's own results count classes as their truth does, whatever names file lies near them.
        numbered = draft.kind.startswith("COCO") and all(isinstance(image.id, int) for image in images)
        if context.names:
            boxes = name_classes(boxes, context.names)
        elif found[1] and not numbered:
            boxes = name_classes(boxes, found[1])
            draft.remarks.append(f"names from {found[0]}")
    draft.boxes = boxes
    boxes = in_pixels(settle(draft, choice.format))
    return with_turned_boxes(boxes) if draft.kind == "DOTA" else boxes

"""Text with no header: YOLO boxes, polygons and oriented rows, DOTA, KITTI, and plain columns."""

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from iouviz.errors import InputError
from iouviz.formats import FORMATS
from iouviz.readers import cells, limits
from iouviz.readers.columns import Block, fits, names_images, read_columns
from iouviz.readers.drafts import Draft, Sheet, Unrecognised, own_image
from iouviz.readers.layouts import Choice, looks_normalised
from iouviz.readers.tables import BATCH, SEPARATORS, first_lines, split_rows

_PLAIN_NUMBERS = re.compile(r"[-+\d.eE \r\n]*")


def rows_of(text: str) -> Iterator[tuple[int, list[str]]]:
    """Split at whichever separator gives the most numbers, and drop titles, comments and empty cells."""
    if _PLAIN_NUMBERS.fullmatch(text):
        return (row for row in split_rows(text, " ") if row[1])
    lines = first_lines(text)
    counts = {
        separator: [
            sum(bool(cells.NUMBER.fullmatch(cell.strip('" '))) for cell in line.split(separator)) for line in lines
        ]
        for separator in SEPARATORS
        if separator in text
    }
    counts[" "] = [sum(bool(cells.NUMBER.fullmatch(cell.strip('"'))) for cell in line.split()) for line in lines]
    separator = max(counts, key=lambda separator: sum(count for count in counts[separator] if count >= 3))
    start = next((number for number, count in enumerate(counts[separator], 1) if count >= 3), None)
    if start is None and any(line.strip() and not re.match(r"\s*#|imagesource:|gsd:", line) for line in lines):
        raise Unrecognised("no line of it holds a box, and no header names a box's columns. See docs/formats.md.")
    return _tidy(split_rows(text, separator), separator, start or sys.maxsize)


def _tidy(rows: Iterable[tuple[int, list[str]]], separator: str, start: int) -> Iterator[tuple[int, list[str]]]:
    for line, row in rows:
        while row and not row[-1].strip():
            row.pop()
        if not row or row[0].startswith("#") or (line < start and not any(map(cells.NUMBER.fullmatch, row[1:2]))):
            continue
        yield line, cells.join_words(row) if separator == " " and len(row) > 5 else row


class TextFiles:
    """The rows of many files, read together, since one small file seldom shows its layout."""

    def __init__(self) -> None:
        self.files: list[str] = []
        self._waiting: dict[int, list[tuple[int, int, list[str]]]] = defaultdict(list)
        self._blocks: dict[int, list[Block]] = defaultdict(list)
        self._count = 0

    def add(self, file: str, rows: Iterable[tuple[int, list[str]]]) -> None:
        self.files.append(file)
        number = len(self.files) - 1
        for count, (line, row) in enumerate(rows):
            # Far past the limit, with no column that could name an image: no need to read on.
            if count == 2 * limits.MOST_ON_IMAGE and len(row) != 7 and not names_images([row[0]], file):
                limits.check_image(file, count)
            waiting = self._waiting[len(row)]
            waiting.append((number, line, row))
            if len(waiting) == BATCH:
                self._convert(len(row))

    def _convert(self, width: int) -> None:
        files, lines, rows = zip(*self._waiting.pop(width), strict=True)
        self._count += len(rows)
        limits.check_total(self._count)
        columns = list(zip(*rows, strict=True))
        numbers = cells.to_numbers(columns).T
        worded = {0, *np.flatnonzero(np.isnan(numbers).any(axis=0)).tolist()}
        text = {at: cells.objects([*map(sys.intern, columns[at])]) for at in worded}
        self._blocks[width].append(Block(numbers, text, np.array(files), np.array(lines)))

    def finish(self, choice: Choice) -> Draft:
        for width in list(self._waiting):
            self._convert(width)
        blocks = {width: _stack(parts) for width, parts in self._blocks.items()}
        if not blocks:
            sheet = Sheet("Text")
            sheet.files, sheet.images = self.files, [own_image(file) for file in self.files]
            return sheet.finish()
        width = max(blocks, key=lambda width: (width >= 4, len(blocks[width].line)))
        words = np.isnan(blocks[width].numbers).mean(axis=0) > 0.5
        if width in (9, 10) and words[8] and not words[:8].any():
            return self._each_row(Sheet("DOTA", fixed=True), _add_dota, blocks)
        if width in (15, 16) and words[0] and not looks_normalised(blocks[width].numbers[:, 1:]):
            return self._each_row(Sheet("KITTI"), _add_kitti, blocks)
        # Boxes and outlines may be mixed.
        if any(n >= 7 and _is_outline(block) for n, block in blocks.items()):
            return self._each_row(Sheet("YOLO outlines, 0–1", "xyxyn", fixed=True), _add_yolo, blocks)
        return read_columns(self.files, blocks.pop(width), blocks.values(), choice)

    def _each_row(self, sheet: Sheet, add: Callable[..., None], blocks: dict[int, Block]) -> Draft:
        rows: dict[int, list[tuple[int, list[Any]]]] = defaultdict(list)
        for block in blocks.values():
            for row, values in enumerate(block.numbers.tolist()):
                for at in block.text:
                    values[at] = block.cell(row, at)
                rows[block.file[row]].append((int(block.line[row]), values))
        for number, file in enumerate(self.files):
            sheet.open(file)
            image = sheet.add_image(own_image(file))
            for line, values in sorted(rows.pop(number, ()), key=lambda row: row[0]):
                sheet.attempt(add, image, values, line=line)
        draft = sheet.finish()
        draft.boxes = replace(draft.boxes, omits_empty=add is _add_yolo)
        return draft


def _stack(parts: list[Block]) -> Block:
    worded = {at for part in parts for at in part.text}
    text = {at: np.concatenate([part.text.get(at, np.full(len(part.line), None)) for part in parts]) for at in worded}
    numbers, _, files, lines = zip(*parts, strict=True)
    return Block(np.concatenate(numbers), text, np.concatenate(files), np.concatenate(lines))


def _is_outline(block: Block) -> bool:
    """Seven cells may be a triangle, but also a scored box with an image's or a tracker's id."""
    boxed = block.numbers.shape[1] == 7 and any(fits(plan, block, [""]) for plan in ("ILSBBBB", "LBBBBST"))
    return looks_normalised(block.numbers[:, 1:]) and not boxed


def _add_dota(sheet: Sheet, image: int, row: list[Any]) -> None:
    if len(row) not in (9, 10):
        raise InputError(f"it has {len(row)} cells, where DOTA has eight numbers, a class and a difficulty")
    sheet.add_polygon(image, row[8], row[:8], difficult=row[9] if len(row) == 10 else None)


def _add_kitti(sheet: Sheet, image: int, row: list[Any]) -> None:
    if len(row) not in (15, 16):
        raise InputError(f"it has {len(row)} cells, where KITTI has 15, or 16 with a score")
    ignored = str(row[0]).lower() == "dontcare"
    attributes = {} if ignored else {"truncated": cells.to_value(row[1]), "occluded": cells.to_value(row[2])}
    score = row[15] if len(row) == 16 else None
    sheet.add(image, row[0], row[4:8], score=score, crowd=ignored, difficult=ignored, attributes=attributes)


def _add_yolo(sheet: Sheet, image: int, row: list[Any]) -> None:
    label, *numbers = row
    # Points come in pairs, so an odd number is a score.
    score = numbers.pop() if len(numbers) % 2 else None
    if len(numbers) == 4:
        sheet.add(image, label, FORMATS["yolo"].read([*map(cells.to_number, numbers)])[:4], score=score)
    else:
        sheet.add_polygon(image, label, numbers, score=score)

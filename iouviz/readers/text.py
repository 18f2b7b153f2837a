"""Text with no header: YOLO boxes, polygons and oriented rows, DOTA, KITTI, and plain columns."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from iouviz.detections import BadRow, Category, Detections, Flags, ImageInfo, Indices
from iouviz.errors import InputError
from iouviz.formats import FORMATS, Floats
from iouviz.readers import cells, limits
from iouviz.readers.drafts import Draft, Sheet, Unrecognised, encode, own_image
from iouviz.readers.layouts import Choice, Undecided, looks_normalised, misfit, share, usable
from iouviz.readers.pairing import without_extension
from iouviz.readers.tables import BATCH, SEPARATORS, first_lines, split_rows

# What a row's columns may be, the commonest first: Image, Label, Score, and the Box.
_PLANS = "B LB BL BS IB LBS LSB BSL BLS SB IBL ILB ISB IBS ILSB ILBS IBSL IBLS"
_ROLES = {"I": "image", "L": "class", "S": "score", "B": "box"}
_VOC_RESULTS = re.compile(r"comp\d_(?:\w+_)?det_[a-z]+_(.+)\.txt$")
_PLAIN_NUMBERS = re.compile(r"[-+\d.eE \r\n]*")


class Block(NamedTuple):
    """Rows with the same number of cells."""

    numbers: Floats  # NaN where a cell is no number
    text: dict[int, NDArray[np.object_]]  # the first column, and any that has such a cell
    file: Indices
    line: Indices

    def cell(self, row: int, column: int) -> Any:
        written = self.text[column][row] if column in self.text else None
        return self.numbers[row, column] if written is None else written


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
        # A class such as "traffic light" is one cell, though a file name before it is not part of it.
        while separator == " " and len(row) > 5 and row[1][:1].isalpha() and row[0][:1].isalpha() and "." not in row[0]:
            if row[1].lower() in ("nan", "inf"):
                break
            row[:2] = [f"{row[0]} {row[1]}"]
        yield line, row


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
        for line, row in rows:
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
        outlined = sum(len(block.line) for n, block in blocks.items() if n >= 7 and _is_outline(block))
        if outlined and (width >= 7 or width == 5):
            # A class and pairs make an odd count of cells, so an even count ends in a score.
            return self._each_row(Sheet("YOLO outlines, 0–1", "xyxyn", fixed=True), _add_yolo, blocks)
        return _read_columns(self.files, blocks.pop(width), blocks.values(), choice)

    def _each_row(self, sheet: Sheet, add: Any, blocks: dict[int, Block]) -> Draft:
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
    numbers, file, line = (np.concatenate([part[n] for part in parts]) for n in (0, 2, 3))  # type: ignore[misc]
    return Block(numbers, text, file, line)


def _is_outline(block: Block) -> bool:
    return looks_normalised(block.numbers[:, 1:]) and not (
        block.numbers.shape[1] == 7 and _fits("ILSBBBB", block, [""])
    )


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
    score = numbers.pop() if len(numbers) % 2 else None
    if len(numbers) == 4:
        sheet.add(image, label, FORMATS["yolo"].read([*map(cells.to_number, numbers)])[:4], score=score)
    else:
        sheet.add_polygon(image, label, numbers, score=score)


def _fits(plan: str, block: Block, files: list[str]) -> bool:
    """Whether most rows have the right sort of cell in each column."""
    for at, role in enumerate(plan):
        column = block.numbers[:, at]
        word, whole = np.isnan(column), column == np.floor(column)
        sample = [str(cell) for cell in block.text[at][:20]] if at in block.text else []
        pictures = (
            bool(sample) and sum(without_extension(cell.strip()) != cell.strip() for cell in sample) > len(sample) / 2
        )
        pictures |= at == 0 and bool(_VOC_RESULTS.search(files[0]))
        suits: dict[str, Flags] = {
            "I": np.array([pictures or len(plan) == 7]) & (word | whole),
            "L": np.array([not pictures]) & (word | whole),
            "S": (column >= 0) & (column <= 1),
            "B": ~word,
        }
        if share(suits[role]) < 0.5:
            return False
    return True


def _choose_plan(block: Block, files: list[str], choice: Choice) -> str:
    width, count = block.numbers.shape[1], len(choice.format.fields) if choice.format else 4
    spelled = (plan.replace("B", "B" * count) for plan in _PLANS.split())
    plans = [plan for plan in spelled if len(plan) == width and _fits(plan, block, files)]
    if choice.score_first is not None:
        plans = [plan for plan in plans if "S" not in plan or (plan.index("S") < plan.index("B")) == choice.score_first]
    if not plans:
        raise InputError(
            f"{files[block.file[0]]}, line {block.line[0]}: can't tell which of its {width} columns are the box. "
            "Add a header, such as image,label,x1,y1,x2,y2,score."
        )

    def box(plan: str) -> Floats:
        numbers = block.numbers[:, plan.index("B") :][:, :4]
        return numbers[usable(numbers)]

    def doubt(plan: str) -> float:
        """Evidence against a plan: scores that are all whole, or a box with a score's or a class's column in it."""
        numbers = box(plan)
        whole_scores = "S" in plan and not (block.numbers[:, plan.index("S")] % 1).any()
        if looks_normalised(numbers):
            formats = [choice.format] if choice.format else [FORMATS["yolo"], FORMATS["xyxyn"]]
            return (
                min(misfit(numbers, format) for format in formats)
                + 0.25 * whole_scores
                + share(~(numbers % 1).any(axis=0)) / 2
            )
        tiny = (abs(numbers) <= 1).all(axis=0)
        return 0.25 * whole_scores + float(tiny[2:].any()) + 0.5 * float((tiny & (numbers % 1).any(axis=0)).any())

    doubts = {plan: doubt(plan) for plan in plans}
    best = [plan for plan in plans if doubts[plan] <= min(doubts.values()) + 0.02]
    if not choice.format and {"LBBBBS", "LSBBBB"} <= set(best) and looks_normalised(box("LBBBBS")):
        yolo = FORMATS["yolo"]
        last, first = (misfit(box(plan), yolo) for plan in ("LBBBBS", "LSBBBB"))
        if abs(last - first) <= 0.02:
            raise Undecided(files, [Choice(yolo, False), Choice(yolo, True)])
        return "LBBBBS" if last < first else "LSBBBB"
    return best[0]


def _read_columns(files: list[str], block: Block, others: Iterable[Block], choice: Choice) -> Draft:
    plan = _choose_plan(block, files, choice)
    problems = [
        BadRow(files[file], int(line), f"it has {other.numbers.shape[1]} cells, but most have {len(plan)}; left out")
        for other in others
        for file, line in zip(other.file, other.line, strict=True)
    ]
    numeric = [at for at, role in enumerate(plan) if role in "BS"]
    good = usable(block.numbers[:, numeric])
    for row in np.flatnonzero(~good):
        at = next(at for at in numeric if not usable(block.numbers[row, at, None, None])[0])
        cause = f"{cells.why_no_number(block.cell(row, at))}; left out"
        problems.append(BadRow(files[block.file[row]], int(block.line[row]), cause))
    numbers, file, line = block.numbers[good], block.file[good], block.line[good]

    def written(role: str) -> tuple[Indices, list[Any]]:
        at, codes = plan.index(role), {}  # type: ignore[var-annotated]
        values = block.numbers[:, at].astype(object)
        if at in block.text:
            values = np.where(np.equal(block.text[at], None), values, block.text[at])  # type: ignore[call-overload]
        rows = encode(values[good], codes)
        return rows, [cells.to_text_cell(code) if isinstance(code, str) else code for code in codes]

    image, images = file, [own_image(name) for name in files]
    if "I" in plan:
        image, names = written("I")
        images = [ImageInfo(name, int(name) if re.fullmatch(r"0|[1-9]\d{0,17}", name) else None) for name in names]
    # The VOC kit's results have a file for each class.
    label, labels = written("L") if "L" in plan else (file, [(_VOC_RESULTS.findall(name) or [""])[0] for name in files])
    classes: dict[Category, int] = {}
    label = encode(map(cells.to_category, labels), classes)[label]
    start = plan.index("B")
    box = numbers[:, start : start + 4]
    yolo = plan in ("LBBBB", "LBBBBS") and looks_normalised(box)
    score = numbers[:, plan.index("S")].copy() if "S" in plan else None
    columns = ", ".join(_ROLES[role] for role in dict.fromkeys(plan))
    return Draft(
        f"{'YOLO' if yolo else 'Text'} ({columns})",
        files,
        Detections(box, image, label, tuple(images), tuple(classes), score, omits_empty=yolo),
        None,
        lambda row, cause: BadRow(files[file[row]], int(line[row]), cause),
        problems,
        angles=numbers[:, start + 4] if plan.count("B") == 5 else None,
    )

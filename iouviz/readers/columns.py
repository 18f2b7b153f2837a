"""Columns with no header: working out which are the image, the class, the score and the box."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from iouviz.detections import BadRow, Category, Detections, Flags, ImageInfo, Indices
from iouviz.errors import InputError
from iouviz.formats import FORMATS, Floats, Format
from iouviz.readers import cells
from iouviz.readers.drafts import Draft, encode, own_image
from iouviz.readers.layouts import Choice, Undecided, looks_normalised, misfit, share, usable
from iouviz.readers.pairing import without_extension

# What a row's columns may be, the commonest first: Image, Label, Score, Box, and a tracker's id.
_PLANS = "B LB BL BS IB LBS LSB BSL BLS SB LBT LBST IBL ILB ISB IBS ILSB ILBS IBSL IBLS"
_ROLES = {"I": "image", "L": "class", "S": "score", "B": "box", "T": "track"}
_VOC_RESULTS = re.compile(r"comp\d_(?:\w+_)?det_[a-z]+_(.+)\.txt$")


class Block(NamedTuple):
    """Rows with the same number of cells."""

    numbers: Floats  # NaN where a cell is no number
    text: dict[int, NDArray[np.object_]]  # the first column, and any that has such a cell
    file: Indices
    line: Indices

    def cell(self, row: int, column: int) -> Any:
        written = self.text[column][row] if column in self.text else None
        return self.numbers[row, column] if written is None else written


def names_images(first_cells: Sequence[str], file: str) -> bool:
    named = sum(without_extension(cell.strip()) != cell.strip() for cell in first_cells)
    return named > len(first_cells) / 2 or bool(_VOC_RESULTS.search(file))


def fits(plan: str, block: Block, files: list[str]) -> bool:
    """Whether most rows have the right sort of cell in each column."""
    # Only Ultralytics adds a tracker's id, and its boxes are 0–1.
    if "T" in plan and not looks_normalised(_box(plan, block)):
        return False
    # An image without an extension shows only by there being a class besides.
    classed = "L" in plan and ("S" in plan or share(np.isnan(block.numbers[:, plan.index("L")])) > 0.5)
    for at, role in enumerate(plan):
        column = block.numbers[:, at]
        word, whole = np.isnan(column), column == np.floor(column)
        pictures = at == 0 and names_images(block.text[0][:20].tolist(), files[0])
        suits: dict[str, Flags] = {
            "I": np.array([pictures or classed]) & (word | whole),
            "L": np.array([not pictures]) & (word | whole),
            "S": (column >= 0) & (column <= 1),
            "B": ~word,
            "T": whole,
        }
        if share(suits[role]) < 0.5:
            return False
    return True


def _choose_plan(block: Block, files: list[str], choice: Choice) -> str:
    width, count = block.numbers.shape[1], len(choice.format.fields) if choice.format else 4
    spelled = (plan.replace("B", "B" * count) for plan in _PLANS.split())
    plans = [plan for plan in spelled if len(plan) == width and fits(plan, block, files)]
    if choice.score_first is not None:
        plans = [plan for plan in plans if "S" not in plan or (plan.index("S") < plan.index("B")) == choice.score_first]
    if not plans:
        raise InputError(
            f"{files[block.file[0]]}, line {block.line[0]}: can't tell which of its {width} columns are the box. "
            "Add a header, such as image,label,x1,y1,x2,y2,score."
        )

    doubts = {plan: _doubt(plan, block, choice.format) for plan in plans}
    best = [plan for plan in plans if doubts[plan] <= min(doubts.values()) + 0.02]
    if not choice.format and {"LBBBBS", "LSBBBB"} <= set(best) and looks_normalised(_box("LBBBBS", block)):
        yolo = FORMATS["yolo"]
        last, first = (misfit(_box(plan, block), yolo) for plan in ("LBBBBS", "LSBBBB"))
        if abs(last - first) <= 0.02:
            raise Undecided(files, [Choice(yolo, False), Choice(yolo, True)])
        return "LBBBBS" if last < first else "LSBBBB"
    return best[0]


def _box(plan: str, block: Block) -> Floats:
    numbers = block.numbers[:, plan.index("B") :][:, :4]
    return numbers[usable(numbers)]


def _doubt(plan: str, block: Block, format: Format | None) -> float:
    """Evidence against a plan: scores that are all whole, or a box with a score's or a class's column in it."""
    numbers = _box(plan, block)
    doubt = 0.25 * ("S" in plan and bool(np.isin(block.numbers[:, plan.index("S")], (0, 1)).all()))
    fractional = np.asarray((numbers % 1).any(axis=0))
    if looks_normalised(numbers):
        formats = [format] if format else [FORMATS["yolo"], FORMATS["xyxyn"]]
        return doubt + min(misfit(numbers, format) for format in formats) + share(~fractional) / 2
    if "L" in plan and plan.endswith("B") and share(block.numbers[:, plan.index("L")] >= 100) > 0.3:
        doubt += 0.1 * bool((numbers[:, 3] < 100).all())  # more like a left edge first and a class last
    tiny = np.asarray((abs(numbers) <= 1).all(axis=0))
    return doubt + float(tiny[2:].any()) + float((tiny & fractional).any()) / 2


def _distinct(block: Block, column: int, rows: Flags) -> tuple[Indices, list[str]]:
    """A column's different values as text, and which of them each row has."""
    values = block.numbers[:, column].astype(object)
    if column in block.text:
        values = np.where(
            block.text[column].astype(bool) | np.isnan(block.numbers[:, column]), block.text[column], values
        )
    codes: dict[Any, int] = {}
    return encode(values[rows], codes), [cells.to_text_cell(str(code)) for code in codes]


def read_columns(files: list[str], block: Block, others: Iterable[Block], choice: Choice) -> Draft:
    plan = _choose_plan(block, files, choice)
    problems = [
        BadRow(files[file], int(line), f"it has {other.numbers.shape[1]} cells, but most have {len(plan)}; left out")
        for other in others
        for file, line in zip(other.file, other.line, strict=True)
    ]
    numeric = [at for at, role in enumerate(plan) if role in "BS"]
    good = usable(block.numbers[:, numeric])
    for row in np.flatnonzero(~good).tolist():
        at = next(at for at in numeric if not usable(block.numbers[row, at, None, None])[0])
        cause = f"{cells.why_no_number(block.cell(row, at))}; left out"
        problems.append(BadRow(files[block.file[row]], int(block.line[row]), cause))
    numbers, file, line = block.numbers[good], block.file[good], block.line[good]

    image, images = file, [own_image(name) for name in files]
    if "I" in plan:
        image, names = _distinct(block, plan.index("I"), good)
        images = [ImageInfo(name, int(name) if re.fullmatch(r"0|[1-9]\d{0,17}", name) else None) for name in names]
    # The VOC kit's results have a file for each class.
    label, labels = (
        _distinct(block, plan.index("L"), good)
        if "L" in plan
        else (file, [(_VOC_RESULTS.findall(name) or [""])[0] for name in files])
    )
    classes: dict[Category, int] = {}
    label = encode(map(cells.to_category, labels), classes)[label]
    start = plan.index("B")
    box = numbers[:, start : start + 4]
    yolo = plan.startswith("LB") and looks_normalised(box)
    score = numbers[:, plan.index("S")].copy() if "S" in plan else None
    columns = ", ".join(_ROLES[role] for role in dict.fromkeys(plan))
    return Draft(
        f"{'YOLO' if yolo else 'Text'} ({columns})",
        files,
        Detections(box, image, label, tuple(images), tuple(classes), score, omits_empty=yolo),
        FORMATS["xyxy"] if _VOC_RESULTS.search(files[0]) else None,
        lambda row, cause: BadRow(files[file[row]], int(line[row]), cause),
        problems,
        angles=numbers[:, start + 4] if plan.count("B") == 5 else None,
    )

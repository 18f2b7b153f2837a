"""Numbers, flags, classes and column names, as people and spreadsheets write them."""

import math
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from iouviz.detections import Category
from iouviz.formats import LARGEST_COORDINATE, Floats, Size
from iouviz.readers.pairing import without_extension

NUMBER = re.compile(r"\s*[-+−]?(\d+([.,]\d+)*\.?|[.,]\d+)([eE][-+]?\d+)?\s*")
# Text that a spreadsheet would run, or that would be taken for such text made safe.
FORMULA = re.compile(r"'*[=+\-@\t\r]")
_GROUPED = re.compile(r"\s*-?[1-9]\d{0,2}[.,]\d{3}\s*")
_SPECIAL = ("nan", "inf")
_FLAGS = {"true": True, "yes": True, "y": True, "false": False, "no": False, "n": False}
_BLANKS = {"", "nan", "none", "null", "na", "n/a", "#n/a", "-"}

# Each row: the layout, then the names of its four numbers in that layout's order.
_BOX_FIELDS = [
    line.split()
    for line in (
        "xyxy xmin ymin xmax ymax",
        "xyxy x0 y0 x1 y1",
        "xyxy x1 y1 x2 y2",
        "xyxy minx miny maxx maxy",
        "xyxy left top right bottom",
        "xyxy xtl ytl xbr ybr",
        *(
            f"{corner} {size}"
            for corner in (
                *(f"cxcywh {xy}" for xy in ("cx cy", "xc yc", "xcenter ycenter", "centerx centery")),
                *(f"xywh {xy}" for xy in ("left top", "xmin ymin", "x1 y1", "x y")),
            )
            for size in ("w h", "bw bh", "width height")
        ),
    )
]
_OTHER_FIELDS = {
    "image": "filename imagename imagefilename imagefile imagepath filepath image img imgname imgpath file path "
    "imageid imgid frame frameid",
    "label": "classname categoryname labelname label class category cls classid categoryid labelid type object",
    "label id": "classid categoryid labelid class cls",
    "name": "name",
    "score": "score confidence conf confidencescore probability prob",
    "width": "imagewidth imgwidth imgw imagew width",
    "height": "imageheight imgheight imgh imageh height",
    "crowd": "iscrowd crowd isgroupof ignoreflag",
    "difficult": "difficult",
    "area": "area",
    "angle": "angle rotation",
    "box": "bbox box boundingbox bndbox coordinates rect xyxy xyxyn xywh cxcywh bbox2d box2d",
}
# As in pred_score and detection_classes.
_QUALIFIED = re.compile(
    r"(pred(?:icted|iction)?|det(?:ected|ection)?|gt|true|b?box|obj(?:ect)?)(\w+?)(?:(?<=s)es|(?<!s)s)?"
)


def plain(name: object) -> str:
    """A column's name without its case, spacing or unit: "X Min (px)" is "xmin"."""
    return re.sub(r"\([^()]*\)|\[[^\[\]]*\]|[\W_]", "", unicodedata.normalize("NFKC", str(name)).lower()).replace(
        "centre", "center"
    )


@lru_cache(maxsize=256)
def find_fields(names: tuple[str, ...]) -> tuple[str | None, tuple[int, ...], dict[str, int]]:
    """The layout that these column names spell out, the positions of its four numbers, and those of other roles."""
    free: dict[str, int] = {}
    for position, name in enumerate(names):
        free.setdefault(plain(name), position)
    layout, numbers = None, ()
    for prefix in ("bbox", "box", "bb", ""):
        for name, *fields in _BOX_FIELDS:
            if not layout and all(prefix + field in free for field in fields):
                layout, numbers = name, tuple(free.pop(prefix + field) for field in fields)  # type: ignore[assignment]
    roles = {}
    for role, spellings in _OTHER_FIELDS.items():
        if spelling := next((spelling for spelling in spellings.split() if spelling in free), None):
            roles[role] = free.pop(spelling)
    return layout, numbers, _with_qualified(roles, free)


def _with_qualified(roles: dict[str, int], free: dict[str, int]) -> dict[str, int]:
    """Fill the class and the score from names such as pred_score, unless two qualifiers leave it open."""
    found = [(match, at) for name, at in free.items() if (match := _QUALIFIED.fullmatch(name))]
    for role in ("score", "label", "label id"):
        spellings = [word for word in _OTHER_FIELDS[role].split() if word not in ("type", "object")]
        fitting = {
            (match[1], match[2]): at for match, at in found if match[2] in spellings and at not in roles.values()
        }
        # Beside a score, the true class is not the box's own.
        fitting = {key: at for key, at in fitting.items() if "score" not in roles or key[0] not in ("gt", "true")}
        if role not in roles and len({qualifier for qualifier, _ in fitting}) == 1:
            roles[role] = fitting[min(fitting, key=lambda key: spellings.index(key[1]))]
    return roles


def place_name(roles: dict[str, int], row: Sequence[Any]) -> dict[str, int]:
    """Give a column called "name" its role, the image's name or the class's, going by a row's values."""
    if "name" not in roles:
        return roles
    roles = dict(roles)
    at, label = roles.pop("name"), roles.get("label")
    name = str(row[at]).strip() if at < len(row) else ""
    if without_extension(name) != name:
        roles.setdefault("image", at)
    elif label is None:
        roles["label"] = at
    elif label < len(row) and to_category(row[label]).id is not None:
        roles |= {"label": at, "label id": label}
    return roles


def to_number(cell: Any) -> float:
    """NaN for anything that is no number.

    >>> to_number("0,5"), to_number("1.234,5"), to_number("85%")
    (0.5, 1234.5, 0.85)
    """
    try:
        return float(cell)
    except (TypeError, ValueError, OverflowError):
        return _spelled(cell) if isinstance(cell, str) and len(cell) < 40 else math.nan


def _spelled(cell: str) -> float:
    text = re.sub(r"(?<=\d)[ '’](?=\d{3}\b)|px$", "", unicodedata.normalize("NFKC", cell).strip().replace("−", "-"))
    hundredths, text = text.endswith("%"), text.removesuffix("%")
    if not NUMBER.fullmatch(text):
        return math.nan
    grouping = "." if text.rfind(",") > text.rfind(".") else ","
    try:
        return float(text.replace(grouping, "").replace(",", ".")) / (100 if hundredths else 1)
    except ValueError:
        return math.nan


def to_numbers(columns: Sequence[Sequence[str]]) -> Floats:
    """Columns of text as an array with a row for each, NaN where a cell is no number."""
    numbers = np.empty((len(columns), len(columns[0])))
    spelled = {}
    for position, cells in enumerate(columns):
        try:
            numbers[position] = np.fromiter(map(float, cells), float, len(cells))
        except ValueError:
            spelled[position] = {cell: to_number(cell) for cell in set(cells)}
    for position, known in spelled.items():
        numbers[position] = [known[cell] for cell in columns[position]]
    # Fractions that all lie below 10, beside far larger numbers, may be thousands written as 1.300.
    fractions = numbers[(numbers > 1) & (numbers != np.floor(numbers))]
    pointed = len(fractions) and fractions.max() < 10 and (numbers >= 100).any()
    commas = any("," in cell and not math.isnan(value) for known in spelled.values() for cell, value in known.items())
    if (pointed or commas) and (thousands := _thousands({cell for cells in columns for cell in cells})):
        for position, cells in enumerate(columns):
            numbers[position] = [thousands.get(*pair) for pair in zip(cells, numbers[position], strict=True)]
    return numbers


def _thousands(cells: set[str]) -> dict[str, float]:
    """The cells like 1,300 or 1.300 that are not decimals, going by the others. NaN where nothing settles it."""
    grouped = {cell for cell in cells if _GROUPED.fullmatch(cell)}
    others = [cell for cell in cells - grouped if NUMBER.fullmatch(cell)] if grouped else []
    decimal_marks = {max(".,", key=cell.rfind) for cell in others if "." in cell or "," in cell}
    found: dict[str, float] = {}
    for mark in {".", ","} - decimal_marks:
        marked = {cell: float(cell.replace(mark, "")) for cell in grouped if mark in cell}
        # Whoever writes 20 rather than 20.000 writes 1.3 rather than 1.300, and no image is 100,000 pixels wide.
        odd = mark == "," or any(number % 10 == 0 for number in marked.values())
        if decimal_marks:
            found |= marked
        elif others and odd and all(abs(number) < 100_000 for number in marked.values()):
            found |= dict.fromkeys(marked, math.nan)
    return found


def why_no_number(cell: object) -> str:
    if isinstance(cell, str) and _GROUPED.fullmatch(cell):
        return f"{cell.strip()} may be a decimal or a thousand; save numbers without thousands separators"
    shown = "" if cell is None else str(cell).strip()
    return f"{shown[:40]!r} is not a usable number" if shown else "a number is missing"


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and cell.strip().lower() in _BLANKS)


def join_words(row: list[str]) -> list[str]:
    """A class such as "traffic light" is one cell, though a file name beside it is not part of it."""
    joined: list[str] = []
    for wordy, run in groupby(
        row, lambda cell: cell[:1].isalpha() and not re.search(r"[\d./]", cell) and cell.lower() not in _SPECIAL
    ):
        words = list(run)
        joined += [" ".join(words)] if wordy else words
    return joined


def to_flag(cell: Any) -> bool:
    return _FLAGS.get(cell.strip().lower(), to_number(cell) > 0) if isinstance(cell, str) else to_number(cell) > 0


def to_size(width: Any, height: Any) -> Size | None:
    size = to_number(width), to_number(height)
    return size if all(0 < side <= LARGEST_COORDINATE for side in size) else None


def to_text_cell(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running text as a formula."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell.strip()


def to_name(text: object) -> str:
    """With accents composed, which macOS stores apart."""
    return unicodedata.normalize("NFC", str(text)).strip()


def to_category(label: Any, id: Any = None) -> Category:
    """A class from its name, its number or both. With neither, its name is empty."""
    name = "" if label is None else to_name(label)
    if re.fullmatch(r"-?\d{1,18}([.,]0+)?", name):
        number = int(re.split("[.,]", name)[0])
        return Category(str(number), number)
    number = to_category(id).id if id is not None else None  # type: ignore[assignment]
    return Category(name or ("" if number is None else str(number)), number)


def to_value(cell: Any) -> Any:
    """An attribute as a number, a flag, text or None, so that like values fall in one slice."""
    if not isinstance(cell, str):
        return cell if isinstance(cell, bool | int | float) else None
    text = to_text_cell(cell)
    if NUMBER.fullmatch(text) and math.isfinite(number := to_number(text)):
        return int(number) if number.is_integer() else number
    return {"true": True, "false": False, "": None}.get(text.lower(), text)


def objects(values: Sequence[Any]) -> NDArray[np.object_]:
    """One element for each value, even where the values are lists."""
    return np.fromiter(values, object, len(values))

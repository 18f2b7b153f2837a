"""Boxes and sizes as people type and paste them."""

import re
from typing import NamedTuple

from iouviz.errors import InputError, quote
from iouviz.formats import FORMATS, Format, Size, check_size

LONGEST_PASTE = 2_000

_NUMBER = re.compile(r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan|inf(?:inity)?)", re.IGNORECASE)
# What Python prints round the numbers: device='cuda:0', grad_fn=<…>, tensor(, np.float32(, "bbox":
_WRAPPING = re.compile(
    r"""\b(?:device|dtype|grad_fn|requires_grad|shape)\s*=\s*(?:'[^']*'|<[^>]*>|\([^)]*\)|[\w.]+)"""
    r"""|\b[A-Za-z_][\w.]*(?=\()|^\s*<[\w.]+:|>\s*$"""
    r"""|["']?\b[A-Za-z_]\w*["']?\s*[=:]"""
)
_NAMED = re.compile(r"""\b([A-Za-z]\w*)["']?\s*[=:]\s*(?=[-+.\d])""")
_FIELD_NAMES = {
    "xyxy": ("x1 y1 x2 y2", "xmin ymin xmax ymax", "left top right bottom"),
    "xywh": ("left top width height",),
    "cxcywh": ("cx cy w h", "cx cy width height"),
}


class Pasted(NamedTuple):
    numbers: tuple[float, ...]
    format: Format


def parse_numbers(text: str) -> tuple[float, ...]:
    """The numbers in a printed list, tuple, array or tensor, or in a spreadsheet row.

    >>> parse_numbers("tensor([[10., 20., 30., 40.]], device='cuda:0')")
    (10.0, 20.0, 30.0, 40.0)
    >>> parse_numbers("1,5; 2; 3,25; 4")
    (1.5, 2.0, 3.25, 4.0)
    """
    if len(text) > LONGEST_PASTE:
        raise InputError(f"That is {len(text):,} characters; one box takes at most {LONGEST_PASTE:,}.")
    bare = re.sub(r"""[\[\](){}"'\ufeff]""", " ", _WRAPPING.sub(" ", text.replace("−", "-")))
    cells = re.split(r"[;\s]+", bare.strip())
    # Commas are decimal only where something else already separates a whole box's numbers.
    if len(cells) >= 4 and all(re.fullmatch(r"[^,]+(,\d+)?", cell) for cell in cells):
        bare = bare.replace(",", ".")
    words = re.findall(r"[^,;\s]+", bare)
    for word in words:
        if not _NUMBER.fullmatch(word):
            raise InputError(f"{quote(word)} is not a number. Write a box like 10, 20, 30, 40.")
    return tuple(map(float, words))


def parse_box(text: str, format: Format) -> Pasted:
    """One pasted box. It is in `format` unless it shows its own, as a YOLO label line or named corners do."""
    numbers = parse_numbers(text)
    names = [name.lower().replace("_", "") for name in _NAMED.findall(text)]
    if len(names) == len(numbers):
        named = dict(zip(names, numbers, strict=True))
        for name, spellings in _FIELD_NAMES.items():
            for fields in map(str.split, spellings):
                if named.keys() >= set(fields) and "angle" not in named:
                    return Pasted(tuple(named[field] for field in fields), FORMATS[name])
    labelled = len(numbers) in (5, 6) and len(numbers) != len(format.fields) and numbers[0].is_integer()
    if labelled and all(0 <= number <= 1 for number in numbers[1:]):
        return Pasted(numbers[1:5], FORMATS["yolo"])
    return Pasted(numbers, format)


def parse_size(text: str) -> Size:
    """An image size written as 640x480."""
    match = re.fullmatch(r"\s*(\d{1,9})\s*[x×*, ]\s*(\d{1,9})\s*", text, re.IGNORECASE)
    if not match:
        raise InputError(f"The image size is {quote(text)}; write it as width x height, such as 640x480.")
    return check_size((int(match[1]), int(match[2])))

"""CSV and other tables whose header names the columns."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from iouviz.detections import BadRow, Category, Detections, ImageInfo
from iouviz.formats import FORMATS
from iouviz.readers import cells, limits
from iouviz.readers.drafts import MOST_ATTRIBUTES, Draft, encode, own_image
from iouviz.readers.layouts import usable

SEPARATORS = (";", "\t", "|", " ", ",")
BATCH = 2_000  # rows held as text at once
_TOTALS = {
    spelling for word in ("Total", "Totals", "Sum", "Grand Total") for spelling in (word, word.upper(), word.lower())
}
_HEADER_WITHIN = 30  # lines


class Header(NamedTuple):
    line: int
    separator: str
    names: list[str]


def split_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row with the number of its line. A space stands for any run of white space."""
    lines = io.StringIO(text, newline=None)
    if '"' not in text:
        return enumerate(
            (line.split() if separator == " " else line.rstrip("\n").split(separator) for line in lines), 1
        )
    return _quoted_rows(lines, separator)


def _quoted_rows(lines: io.StringIO, separator: str) -> Iterator[tuple[int, list[str]]]:
    line, place = 1, 0
    while True:
        reader, first = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), line
        try:
            for row in reader:
                yield line, row
                line, place = first + reader.line_num, lines.tell()
            return
        except csv.Error:
            # A stray quotation mark must not swallow the rows after it.
            lines.seek(place)
            yield line, [cell.strip().strip('"') for cell in lines.readline().split(separator)]
            line, place = line + 1, lines.tell()


def first_lines(text: str) -> list[str]:
    return text[:20_000].splitlines()[:_HEADER_WITHIN]


def find_header(text: str) -> Header | None:
    """The line that names a box's columns, below any title."""
    for number, line in enumerate(first_lines(text), 1):
        if not re.search(r"[xX]|[lL](eft|EFT)", line):
            continue
        for separator in (",", *SEPARATORS):
            names = next(split_rows(line.lstrip("# "), separator), (0, []))[1]
            layout, _, roles = cells.find_fields(tuple(names))
            if layout or ("box" in roles and len(roles) > 1 and separator != " "):
                return Header(number, separator, [name.strip() for name in names])
    return None


def read_table(file: str, text: str, header: Header) -> Draft:
    rows = (row for row in split_rows(text, header.separator) if row[0] > header.line)
    if header.separator == " ":
        rows = ((line, cells.join_words(row) if len(row) > len(header.names) else row) for line, row in rows)
    batch = list(islice(rows, BATCH))
    first = next((row for _, row in batch if len(row) >= len(header.names) - 1 and any(row)), [])
    if header.separator == " " and len(first) == len(header.names) + 1:
        header = header._replace(names=["", *header.names])  # pandas prints no name over its index
    table, count = _Table(file, header, first), 0
    while batch:
        count += table.add(batch)
        if "image" not in table.roles:
            limits.check_image(file, count)
        batch = list(islice(rows, BATCH))
    return table.finish()


class _Table:
    """Turns batches of rows into arrays: numbers as numbers, and every other column as codes."""

    def __init__(self, file: str, header: Header, first: list[str]) -> None:
        self.file, self.header = file, header
        self.layout, self.box, roles = cells.find_fields(tuple(header.names))
        self.roles = cells.place_name(roles, first)
        self.measures = {role: self.roles[role] for role in ("score", "area", "angle") if role in self.roles}
        taken = {*self.box, *self.measures.values(), self.roles.get("box")}
        others = [at for at, name in enumerate(header.names) if at not in taken and name]
        kept = {*others[:MOST_ATTRIBUTES], *self.roles.values()} - taken
        self.codes: dict[int, dict[str, int]] = {at: {} for at in sorted(kept)}
        self.parts: dict[int | str, list[NDArray[Any]]] = defaultdict(list)
        self.problems: list[BadRow] = []

    def add(self, batch: list[tuple[int, list[str]]]) -> int:
        """Take these rows in, and count their boxes."""
        width = len(self.header.names)
        if self.roles.get("label") != 0:  # on receipts, "total" is a class
            batch = [(line, row) for line, row in batch if row and row[0] not in _TOTALS]
        batch = [(line, row) for line, row in batch if len(row) == width or self._mend(line, row)]
        if not batch:
            return 0
        lines, rows = zip(*batch, strict=True)
        columns = list(zip(*rows, strict=True))
        box = [columns[at] for at in self.box] or _unpack(columns[self.roles["box"]])
        written = [*box, *(columns[at] for at in self.measures.values())]
        numbers = cells.to_numbers(written).T
        good, listed = usable(numbers[:, :4]), np.ones(len(rows), bool)
        for row in np.flatnonzero(~usable(numbers)).tolist():
            wrong = [
                column[row]
                for at, column in enumerate(written)
                if not usable(numbers[row, at, None, None])[0] and (at < 4 or not cells.is_blank(column[row]))
            ]
            if all(cells.is_blank(column[row]) for column in box):
                # An image with no objects, unless the row is blank altogether.
                listed[row] = "image" in self.roles and bool(rows[row][self.roles["image"]].strip())
            elif wrong:
                good[row] = listed[row] = False
                if [cell.strip() for cell in rows[row]] != self.header.names:  # files joined end to end
                    self.problems.append(BadRow(self.file, lines[row], f"{cells.why_no_number(wrong[0])}; left out"))
        for key, values in {"numbers": numbers, "lines": np.array(lines), "good": good}.items():
            self.parts[key].append(values[listed])
        for at, codes in self.codes.items():
            self.parts[at].append(encode(columns[at], codes)[listed])
        return int(good.sum())

    def _mend(self, line: int, row: list[str]) -> bool:
        """Fit a row to the header where only empty cells differ, or report it."""
        width, filled = len(self.header.names), max((at + 1 for at, cell in enumerate(row) if cell.strip()), default=0)
        needed = max((*self.box, self.roles.get("box", 0), self.roles.get("label", 0), self.roles.get("score", 0))) + 1
        if needed <= len(row) and filled <= width:
            row[:] = (row + [""] * width)[:width]
            return True
        if filled and not row[0].lstrip().startswith("#"):
            self.problems.append(
                BadRow(self.file, line, f"it has {len(row)} cells, but the header has {width}; left out")
            )
        return False

    def finish(self) -> Draft:
        def whole(key: int | str) -> NDArray[Any]:
            return np.concatenate(self.parts[key] or [np.empty(0, np.intp)])

        good = whole("good").astype(bool)
        numbers, lines = whole("numbers").reshape(-1, 4 + len(self.measures))[good].astype(float), whole("lines")[good]
        text = {at: (whole(at), [cells.to_text_cell(cell) for cell in codes]) for at, codes in self.codes.items()}
        named = {role: text.pop(at) for role, at in self.roles.items() if at in text}
        measures = {
            role: numbers[:, 4 + n] for n, role in enumerate(self.measures) if not np.isnan(numbers[:, 4 + n]).all()
        }
        image, images = self._images(named, len(good))
        label, classes = _classes(named, good)
        flags = {
            role: np.array([cells.to_flag(cell) for cell in named[role][1]], bool)[named[role][0][good]]
            for role in ("crowd", "difficult")
            if role in named
        }
        boxes = Detections(
            numbers[:, :4],
            image[good],
            label,
            images,
            classes,
            score=measures.get("score"),
            area=measures.get("area"),
            crowd=flags.get("crowd"),
            difficult=flags.get("difficult"),
            attributes={
                self.header.names[at]: cells.objects([cells.to_value(cell) for cell in values])[codes[good]]
                for at, (codes, values) in text.items()
                if any(values)
            },
        )
        return Draft(
            "Table with a header",
            [self.file],
            boxes,
            FORMATS[self.layout] if self.layout else None,
            lambda row, cause: BadRow(self.file, int(lines[row]), cause),
            self.problems,
            may_be_normalised=True,
            angles=np.nan_to_num(measures["angle"]) if "angle" in measures else None,
        )

    def _images(self, named: dict[str, Any], count: int) -> tuple[NDArray[np.intp], tuple[ImageInfo, ...]]:
        own = own_image(self.file)
        rows, names = named.get("image", (np.zeros(count, np.intp), [""]))
        distinct: dict[str, int] = {}
        rows = encode(names, distinct)[rows]
        used, first, rows = np.unique(rows, return_index=True, return_inverse=True)
        by_id = "image" in named and cells.plain(self.header.names[self.roles["image"]]).endswith("id")
        images, names = [], list(distinct)
        for code, row in zip(used, first, strict=True):
            name = names[code]
            size = [named[side][1][named[side][0][row]] if side in named else None for side in ("width", "height")]
            image = ImageInfo(name, cells.to_category(name).id if by_id else None) if name else own
            images.append(image._replace(size=cells.to_size(*size)))
        return rows, tuple(images) or (() if "image" in named else (own,))


def _unpack(column: Sequence[str]) -> list[Sequence[str]]:
    """Four columns from one that holds a whole box, such as "[10, 20, 30, 40]"."""
    rows = [re.findall(r"[^\s,;\[\]()]+", cell) for cell in column]
    fitted = (row if len(row) == 4 else [cell if row else ""] * 4 for row, cell in zip(rows, column, strict=True))
    return list(zip(*fitted, strict=True))


def _classes(named: dict[str, Any], good: NDArray[np.bool_]) -> tuple[NDArray[np.intp], tuple[Category, ...]]:
    blank = (np.zeros(len(good), np.intp), [None])
    (labels, names), (ids, numbers) = named.get("label", blank), named.get("label id", blank)
    _, first, rows = np.unique(labels[good], return_index=True, return_inverse=True)
    pairs = zip(labels[good][first], ids[good][first], strict=True)
    classes: dict[Category, int] = {}
    return encode((cells.to_category(names[a], numbers[b]) for a, b in pairs), classes)[rows], tuple(classes)

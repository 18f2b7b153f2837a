"""A worksheet as a PDF: pages of exercises with room to work, then the answer key on pages of its own."""

import io
from collections.abc import Collection, Iterator, Sequence

from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from iouviz.classroom.exercises import GRID, Exercise, Topic, exercises
from iouviz.figures import draw_marks
from iouviz.marks import Drawing, Mark

# Millimetres from the top left. The page is as narrow as A4 and as short as Letter, so it fits both unscaled.
_WIDTH, _HEIGHT = 210, 279
_MARGIN = 15
_FIRST_ROW, _ROW = 29, 59
_PER_PAGE = 4
_CELL = 4.9
_TEXT_LEFT = 85
_LINE, _RULING = 4.4, 7


def worksheet(seed: int, topics: Collection[str], each: int = 2) -> bytes:
    """The PDF, with `each` exercises on each of `topics` (keys of `TOPICS`). The same choices give the same sheet."""
    buffer = io.BytesIO()
    with PdfPages(buffer, metadata={"Title": f"Box overlap, worksheet {seed}", "CreationDate": None}) as pdf:
        for page in pages(seed, exercises(seed, topics, each)):
            pdf.savefig(page)
    return buffer.getvalue()


def pages(seed: int, sheet: Sequence[tuple[Topic, Exercise]]) -> Iterator[Figure]:
    starts = range(0, len(sheet), _PER_PAGE)
    for key in (False, True):
        for number, start in enumerate(starts, 1):
            page = _Page()
            page.heading(seed, f"page {number} of {len(starts)}", key=key)
            for row, (topic, exercise) in enumerate(sheet[start : start + _PER_PAGE]):
                page.exercise(_FIRST_ROW + row * _ROW, f"{start + row + 1}. {topic.label}", exercise, key=key)
            yield page.figure


class _Page:
    def __init__(self) -> None:
        self.figure = Figure(figsize=(_WIDTH / 25.4, _HEIGHT / 25.4))
        self.paper = self._axes(0, 0, _WIDTH, _HEIGHT, unit=1)

    def _axes(self, left: float, top: float, across: float, down: float, *, unit: float) -> Axes:
        """Bare axes with y downwards, whose units are `unit` millimetres long."""
        width, height = across * unit, down * unit
        axes = self.figure.add_axes((left / _WIDTH, 1 - (top + height) / _HEIGHT, width / _WIDTH, height / _HEIGHT))
        axes.set(xlim=(0, across), ylim=(down, 0))
        axes.set_axis_off()
        return axes

    def _write(
        self, x: float, y: float, text: str, size: float = 9, *, bold: bool = False, align: str = "left"
    ) -> None:
        self.paper.text(x, y, text, size=size, weight="bold" if bold else "normal", ha=align)

    def _rule(self, lines: Sequence[Sequence[tuple[float, float]]]) -> None:
        self.paper.add_collection(LineCollection(lines, colors="0.7", linewidths=0.4), autolim=False)

    def heading(self, seed: int, place: str, *, key: bool) -> None:
        right = _WIDTH - _MARGIN
        self._write(_MARGIN, 18, "Box overlap: answer key" if key else "Box overlap", 15, bold=True)
        self._write(right, _HEIGHT - 11, f"iouviz · worksheet {seed} · {'answer key, ' * key}{place}", 8, align="right")
        if not key:
            self._write(_MARGIN, 23.5, "Corners are (x1, y1, x2, y2), with x to the right and y down.", 8)
            self._write(123, 18, "Name")
            self._rule([[(134, 18.5), (right, 18.5)]])

    def exercise(self, top: float, title: str, exercise: Exercise, *, key: bool) -> None:
        self._grid(top + 4, exercise.solved if key else exercise.given, counts_pixels=exercise.counts_pixels)
        self._write(_TEXT_LEFT, top + 3, title, 10, bold=True)
        y = top + 3.5
        for line in exercise.question.splitlines():
            y += _LINE
            self._write(_TEXT_LEFT, y, line)
        if key:
            for line in (*exercise.working, exercise.answer):
                y += _LINE
                self._write(_TEXT_LEFT, y + 2.5, line, bold=line is exercise.answer)
        else:
            bottom = top + 4 + GRID[1] * _CELL
            levels = (bottom - count * _RULING for count in range(round((bottom - y) / _RULING)))
            self._rule([[(_TEXT_LEFT, level), (_WIDTH - _MARGIN, level)] for level in levels])

    def _grid(self, top: float, marks: Sequence[Mark], *, counts_pixels: bool) -> None:
        left, (across, down) = _MARGIN + 5, GRID
        xs, ys = ([start + step * _CELL for step in range(cells + 1)] for start, cells in ((left, across), (top, down)))
        self._rule([*([(x, top), (x, ys[-1])] for x in xs), *([(left, y), (xs[-1], y)] for y in ys)])
        # Under the +1 convention a number names a cell; otherwise it names a line.
        inset = _CELL / 2 * counts_pixels
        for number, x in enumerate(xs[: len(xs) - counts_pixels]):
            self._write(x + inset, top - 1.6, str(number), 7, align="center")
        for number, y in enumerate(ys[: len(ys) - counts_pixels]):
            self._write(left - 1.6, y + inset + 0.9, str(number), 7, align="right")
        axes = self._axes(left, top, across, down, unit=_CELL)
        draw_marks(axes, Drawing(marks))
        for patch in axes.patches:
            patch.set_clip_on(False)  # or a side along the grid's edge would lose half its width
            if patch.get_linestyle() == "-":  # thinner, so that in black and white a dashed side shows on top of it
                patch.set_linewidth(patch.get_linewidth() * 0.72)
        for tag in axes.texts:
            tag.set_fontsize(8)

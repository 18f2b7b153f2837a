"""A scene as a Matplotlib figure, drawn from the same marks and colours as the canvas."""

import io
from collections.abc import Sequence
from os import PathLike
from pathlib import Path as FilePath
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.figure import Figure
from matplotlib.offsetbox import AnchoredOffsetbox, HPacker, TextArea, VPacker
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from numpy.typing import ArrayLike

from iouviz.diagram import pair_marks
from iouviz.errors import InputError
from iouviz.formats import check_size, find_format
from iouviz.geometry import Box, Point, enclose
from iouviz.marks import Area, Dot, Drawing, Label, Line, Mark
from iouviz.markup import to_spans
from iouviz.measure import measure
from iouviz.palette import COLOURS, RAMP
from iouviz.photos import PREVIEW_SIDE, Photo
from iouviz.rotated import overlap_of
from iouviz.rounding import beside, fixed
from iouviz.scene import USUAL_THRESHOLDS, Scene
from iouviz.variants import VARIANTS, find_variant

_INCHES = (8.0, 6.0)
_AXES = (0.08, 0.07, 0.89, 0.75)  # left, bottom, width, height
_STROKES: dict[str, tuple[float, Any]] = {
    "solid": (2.2, "-"),
    "dashed": (2.2, (0, (3.5, 2))),
    "dotted": (1.6, (0, (1, 2))),
    "thin": (0.9, "-"),
}


def plot(
    a: ArrayLike,
    b: ArrayLike,
    variant: str = "iou",
    *,
    format: str = "xyxy",
    size: ArrayLike | None = None,
    inclusive: bool = False,
    image: str | PathLike[str] | None = None,
) -> Figure:
    """Two boxes with a variant's parts and formula. `image` is a photograph's path; the rest is as for `iou`."""
    if not isinstance(image, str | PathLike | None):
        raise InputError(f"`image` is a photograph's path; got a {type(image).__name__}. Save it to a file first.")
    photo = None if image is None else Photo(FilePath(image).name, FilePath(image).read_bytes())
    size = photo.size if photo and size is None else size
    # The figure states DIoU, so the boxes must be fit for it.
    measure(a, b, "diou", format=format, size=size, inclusive=inclusive)
    scene = Scene(format=find_format(format), variant=find_variant(variant), inclusive=inclusive)
    scene = scene if size is None else scene.with_size(check_size(size))
    first, second = (np.squeeze(np.asarray(box, dtype=float)).tolist() for box in (a, b))
    return scene_figure(scene.with_numbers("a", first).with_numbers("b", second), photo)


def scene_figure(scene: Scene, photo: Photo | None = None) -> Figure:
    figure = Figure(figsize=_INCHES, facecolor="white")
    axes = figure.add_axes(_AXES)
    view = _view(scene, photo)
    if photo:
        axes.imshow(photo.pixels(PREVIEW_SIDE), extent=(0, photo.size[0], photo.size[1], 0))
    if scene.value_map:
        _draw_value_map(axes, scene, view)
    pixel = view.width / (_AXES[2] * _INCHES[0] * 96)
    overlap = scene.overlap
    drawing = Drawing(pair_marks(scene.drawn("a"), scene.drawn("b"), overlap, pixel, scene.variant.parts), overlap)
    draw_marks(axes, drawing, on_photo=photo is not None)
    axes.set(xlim=(view.x1, view.x2), ylim=(view.y2, view.y1), aspect="equal")
    axes.tick_params(colors=COLOURS["penalty"].light, labelsize=9)
    axes.ticklabel_format(useOffset=False)
    axes.spines[:].set_color("#D5D8DE")
    _write_heading(figure, scene, drawing)
    return figure


def to_bytes(figure: Figure, kind: str) -> bytes:
    """A figure as a file's contents; `kind` is a suffix such as "png" or "svg"."""
    if kind.lower() not in figure.canvas.get_supported_filetypes():
        raise InputError(f"A figure can't be saved as {kind!r}. End the file's name in .png, .svg or .pdf.")
    buffer = io.BytesIO()
    figure.savefig(buffer, format=kind, dpi=200)
    return buffer.getvalue()


def draw_marks(axes: Axes, drawing: Drawing, *, on_photo: bool = False) -> None:
    for mark in drawing.marks:
        if mark.shown:
            _draw_mark(axes, mark, drawing, on_photo)


def _draw_mark(axes: Axes, mark: Mark, drawing: Drawing, on_photo: bool) -> None:
    colour = COLOURS[mark.role].dark if on_photo else COLOURS[mark.role].light
    match mark:
        case Area(fill=fill):
            face, hatch = (to_rgba(colour, 0.35), "///") if fill == "hatch" else (to_rgba(colour, 0.15), None)
            axes.add_patch(PathPatch(_path(mark.paths, True), fc=face, ec=colour, lw=0, hatch=hatch))
        case Line(stroke=stroke):
            width, dashes = _STROKES[stroke]
            casing = [withStroke(linewidth=width + 2, foreground="black")] if on_photo else []
            path = _path(mark.paths, mark.closed)
            axes.add_patch(PathPatch(path, fill=False, ec=colour, lw=width, ls=dashes, path_effects=casing))
        case Dot():
            axes.plot(*mark.at, "o", color=colour, markeredgecolor="black" if on_photo else "white", markersize=8)
        case Label(side=(right, down)):
            paper = "black" if on_photo else "white"
            axes.annotate(
                "".join(words for words, _ in to_spans(mark.text, drawing.value)),
                mark.at,
                (10 * right, -10 * down),
                textcoords="offset points",
                ha=("right", "center", "left")[right + 1],
                va=("bottom", "center", "top")[down + 1],
                color=paper if mark.grabs else colour,
                weight="bold",
                bbox={"boxstyle": "round,pad=0.25", "fc": colour if mark.grabs else paper, "lw": 0},
            )


def _path(paths: Sequence[Sequence[Point]], closed: bool) -> Path:
    rings = (np.array([*points, points[0]] if closed else points, dtype=float) for points in paths)
    return Path.make_compound_path(*(Path(ring, closed=closed) for ring in rings))


def _view(scene: Scene, photo: Photo | None) -> Box:
    """The part of the image to show, in the axes' proportions."""
    bounds = enclose(scene.bounds, Box(0, 0, *photo.size)) if photo else scene.bounds
    aspect = _AXES[2] * _INCHES[0] / (_AXES[3] * _INCHES[1])
    margin = 2.2 if scene.value_map and not photo else 1.06 if photo else 1.3
    height = margin * (max(bounds.height, bounds.width / aspect) or 10)
    return Box.around(*bounds.centre, height * aspect, height)


def _draw_value_map(axes: Axes, scene: Scene, view: Box) -> None:
    b = scene.drawn("b")
    xs, ys = np.meshgrid(np.linspace(view.x1, view.x2, 240), np.linspace(view.y1, view.y2, 150))
    moved = Box.around(xs, ys, b.width, b.height, b.angle)
    values = scene.variant.of(overlap_of(scene.drawn("a"), moved, rotated=scene.format.rotated))
    colours = LinearSegmentedColormap.from_list("value", RAMP)
    image = axes.imshow(values, colours, vmin=-1, vmax=1, alpha=0.8, extent=(view.x1, view.x2, view.y2, view.y1))
    key = axes.figure.colorbar(image, axes.inset_axes((0.72, 0.07, 0.25, 0.025)), orientation="horizontal")
    key.ax.set_title(f"{scene.variant.label} with B centred here", fontsize=9)


def _write_heading(figure: Figure, scene: Scene, drawing: Drawing) -> None:
    def value(name: str) -> str:
        found = float(drawing.value(name))
        return beside(found, *USUAL_THRESHOLDS, scene.threshold) if name == "iou" else fixed(found)

    def line(text: str, size: int) -> HPacker:
        spans = [
            TextArea(words, textprops={"color": COLOURS[role or "union"].light, "size": size})
            for words, role in to_spans(text, drawing.value)
        ]
        return HPacker(children=list(spans), pad=0, sep=0, align="baseline")

    variant = scene.variant
    headline = "     ".join(f"{VARIANTS[name].label} {value(name)}" for name in ("iou", "giou", "diou"))
    lines = [
        line(headline + "     (+1 widths)" * scene.counts_pixels, 16),
        line(f"{variant.label} = {variant.symbols}", 11),
        line(f"= {variant.numbers} = {value(variant.name)}", 11),
    ]
    heading = VPacker(children=list(lines), pad=0, sep=6, align="left")
    corner: dict[str, Any] = {"bbox_to_anchor": (_AXES[0], 0.98), "bbox_transform": figure.transFigure}
    figure.add_artist(AnchoredOffsetbox("upper left", pad=0, borderpad=0, child=heading, frameon=False, **corner))

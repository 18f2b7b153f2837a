"""Inspect's canvas: every box, the selected pair live, and the table beside them."""

from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

import numpy as np

from iouviz.caveats import caveats
from iouviz.diagram import box_marks, intersection_area
from iouviz.editing import Ref
from iouviz.errors import InputError
from iouviz.geometry import Box, Number
from iouviz.marks import Drawing
from iouviz.outlines import polygons
from iouviz.rotated import overlap_of
from iouviz.rounding import decimals_needed
from iouviz.ui.canvas import Viewpoint, canvas, panels
from iouviz.ui.canvas.live import Live, trace
from iouviz.ui.inspect.rows import Sheet, encode
from iouviz.ui.inspect.state import Shot, apply_edits, box_id, settings
from iouviz.ui.widgets import memo
from iouviz.ui.workspace import Workspace

_PANEL = f"""
<p data-text="summary" role="status"></p>
<div class="roster" role="listbox" tabindex="0" aria-label="Boxes and their verdicts"></div>
<p class="quiet hint" data-unless="selected">Select a box to look closer. Drag it to see what would change.</p>
<div class="focus" data-when="selected" tabindex="0" role="group" aria-label="The selected box">
  <div class="pair">
    <div data-when="paired">{panels.metrics(["iou"])}</div>
    <div>
      <p class="ink-a" data-when="has_a">A: <span data-text="a"></span></p>
      <p class="ink-b" data-when="has_b">B: <span data-text="b"></span></p>
    </div>
  </div>
  <p data-text="sentence"></p>
  <p class="quiet" data-text="notes"></p>
</div>
"""


def partner_of(space: Workspace, shot: Shot, sheet: Sheet) -> Ref | None:
    """The box that the selected one is measured against."""
    if shot.local(space.partner) is not None:
        return space.partner
    selected = space.selected and (space.selected.side, shot.local(space.selected))
    partner = next((row.partner for row in sheet.rows if (row.side, row.at) == selected), None)
    return partner and Ref(partner[0], int(shot.rows[partner[0]][partner[1]]))


def picture(space: Workspace, shot: Shot, sheet: Sheet, *, inclusive: bool, editable: bool, short: bool) -> None:
    chosen, part = settings(), shot.dataset
    points = np.vstack([part.truth.xyxy, part.predictions.xyxy]).reshape(-1, 2)
    bounds = Box(*points.min(axis=0), *points.max(axis=0)) if len(points) else Box(0, 0, *(shot.size or (640, 480)))
    canvas(
        "inspect",
        _live(part.truth.cxcywha is not None or part.predictions.cxcywha is not None, inclusive),
        {},
        Viewpoint(bounds, 0.85, subject=f"{id(shot.work.inputs)} {shot.image}"),
        partial(apply_edits, space, shot),
        photo=shot.photo,
        frame=shot.size,
        sheet=memo("encoded", (shot, sheet, chosen.colour_by, [*chosen.classes]), lambda: encode(shot, sheet, chosen)),
        focus=_focus(space, shot, sheet),
        knobs={"threshold": space.iou},
        editable=editable,
        look="short" * short,
    )


def _focus(space: Workspace, shot: Shot, sheet: Sheet) -> dict[str, Any] | None:
    """The selected pair, with its truth's outline and the measures that say more than box IoU does."""
    if not space.selected or shot.local(space.selected) is None:
        return None
    partner = partner_of(space, shot, sheet)
    rows = {ref.side: shot.local(ref) for ref in (space.selected, partner) if ref}
    truth, prediction = rows.get("truth"), rows.get("predictions")
    notes, outline = [], []
    if truth is not None:
        with suppress(InputError):  # a damaged mask is reported among the caveats
            outline = [points.tolist() for points in polygons(shot.dataset.truth, truth)]
        if prediction is not None:
            notes = [caveat.sentence for caveat in caveats(shot.dataset, truth, prediction, space.iou)]
    ids = {"id": box_id(shot.whole, space.selected), "partner": partner and box_id(shot.whole, partner)}
    return {**ids, "notes": notes, "outline": outline}


@lru_cache
def _live(rotated: bool, inclusive: bool) -> Live:
    def draw(a: Box, b: Box, pixel: Number, has_a: Number, has_b: Number, turned: Number, threshold: Number) -> Drawing:
        def measured(box: Box) -> Box:
            """As the matcher takes it: exactly if both boxes are turned, and otherwise by its upright hull."""
            upright = box.hull.counting_pixels() if inclusive else box.hull
            return Box(*(np.where(turned, exact, hull) for exact, hull in zip(box, upright, strict=True)))

        overlap = overlap_of(measured(a), measured(b), rotated=rotated)
        marks = [
            intersection_area(overlap),
            *(mark._replace(shown=has_a) for mark in box_marks(a, "a", "A")[1:]),
            *(mark._replace(shown=has_b) for mark in box_marks(b, "b", "B")[1:]),
        ]
        values = {"has_a": has_a, "has_b": has_b, "selected": has_a + has_b, "paired": has_a * has_b}
        return Drawing(marks, overlap, values | {"iou_decimals": decimals_needed(overlap.iou, [threshold])})

    return trace(draw, _PANEL, knobs=("has_a", "has_b", "turned", "threshold"))

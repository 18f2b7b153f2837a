"""The Playground's canvas, and the panel of live values beside it."""

from functools import lru_cache

import streamlit as st

from iouviz.diagram import pair_marks
from iouviz.geometry import Box, Number, Overlap
from iouviz.marks import Dot, Drawing, Line
from iouviz.palette import RAMP
from iouviz.readings import NEAR, READINGS
from iouviz.rotated import overlap_of
from iouviz.rounding import decimals_needed
from iouviz.scene import SIDES, USUAL_THRESHOLDS
from iouviz.ui import shell
from iouviz.ui.canvas import Viewpoint, canvas, panels
from iouviz.ui.canvas.live import Live, trace
from iouviz.ui.playground.state import Playground
from iouviz.variants import VARIANTS, Variant


def picture(state: Playground) -> None:
    scene, photo = state.scene, state.photo
    with st.container(key="picture"):
        canvas(
            "playground",
            _live(scene.variant, scene.format.rotated, scene.threshold, scene.value_map, scene.counts_pixels),
            {side: scene.drawn(side) for side in SIDES},
            Viewpoint(
                scene.bounds,
                share=0.42 if scene.value_map else 0.7,
                subject=f"{photo and photo.key} {scene.value_map and not photo}",
                revision=state.revision,
            ),
            state.drag,
            photo=photo,
            frame=photo.size if photo else scene.size if scene.format.normalised else None,
            turnable=scene.format.rotated,
            pixelGrid=scene.counts_pixels,
            least=int(scene.counts_pixels),
            map=scene.value_map and {"value": scene.variant.name, "label": scene.variant.label, "ramp": RAMP},
        )
        if state.problem:
            shell.problem(state.problem)


@lru_cache(maxsize=64)
def _live(variant: Variant, rotated: bool, own_threshold: float, value_map: bool, plus_one: bool) -> Live:
    thresholds = sorted({*USUAL_THRESHOLDS, own_threshold})

    def draw(a: Box, b: Box, pixel: Number) -> Drawing:
        overlap = overlap_of(a, b, rotated=rotated)
        marks = pair_marks(a, b, overlap, pixel, variant.parts)
        values = {name: reading.applies(overlap) for name, reading in READINGS.items()}
        values |= {f"{name}_loss": 1 - each.of(overlap) for name, each in VARIANTS.items()}
        values |= {f"hit_{index}": overlap.iou >= threshold for index, threshold in enumerate(thresholds)}
        # All alike, or a GIoU of 0.500 would seem to exceed an IoU of 0.4996.
        values |= dict.fromkeys((f"{name}_decimals" for name in VARIANTS), decimals_needed(overlap.iou, thresholds))
        values["normalised_distance_decimals"] = decimals_needed(overlap.normalised_distance, [NEAR])
        if rotated:
            values["upright_iou"] = Overlap(a.hull, b.hull).iou
        if rotated and not variant.parts:
            marks += [
                Line([a.hull.corners], "a", "thin", closed=True),
                Line([b.hull.corners], "b", "thin", closed=True),
            ]
        if value_map:
            marks.append(Dot(b.centre, "b"))
        return Drawing(marks, overlap, values)

    return trace(draw, _panel(variant, rotated, plus_one, thresholds))


def _panel(variant: Variant, rotated: bool, plus_one: bool, thresholds: list[float]) -> str:
    verdicts = "".join(
        f'<span class="ink-overlap" data-when="hit_{index}">Hit at {threshold:.10g}</span>'
        f'<span class="ink-b miss" data-unless="hit_{index}">Miss at {threshold:.10g}</span>'
        for index, threshold in enumerate(thresholds)
    )
    upright = panels.paragraph("The upright boxes round these have IoU **{upright_iou}**.") if rotated else ""
    convention = panels.paragraph("**+1 is on**: a width is x2 − x1 + 1.") if plus_one else ""
    variants = [(each.label, f"{{{name}}}", f"{{{name}_loss}}") for name, each in VARIANTS.items()]
    distances = [
        ("Centre distance ρ, in pixels", "{distance:2}"),
        ("Aspect-ratio error", "{aspect_error}"),
        ("Normalised distance, ρ / √(area A)", "{normalised_distance}"),
    ]
    return (
        panels.metrics()
        + f'<div class="verdicts" data-testid="verdicts">{verdicts}</div>{upright}{convention}'
        + panels.section("Formula", panels.formula(variant) + panels.paragraph(variant.use, quiet=True), opened=True)
        + panels.section(
            "Every variant", panels.table(("Variant", "Value", "Loss, 1 − value"), variants, variant.label)
        )
        + panels.section("Distance and shape", panels.table(("Measure", "Value"), distances))
        + "".join(panels.paragraph(reading.text, when=name) for name, reading in READINGS.items())
    )

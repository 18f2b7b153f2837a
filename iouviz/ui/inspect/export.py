"""Inspect's Export menu. Each file is made only when its button is pressed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from iouviz import writers
from iouviz.detections import SIDES, Detections, Side
from iouviz.explanations import explain, verdict_csv
from iouviz.readers.pairing import without_extension
from iouviz.readers.sizes import size_table
from iouviz.ui.inspect.state import Shot
from iouviz.ui.widgets import memo
from iouviz.verdicts import Verdicts
from iouviz.work import Work

_FILES = {"coco": "{}.json", "yolo": "{}-yolo.zip", "voc": "{}-voc.zip", "csv": "{}.csv"}


def export(shot: Shot, verdicts: Verdicts) -> None:
    def annotated() -> bytes:
        from iouviz.annotating import annotate, image_bytes  # OpenCV and Matplotlib are slow to import

        return image_bytes(annotate(verdicts, shot.photo), "png")

    stem = without_extension(shot.whole.images[shot.image].name.replace("\\", "/").rpartition("/")[2])
    with st.popover("Export"):
        st.caption("This image")
        with st.container(horizontal=True):
            _download("Annotated image", "image", annotated, f"{stem}-annotated.png")
            _download("Verdict table", "table", lambda: verdict_csv(explain(verdicts)), f"{stem}-verdicts.csv")
        for side in SIDES:
            boxes = shot.whole.side(side)
            if not len(boxes):
                continue
            unfit = memo(f"unfit_{side}", boxes, partial(_needing_sizes, boxes))
            st.caption(f"The {side} of every image, as edited" + "; the others need the image size" * bool(unfit))
            with st.container(horizontal=True, key=f"export_{side}"):
                for kind, name in _FILES.items():
                    make = partial(_written, shot.work, side, kind)
                    _download(kind.upper(), f"{side}_{kind}", make, name.format(side), disabled=kind in unfit)
                if side == "predictions":
                    results = partial(_results, boxes)
                    _download("COCO results", "results", results, "results.json", disabled="coco" in unfit)


def _needing_sizes(boxes: Detections) -> set[str]:
    """The kinds of file that can't be written, because they use the other unit and some image has no size."""
    if not np.isnan(size_table(boxes.images)[boxes.image]).any():
        return set()
    return {"coco", "voc"} if boxes.normalised else {"yolo"}


def _written(work: Work, side: Side, kind: str) -> bytes:
    if kind == "coco":  # before the other side's images are left out, so that the ids suit its results
        work = replace(work, dataset=work.dataset.with_side(side, writers.with_coco_ids(work.dataset.side(side))))
    return writers.write(work.alone(side) or work.dataset.side(side), kind).data


def _results(boxes: Detections) -> bytes:
    return writers.write_results(boxes).data


def _download(label: str, key: str, make: Callable[[], bytes], name: str, *, disabled: bool = False) -> None:
    st.download_button(label, make, name, key=f"download_{key}", on_click="ignore", disabled=disabled)

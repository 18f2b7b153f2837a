"""An image's boxes as the canvas lists and draws them."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple
from uuid import uuid4

import msgspec
import numpy as np

from iouviz.detections import Flags, Side
from iouviz.editing import Ref
from iouviz.explanations import Explanations, explain, short_names
from iouviz.outlines import is_turned, shapes
from iouviz.palette import CLASS_COLOURS, COLOURS, IOU_COLOURS, Colour, Role
from iouviz.rounding import beside, counted
from iouviz.suppression import METHODS, Suppression
from iouviz.ui.inspect.state import Settings, Shot, box_id
from iouviz.verdicts import Verdicts, below_cut

_LONGEST_TAG = 28
_INKS: dict[str, Role] = {"hit": "overlap", "found": "a", "missed": "a", "ignored": "penalty"}
_TAGS = {"hit": "TP ", "missed": "FN ", "found": "", "ignored": ""}
_LEGEND: dict[Role, str] = {"a": "truth", "overlap": "hit", "b": "false positive", "penalty": "ignored"}


class Row(NamedTuple):
    side: Side
    at: int  # its row on that side
    name: str
    status: str
    ink: Role
    sentence: str
    tag: str
    iou: float
    partner: tuple[Side, int] | None = None
    faint: bool = False


class Sheet(NamedTuple):
    rows: list[Row]
    summary: str
    legend: dict[Role, str]


def verdict_sheet(shot: Shot, verdicts: Verdicts) -> Sheet:
    """Missed truths, then predictions by falling score, then the other truths."""
    explained = explain(verdicts)
    if not (len(shot.whole.truth) and len(shot.whole.predictions)):
        return _plain_sheet(explained, below_cut(shot.dataset.predictions.scores, verdicts.score))
    predictions, truths = (
        [
            Row(
                side,
                index,
                each.name,
                each.verdict,
                _INKS.get(each.verdict, "b"),
                each.reason,
                _TAGS.get(each.verdict, "FP ") + each.name,
                each.iou,
                None if each.against is None else (other, each.against),
                faint=each.verdict == "ignored",
            )
            for index, each in enumerate(rows)
        ]
        for side, other, rows in _both_sides(explained)
    )
    predictions = [predictions[index] for index in np.argsort(-shot.dataset.predictions.scores, kind="stable")]
    missed = [row for row in truths if row.status == "missed"]
    inks = Counter(row.ink for row in predictions)
    summary = f"{counted(inks['overlap'], 'hit')}, {counted(inks['b'], 'false positive')}, {len(missed):,} missed"
    rows = [*missed, *predictions, *(row for row in truths if row.status != "missed")]
    return Sheet(rows, f"{summary} at IoU {verdicts.iou:g}", _LEGEND)


def _both_sides(explained: Explanations) -> Iterator[tuple[Side, Side, list[Any]]]:
    yield "predictions", "truth", explained.predictions
    yield "truth", "predictions", explained.truths


def _plain_sheet(explained: Explanations, cut: Flags) -> Sheet:
    """With only one side there is nothing to judge."""
    rows = [
        Row(
            side,
            index,
            each.name,
            "",
            "a" if side == "truth" else "b",
            "Corners " + ", ".join(f"{number:.6g}" for number in each.xyxy),
            each.name,
            0.0,
            faint=side == "predictions" and bool(cut[index]),
        )
        for side, _, boxes in _both_sides(explained)
        for index, each in enumerate(boxes)
    ]
    truths, predictions = len(explained.truths), len(explained.predictions)
    return Sheet(rows, f"{counted(truths, 'truth')}, {counted(predictions, 'prediction')}", {})


def suppression_sheet(shot: Shot, outcome: Suppression, lost: dict[int, int], settings: Settings) -> Sheet:
    """Predictions by falling score, after the truths that NMS cost. `lost` gives the prediction that had found each."""
    method, before = METHODS[settings.nms_method], shot.dataset.predictions.scores
    names, truth_names = short_names(shot.dataset.predictions), short_names(shot.dataset.truth)
    rows = [
        Row(
            "truth",
            truth,
            truth_names[truth],
            "lost to NMS",
            "a",
            f"It was found by {names[finder]}, and is missed after NMS.",
            f"lost {truth_names[truth]}",
            0.0,
            ("predictions", finder),
        )
        for truth, finder in lost.items()
    ]
    measure = "DIoU" if method.overlap == "diou" else "IoU"
    for index in np.argsort(-before, kind="stable").tolist():
        kept, by, overlap = bool(outcome.kept[index]), int(outcome.by[index]), float(outcome.overlap[index])
        if settings.nms_after and not kept:
            continue
        if by < 0:
            sentence = "No better box that was kept overlaps it too much."
        elif method.soft:
            sentence = f"Score lowered to {outcome.scores[index]:.3f}, most by {names[by]}, at IoU {overlap:.2f}."
        else:
            # Dropping needs strictly more than the threshold, so the rounded value must show more too.
            shown = beside(overlap, np.nextafter(settings.nms_threshold, 2), least=2)
            sentence = f"Dropped by {names[by]}: {measure} {shown} is above {settings.nms_threshold:g}."
        row = Row("predictions", index, names[index], "kept", "b", sentence, names[index], overlap)
        row = row if kept else row._replace(status="dropped", ink="penalty", faint=True)
        rows.append(row if by < 0 else row._replace(partner=("predictions", by)))
    summary = f"NMS keeps {outcome.kept.sum():,} of {counted(len(before), 'prediction')}"
    summary += f" and costs {counted(len(lost), 'truth')}" * bool(lost)
    return Sheet(rows, summary, {"b": "kept", "penalty": "dropped", "a": "truth lost"})


def encode(shot: Shot, sheet: Sheet, settings: Settings) -> dict[str, str]:
    """The sheet as text for the browser, with the class filter and the choice of colours applied."""
    columns = {side: _columns(shot, side) for side in shot.rows}
    palette: dict[Colour, int] = {}
    legend: dict[str, int] = {}
    encoded = []
    for row in sheet.rows:
        name, label, score, box, turned = columns[row.side][row.at]
        class_name = shot.whole.classes[label].name
        if settings.classes and class_name not in settings.classes:
            continue
        colour, meaning = COLOURS[row.ink], sheet.legend.get(row.ink)
        if settings.colour_by == "Class":
            colour, meaning = CLASS_COLOURS[label % len(CLASS_COLOURS)], None
        elif settings.colour_by == "IoU":
            band = max(low for low in IOU_COLOURS if low <= max(row.iou, 0))
            colour, meaning = IOU_COLOURS[band], f"IoU {band:g} up"
        ink = palette.setdefault(colour, len(palette))
        legend |= {meaning: ink} if meaning else {}
        tag = row.tag if len(row.tag) <= _LONGEST_TAG else row.tag[: _LONGEST_TAG - 1] + "…"
        encoded.append(
            {
                "id": name,
                "side": "a" if row.side == "truth" else "b",
                "box": box,
                "turned": turned,
                "label": label,
                "name": row.name,
                "detail": score,
                "status": row.status,
                "ink": row.ink,
                "sentence": row.sentence,
                "colour": ink,
                "tag": tag,
                "faint": row.faint,
                "partner": row.partner and columns[row.partner[0]][row.partner[1]][0],
            }
        )
    colours = [colour.css for colour in palette]
    entries = [(ink, meaning) for meaning, ink in sorted(legend.items())]
    content = {"rows": encoded, "palette": colours, "legend": entries, "summary": sheet.summary}
    return {"key": uuid4().hex, "json": msgspec.json.encode(content).decode()}


def _columns(shot: Shot, side: Side) -> list[tuple[str, int, str, list[float], bool]]:
    """Each box's id, class, score in words, corners and whether it is turned."""
    boxes = shot.dataset.side(side)
    turned = is_turned(boxes)
    corners = np.stack(np.broadcast_arrays(*shapes(boxes, np.arange(len(boxes)), turned)), axis=-1)
    noun = "truth" if side == "truth" else "prediction"
    scored = side == "predictions" and boxes.score is not None
    details = [f"score {score:.4g}" if scored else noun for score in boxes.scores.tolist()]
    ids = [box_id(shot.whole, Ref(side, row)) for row in shot.rows[side].tolist()]
    return list(zip(ids, boxes.label.tolist(), details, corners.tolist(), turned.tolist(), strict=True))

"""A result as JSON or CSV. Each states the conventions that its figures rest on."""

import json
from collections.abc import Sequence
from typing import Any

from iouviz import __version__
from iouviz.evaluation.result import Evaluation
from iouviz.protocols import describe
from iouviz.writers import csv_bytes

NO_FIGURE = "–"


def conventions(result: Evaluation) -> dict[str, str]:
    dataset, history = result.dataset, result.history
    stated = {"protocol": result.protocol.name, **describe(result.protocol)}
    if dataset.truth.cxcywha is not None or dataset.predictions.cxcywha is not None:
        stated["turned boxes"] = "exact IoU, with no +1, where both boxes are turned; otherwise that of upright hulls"
    if dataset.truth.normalised:
        stated["sizes"] = "unknown, since the boxes are fractions of the image"
    elif result.protocol.name == "coco":
        stated["sizes"] = "split at 32² and 96² px², on the truth file's own area where it has one"
    if dataset.unlabelled:
        stated["images the truth lacks"] = f"{len(dataset.unlabelled):,}; predictions on them are false positives"
    for name, side in (("truth", dataset.truth), ("predictions", dataset.predictions)):
        stated[name] = " | ".join(map(str, side.readings)) or f"{len(side):,} boxes, given as arrays"
        if bad := sum(len(reading.problems) for reading in side.readings):
            stated[name] += f" | bad rows: {bad:,}"
    if dataset.notes:
        stated["joining"] = " ".join(dataset.notes)
    return stated | {
        "images": f"{len(dataset.images):,}",
        "filters": " | ".join(history.filters) or "none",
        "mends": " | ".join(history.mends) or "none",
        "version": f"iouviz {__version__}",
    }


def summary(result: Evaluation) -> dict[str, Any]:
    """What `iouviz eval --json` prints."""
    findings = [finding.as_json() for finding in result.findings]
    return {"metrics": result.metrics, "per_class": result.per_class, "findings": findings}


def json_report(result: Evaluation) -> bytes:
    report = summary(result) | {"conventions": conventions(result)}
    return (json.dumps(report, indent=2, ensure_ascii=False, allow_nan=False) + "\n").encode()


def csv_report(result: Evaluation) -> bytes:
    """One table: a row for the whole set and each class, then one for each finding and convention."""
    totals, blanks = result.matcher.totals.tolist(), [None] * (1 + len(result.metrics))
    rows: list[Sequence[object]] = [["overall", "all classes", sum(totals), *result.metrics.values(), None]]
    for (name, figures), truths in zip(result.per_class.items(), totals, strict=True):
        rows.append(["class", name, truths, *figures.values(), None])
    rows += [["finding", finding.kind, *blanks, finding.message] for finding in result.findings]
    rows += [["convention", name, *blanks, words] for name, words in conventions(result).items()]
    return csv_bytes(["row", "name", "truths", *result.metrics, "text"], rows)


def class_table(result: Evaluation) -> list[list[str]]:
    """A header, then the main figures of each class that has truth."""
    shown = [name for name in result.metrics if name in ("AP", "AP50", "AP75", "AR100")]
    classes = zip(result.per_class.items(), result.matcher.totals, strict=True)
    rows = [[name, f"{count:,}", *(figure(row[key]) for key in shown)] for (name, row), count in classes if count]
    return [["class", "truths", *shown], *rows]


def figure(value: float | None) -> str:
    return NO_FIGURE if value is None else f"{value:.3f}"

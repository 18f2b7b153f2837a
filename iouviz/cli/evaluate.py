"""`iouviz eval`: score a data set."""

import argparse
import json
import sys
from collections.abc import Callable
from pathlib import Path

from iouviz.cli.options import add_reading_options, load_dataset, printable, say
from iouviz.errors import InputError, choose, quote
from iouviz.evaluation import Evaluation, evaluate_dataset
from iouviz.evaluation.html_report import html_report
from iouviz.evaluation.reports import class_table, csv_report, figure, json_report, summary
from iouviz.protocols import PROTOCOLS, describe, protocol_of

_REPORTS: dict[str, Callable[[Evaluation], bytes]] = {
    ".html": lambda result: html_report(result, _show_progress),
    ".csv": csv_report,
    ".json": json_report,
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("truth", metavar="TRUTH", help="file, folder or ZIP of the true boxes")
    parser.add_argument("predictions", metavar="PRED", help="file, folder or ZIP of the predictions")
    parser.add_argument("--protocol", default="coco", metavar="P", help=f"{', '.join(PROTOCOLS)} (default: coco)")
    parser.add_argument("--iou", type=float, metavar="T", help="one IoU threshold in place of the protocol's own")
    parser.add_argument("--limit", type=int, metavar="N", help="most predictions of a class on an image (coco: 100)")
    parser.add_argument("--json", action="store_true", help="print JSON in place of the tables")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help=f"also write a report: {', '.join(_REPORTS)}")
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    rules = protocol_of(arguments.protocol, iou=arguments.iou, limit=arguments.limit)
    write = _report_writer(arguments) if arguments.output else None
    _show_progress(0, "Reading")
    dataset = load_dataset(arguments.truth, arguments.predictions, arguments)
    result = evaluate_dataset(dataset, rules, _show_progress)
    shown = json.dumps(summary(result)) if arguments.json else _tables(result)
    if write:
        arguments.output.write_bytes(write(result))
        say(f"Wrote {arguments.output}")
    print(shown)


def _report_writer(arguments: argparse.Namespace) -> Callable[[Evaluation], bytes]:
    """Checked before the work starts."""
    output = arguments.output
    if output.resolve() in (Path(arguments.truth).resolve(), Path(arguments.predictions).resolve()):
        raise InputError(f"The report would overwrite {quote(output, 300)}, which is being scored. Name another file.")
    if not output.parent.is_dir():
        raise InputError(f"There is no folder {quote(output.parent, 300)} for the report. Make it, or name another.")
    return choose(_REPORTS, output.suffix, "kind of report")


def _show_progress(share: float, doing: str) -> None:
    """One line that the next message overwrites, and nothing in a log."""
    if sys.stderr.isatty():
        print("\x1b[K" + (f"{doing} {share:.0%}" if share < 1 else ""), end="\r", file=sys.stderr, flush=True)


def _tables(result: Evaluation) -> str:
    """The classes go first, so that however many there are, the overall figures and findings stay on the screen."""
    rules = [["protocol", result.protocol.name], *map(list, describe(result.protocol).items())]
    overall = [list(result.metrics), [figure(value) for value in result.metrics.values()]]
    findings = [printable(f"{finding.kind}: {finding.message}") for finding in result.findings]
    return "\n\n".join([_aligned(rules, 2), _aligned(class_table(result), 1), _aligned(overall, 0), *findings])


def _aligned(rows: list[list[str]], left: int) -> str:
    """Columns, the first `left` of them flush left."""
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    layout = "  ".join(f"{{:{'<' if number < left else '>'}{width}}}" for number, width in enumerate(widths))
    return "\n".join(layout.format(*row).rstrip() for row in rows)

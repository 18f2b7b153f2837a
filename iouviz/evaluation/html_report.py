"""A result as one page that needs no script, font or network."""

from collections.abc import Iterable, Sequence
from html import escape

from iouviz.evaluation.changes import prognoses
from iouviz.evaluation.curves import best_cut, mean_curve
from iouviz.evaluation.fit import histogram
from iouviz.evaluation.mistakes import MISSED_NOTE, error_types
from iouviz.evaluation.progress import Progress, tracked
from iouviz.evaluation.reports import class_table, conventions, figure
from iouviz.evaluation.result import Evaluation
from iouviz.evaluation.svg import Axis, Chart, round_ticks
from iouviz.evaluation.sweep import sweep
from iouviz.palette import COLOURS

_UNIT = (0, 0.2, 0.4, 0.6, 0.8, 1)
_LIGHT, _DARK = ("".join(f"--{role}:{pair[theme]};" for role, pair in COLOURS.items()) for theme in (0, 1))
_STYLE = f"""
:root {{ {_LIGHT} --rule: #8884; color-scheme: light dark; }}
@media (prefers-color-scheme: dark) {{ :root {{ {_DARK} }} }}
body {{ font: 16px/1.5 system-ui, sans-serif; color: var(--union); max-width: 60rem; margin: 2rem auto; padding: 0 1rem;
  font-variant-numeric: tabular-nums; }}
h2, figcaption {{ font-size: 1.1rem; font-weight: 600; margin: 2rem 0 .5rem; }}
dl {{ display: grid; grid-template-columns: repeat(auto-fill, minmax(8rem, 1fr)); gap: 1rem; }}
dt, thead, text {{ color: var(--penalty); }}
dd {{ margin: 0; font-size: 1.7rem; }}
.pair {{ display: grid; grid-template-columns: repeat(auto-fit, minmax(18rem, 1fr)); gap: 0 3rem; }}
.finding {{ border-left: 4px solid var(--b); padding-left: 1rem; overflow-wrap: anywhere; }}
figure {{ margin: 0; }}
table {{ border-collapse: collapse; width: 100%; }}
th, td {{ padding: .3rem .5rem; border-bottom: 1px solid var(--rule); text-align: right; font-weight: 400; }}
th:first-child, .words td {{ text-align: left; }}
tbody th, .words td {{ overflow-wrap: anywhere; min-width: 7em; }}
@media (max-width: 32rem) {{ table {{ font-size: .75rem; }} }}
text {{ font-size: 13px; fill: currentColor; }}
line {{ stroke: var(--rule); }}
polyline {{ fill: none; stroke: currentColor; stroke-width: 2.5; stroke-linejoin: round; }}
path {{ fill: currentColor; opacity: .75; }}
.overlap {{ color: var(--overlap); }}
.a {{ color: var(--a); stroke-dasharray: 2 3; }}
.b {{ color: var(--b); stroke-dasharray: 8 4; }}
.penalty {{ color: var(--penalty); stroke-width: 1.5; stroke-dasharray: 2 3; }}
"""


def html_report(result: Evaluation, progress: Progress | None = None) -> bytes:
    parts = [_findings, _headline, _curves, _errors, _classes] if result.ap is not None else [_findings, _no_truth]
    body = "\n".join(part(result) for part in tracked([*parts, _conventions], "Writing the report", progress))
    title = escape(f"Evaluation under {result.protocol.name}")
    return (
        f'<!doctype html>\n<html lang="en-GB"><head><meta charset="utf-8"><title>{title}</title>'
        f'<meta name="viewport" content="width=device-width, initial-scale=1"><style>{_STYLE}</style></head>\n'
        f"<body><h1>{title}</h1>\n{body}\n</body></html>\n"
    ).encode()


def _findings(result: Evaluation) -> str:
    return "".join(
        f'<p class="finding">{escape(finding.message)}{"" if ap is None else f" Mended, AP would be {ap:.3f}."}</p>'
        for finding, ap, _ in prognoses(result)
    )


def _no_truth(result: Evaluation) -> str:
    return f"<p>There is no truth to score the {len(result.dataset.predictions):,} predictions against.</p>"


def _headline(result: Evaluation) -> str:
    figures = "".join(f"<div><dt>{name}</dt><dd>{figure(value)}</dd></div>" for name, value in result.metrics.items())
    at = result.levels[0]
    cut = best_cut(at)
    return (
        f"<dl>{figures}</dl><p>At IoU {at.iou:g} the best score cut is {cut.score:.5g}: precision "
        f"{cut.overall.precision:.3f}, recall {cut.overall.recall:.3f}, F1 {cut.overall.f1:.3f}.</p>"
    )


def _curves(result: Evaluation) -> str:
    at = result.levels[0]
    curve, swept = mean_curve(at), sweep(result, best_cut(at).score)
    first = Chart(f"Precision and recall at IoU {at.iou:g}", Axis("Recall", _UNIT), Axis("Mean precision", _UNIT))
    first.line(curve.recall, curve.precision, "overlap")
    thresholds = Axis("IoU threshold", (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.95))
    second = Chart("As the threshold rises", thresholds, Axis("AP; precision, recall at best cut", _UNIT))
    second.line(swept.thresholds, swept.ap, "overlap", "AP").line(swept.thresholds, swept.precision, "b", "Precision")
    second.line(swept.thresholds, swept.recall, "a", "Recall")
    if swept.elbow is not None:
        second.rule(swept.elbow, f"Elbow {swept.elbow:g}")
    return f'<div class="pair">{first}{second}</div>'


def _errors(result: Evaluation) -> str:
    iou = result.protocol.thresholds[0]
    rows = [[name, f"{len(cases):,}", figure(gain)] for name, gain, cases in error_types(result, iou)]
    counts = _table(rows, ["type", "count", "AP gained if mended"])
    table = f"<div><h2>Errors at IoU {iou:g}</h2>{counts}<p>{MISSED_NOTE}</p></div>"
    bins = histogram(result.verdicts(iou))
    chart = Chart("How well each truth is fitted", Axis("IoU", _UNIT), Axis("Truths", round_ticks(bins.counts.max())))
    chart.bars(bins.edges, bins.counts.astype(float), "overlap").rule(iou, "Threshold")
    return f'<div class="pair">{table}{chart}</div>'


def _classes(result: Evaluation) -> str:
    header, *rows = class_table(result)
    return f"<h2>By class</h2>{_table(rows, header)}"


def _conventions(result: Evaluation) -> str:
    return f'<h2>Conventions</h2><div class="words">{_table(conventions(result).items())}</div>'


def _table(rows: Iterable[Sequence[str]], header: Sequence[str] = ()) -> str:
    head = "".join(f"<th>{escape(name)}</th>" for name in header)
    body = "".join(
        f"<tr><th>{escape(name)}</th>{''.join(f'<td>{escape(cell)}</td>' for cell in cells)}</tr>"
        for name, *cells in rows
    )
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"

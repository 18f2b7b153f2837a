"""Pieces of the panel beside the picture, as HTML with slots that the canvas fills."""

from collections.abc import Iterable, Sequence

from iouviz.markup import to_html
from iouviz.variants import VARIANTS, Variant


def metrics(names: Iterable[str] = ("iou", "giou", "diou")) -> str:
    """Variants in large type."""
    cells = (
        f'<div class="{"ink-overlap" if name == "iou" else "signed"}"><dt>{VARIANTS[name].label}</dt>'
        f'<dd data-testid="metric-{name}" data-value="{name}"></dd></div>'
        for name in names
    )
    return f'<dl class="metrics">{"".join(cells)}</dl>'


def formula(variant: Variant) -> str:
    """The variant in words, then with today's numbers."""
    cells = (f"{variant.label} =", variant.symbols, "=", f"{variant.numbers} = **{{{variant.name}}}**")
    return f'<div class="formula" data-testid="formula">{"".join(f"<div>{to_html(c)}</div>" for c in cells)}</div>'


def paragraph(text: str, *, when: str | None = None, quiet: bool = False) -> str:
    """Markup as a paragraph, shown only while the value called `when` holds."""
    condition = f' data-when="{when}"' if when else ""
    return f'<p class="{"quiet" * quiet}"{condition}>{to_html(text)}</p>'


def table(header: Sequence[str], rows: Iterable[Sequence[str]], chosen: str | None = None) -> str:
    """Rows of markup, each led by its name."""
    head = "".join(f'<th scope="col">{cell}</th>' for cell in header)
    body = "".join(
        f'<tr class="{"chosen" * (name == chosen)}"><th scope="row">{to_html(name)}</th>'
        + "".join(f"<td>{to_html(cell)}</td>" for cell in cells)
        + "</tr>"
        for name, *cells in rows
    )
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def section(title: str, body: str, *, opened: bool = False) -> str:
    """A fold. Opening one closes the others, so the panel stays the picture's height."""
    return f'<details name="panel"{" open" * opened}><summary>{title}</summary>{body}</details>'

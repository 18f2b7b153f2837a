"""The words, values and controls round a step's picture, as HTML with slots that the canvas fills."""

import re
from collections.abc import Iterable, Mapping, Sequence

from iouviz.lessons.model import Choice, Slider, Step
from iouviz.markup import to_html, to_spans
from iouviz.ui.canvas import panels


def panel(step: Step) -> str:
    words = f'<h2 data-testid="step-title">{to_html(step.title)}</h2>{panels.paragraph(step.text)}'
    readout = (
        (_figures(step.figures) if step.figures else "")
        + (_formula(step.formula) if step.formula else "")
        + (panels.table([to_html(cell) for cell in step.table[0]], step.table[1:]) if step.table else "")
        + (_code(step.code) if step.code else "")
        + ('<div class="standings"></div>' if step.racers else "")
        + ('<div class="chart" data-testid="chart"></div>' if step.chart else "")
        + (_remarks(step.remarks) if step.remarks else "")
        + (_goals(step.goals, step.moral) if step.goals else "")
    )
    task = f'<p class="task"><strong>{"Challenge" if step.goals else "Try"}</strong> {to_html(step.task)}</p>'
    knobs = "".join(_choice(knob) if isinstance(knob, Choice) else _slider(knob) for knob in step.knobs)
    return (
        f'<div class="side"><div class="words">{words}</div><div class="readout">{readout}</div></div>'
        f'<div class="controls">{task}<div class="knobs">{knobs}</div></div>'
    )


def _each(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{to_html(text)}</{tag}>" for text in texts)


def _figures(figures: Mapping[str, str]) -> str:
    cells = "".join(f"<div>{_each('dt', [label])}{_each('dd', [value])}</div>" for label, value in figures.items())
    named = re.sub(r'data-value="([\w.]+)"', r'data-testid="metric-\1" \g<0>', cells)
    return f'<dl class="metrics" style="--count: {len(figures)}">{named}</dl>'


def _formula(lines: Sequence[str]) -> str:
    sides = (line.partition("=") for line in lines)
    return f'<div class="formula">{"".join(_each("div", (left + "=", right)) for left, _, right in sides)}</div>'


def _code(code: str) -> str:
    """Comments line up in a column of their own, and the type shrinks if the longest line needs it to."""
    lines = [line.partition("  # ") for line in code.splitlines()]
    cells = "".join(_each("code", [text]) + _each("i", [note and f"# {note}"]) for text, _, note in lines)
    letters = max(len(_plain(text)) for text, _, _ in lines) + len("# 10,000")
    return f'<div class="code" style="--letters: {letters}">{cells}</div>'


def _plain(text: str) -> str:
    return "".join(words for words, _ in to_spans(text, lambda name: 0.0))


def _remarks(remarks: Mapping[str, str]) -> str:
    said = "".join(panels.paragraph(text, when=name) for name, text in remarks.items())
    return f'<div class="remarks" data-testid="remarks">{said}</div>'


def _goals(goals: Mapping[str, str], moral: str) -> str:
    items = "".join(
        f'<li><b class="ink-overlap" data-when="{name}" role="img" aria-label="Done:">✓</b>'
        f'<b data-unless="{name}" role="img" aria-label="To do:">○</b> <span>{to_html(text)}</span></li>'
        for name, text in goals.items()
    )
    outcome = (
        '<p class="quiet" data-unless="solved" data-testid="unsolved">Not yet.</p>'
        f'<p class="solved" data-when="solved" data-testid="solved">'
        f'<b class="ink-overlap">Solved.</b> {to_html(moral)}</p>'
    )
    return f'<ul class="goals">{items}</ul><div class="remarks" aria-live="polite">{outcome}</div>'


def _slider(knob: Slider) -> str:
    buttons = '<button data-act="play">Play</button><button data-act="step">Step</button>' if knob.pace else ""
    return (
        f'<div class="knob">{buttons}<label><span>{to_html(knob.label)}</span>'
        f'<input type="range" name="{knob.name}" min="{knob.low}" max="{knob.high}" step="{knob.step}" '
        f'data-pace="{knob.pace}"></label></div>'
    )


def _choice(knob: Choice) -> str:
    options = "".join(
        f'<label><input type="radio" name="{knob.name}" value="{index}"><span>{to_html(option)}</span></label>'
        for index, option in enumerate(knob.options)
    )
    caption = f'<span id="about-{knob.name}">{to_html(knob.label)}</span>'
    return f'<div class="choice" role="radiogroup" aria-labelledby="about-{knob.name}">{caption}{options}</div>'

"""Traces a drawing into the plain data that the browser's canvas runs on every frame."""

import json
import re
from collections.abc import Callable, Sequence
from hashlib import blake2b
from typing import Any, TypeAlias

from iouviz.geometry import Box, Number, Point
from iouviz.marks import Drawing, Mark
from iouviz.markup import to_html
from iouviz.tracing import Tape

Live: TypeAlias = dict[str, Any]

_SLOT = re.compile(r'data-(?:value|when|unless)="([\w.]+)"')


def trace(
    draw: Callable[..., Drawing], panel: str, *, boxes: Sequence[str] = ("a", "b"), knobs: Sequence[str] = ()
) -> Live:
    """Call `draw(*boxes, pixel, *knobs)` with symbols, and record its marks and the values that `panel` names.

    `pixel` is the length of a screen pixel in the image, and knobs are any other numbers that may change live.
    """
    tape = Tape()
    symbolic = [Box(*(tape.input() for _ in Box._fields)) for _ in boxes]
    drawing = draw(*symbolic, *(tape.input() for _ in ("pixel", *knobs)))
    outputs: dict[int, int] = {}

    def output(value: Number) -> int:
        return outputs.setdefault(tape.index(value), len(outputs))

    marks = [_encode(mark, output) for mark in drawing.marks]
    named = _SLOT.findall(panel + "".join(mark.get("text", "") for mark in marks))
    values = {name: output(drawing.value(name)) for name in (*named, *drawing.values)}
    live = {"nodes": tape.nodes, "outputs": list(outputs), "marks": marks, "values": values, "panel": panel}
    live |= {"boxes": list(boxes), "knobs": list(knobs)}
    # As text, it costs nothing to send again, and the browser parses it only when the key changes.
    text = json.dumps(live, separators=(",", ":"))
    return {"key": blake2b(text.encode(), digest_size=8).hexdigest(), "json": text}


def _encode(mark: Mark, output: Callable[[Number], int]) -> dict[str, Any]:
    def point(at: Point) -> list[int]:
        return [output(at[0]), output(at[1])]

    encoders: dict[str, Callable[[Any], Any]] = {
        "at": point,
        "paths": lambda paths: [[point(at) for at in path] for path in paths],
        "shown": output,
        "text": to_html,
    }
    fields = {name: encoders[name](value) if name in encoders else value for name, value in mark._asdict().items()}
    return {"kind": type(mark).__name__.lower(), **fields}

"""The library's results, written out as a student would write them."""

from collections.abc import Iterable
from fractions import Fraction

from iouviz.formats import Size
from iouviz.geometry import Box, Number, Overlap
from iouviz.rounding import fixed


def plain(number: Number) -> str:
    return f"{number:zg}".replace("-", "−")


def row(numbers: Iterable[Number]) -> str:
    return f"({', '.join(plain(round(number, 3)) for number in numbers)})"


def exactly(number: Number) -> str:
    """As a fraction and as a decimal. With boxes this small, only one simple fraction lies so near the float.

    >>> exactly(3 / 17), exactly(-1 / 16), exactly(0.0)
    ('3/17 ≈ 0.176', '−1/16 = −0.0625', '0')
    """
    exact = Fraction(float(number)).limit_denominator(10**6)
    written = str(exact).replace("-", "−")
    if exact.denominator == 1:
        return written
    return f"{written} = {plain(float(exact))}" if 10**4 % exact.denominator == 0 else f"{written} ≈ {fixed(number)}"


def share(pair: Overlap) -> str:
    return f"{plain(pair.intersection)}/{plain(pair.union)}"


def iou(pair: Overlap) -> str:
    """Intersection over union, then in lowest terms if that differs.

    >>> iou(Overlap(Box(0, 0, 4, 4), Box(0, 0, 2, 4)))
    '8/16 = 1/2 = 0.5'
    """
    value = exactly(pair.iou)
    return value if value.startswith(f"{share(pair)} ") else f"{share(pair)} = {value}"


def shared_sides(pair: Overlap) -> list[str]:
    a, b = pair.a, pair.b
    sides = (
        (f"width = min({a.x2}, {b.x2}) − max({a.x1}, {b.x1})", pair.shared.width),
        (f"height = min({a.y2}, {b.y2}) − max({a.y1}, {b.y1})", pair.shared.height),
    )
    return [f"Shared {side} = {plain(length)}{', so use 0' if length < 0 else ''}" for side, length in sides]


def areas(pair: Overlap) -> list[str]:
    a, b, shared = pair.a, pair.b, plain(pair.intersection)
    return [
        f"Intersection = {max(pair.shared.width, 0)} × {max(pair.shared.height, 0)} = {shared}",
        f"Union = {a.width} × {a.height} + {b.width} × {b.height} − {shared} = {plain(pair.union)}",
    ]


def conversion(box: Box, source: str, size: Size) -> list[str]:
    """From `source` to corners, and on to the centre, to yolo or to the size."""
    (x1, y1, x2, y2), (cx, cy), width, height = box[:4], map(plain, box.centre), box.width, box.height
    across, down = size
    return {
        "xywh": [
            f"x2 = {x1} + {width} = {x2};  y2 = {y1} + {height} = {y2}",
            f"Centre x = {x1} + {width}/2 = {cx};  centre y = {y1} + {height}/2 = {cy}",
        ],
        "cxcywh": [
            f"x1 = {cx} − {width}/2 = {x1};  y1 = {cy} − {height}/2 = {y1}",
            f"x2 = {cx} + {width}/2 = {x2};  y2 = {cy} + {height}/2 = {y2}",
            f"As shares of the grid: ({cx}/{across}, {cy}/{down}, {width}/{across}, {height}/{down})",
        ],
        "yxyx": [
            f"Each y comes first: x1 = {x1};  y1 = {y1};  x2 = {x2};  y2 = {y2}",
            f"Width = {x2} − {x1} = {width};  height = {y2} − {y1} = {height}",
        ],
    }[source]

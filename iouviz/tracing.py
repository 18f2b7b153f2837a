"""Records branch-free NumPy as a list of operations, so that the browser runs the formulas that Python defines.

>>> tape = Tape()
>>> x = tape.input()
>>> tape.index(np.maximum(x - 1, 0.0)), tape.nodes
(4, [('input', 0), ('constant', '1.0'), ('subtract', 0, 1), ('constant', '0.0'), ('maximum', 2, 3)])
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from iouviz.geometry import Number

Node: TypeAlias = tuple[str | int, ...]

# The browser's side of this table is in ui/canvas/program.js.
OPERATIONS = frozenset(
    "add subtract multiply divide negative absolute square sqrt exp sin cos arctan floor minimum maximum "  # noqa: SIM905
    "equal not_equal less less_equal greater greater_equal bitwise_and bitwise_or where".split()
)


class Tape:
    """Operations in the order to run them. Each names earlier ones by position, and none is recorded twice."""

    def __init__(self) -> None:
        self._positions: dict[Node, int] = {}
        self._inputs = 0

    @property
    def nodes(self) -> list[Node]:
        return list(self._positions)

    def input(self) -> "Symbol":
        self._inputs += 1
        return self._record(("input", self._inputs - 1))

    def index(self, value: Number) -> int:
        """The position of a symbol, or of a plain number."""
        # A constant travels as text because JSON has no infinity.
        return (value if isinstance(value, Symbol) else self._record(("constant", repr(float(value))))).position

    def apply(self, operation: str, operands: tuple[Number, ...]) -> "Symbol":
        if operation not in OPERATIONS:
            raise TypeError(f"The browser has no np.{operation}; it knows {', '.join(sorted(OPERATIONS))}.")
        return self._record((operation, *map(self.index, operands)))

    def _record(self, node: Node) -> "Symbol":
        return Symbol(self, self._positions.setdefault(node, len(self._positions)))


class Symbol(NDArrayOperatorsMixin):
    """Stands in for a float, and notes what is done to it."""

    def __init__(self, tape: Tape, position: int) -> None:
        self.tape, self.position = tape, position

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any, **options: Any) -> "Symbol":
        # `x += y` arrives with out=x. The new symbol rebinds the name, which is all that a scalar needs.
        return self.tape.apply(ufunc.__name__, operands)

    def __array_function__(self, function: Callable[..., Any], types: Any, operands: Any, options: Any) -> "Symbol":
        return self.tape.apply(function.__name__, operands)

    def __bool__(self) -> bool:
        raise TypeError("A traced formula can't branch on a value. Use np.where, np.minimum or np.maximum.")

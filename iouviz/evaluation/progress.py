"""How long work says how far it has got."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Progress: TypeAlias = Callable[[float, str], object]  # the share done, from 0 to 1, and what is being done


def tracked(steps: Sequence[T], doing: str, progress: Progress | None) -> Iterator[T]:
    for done, step in enumerate(steps):
        if progress:
            progress(done / len(steps), doing)
        yield step
    if progress:
        progress(1.0, doing)

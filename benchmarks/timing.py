"""What every benchmark shares: timing rivals in turn, and printing a row of the report."""

import statistics
import time
from collections.abc import Callable


def seconds(action: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


def side_by_side(*rivals: Callable[[], object], rounds: int = 7) -> list[float]:
    """Each rival's median seconds. They take turns, so a busy machine slows them alike."""
    turns = [[seconds(rival) for rival in rivals] for _ in range(rounds)]
    return [statistics.median(record) for record in zip(*turns, strict=True)]


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def report(what: str, measured: str, target: str = "", met: bool | None = None) -> None:
    """One row of a Markdown table."""
    outcome = "" if met is None else "met" if met else "**missed**"
    print(f"| {what} | {measured} | {target} | {outcome} |", flush=True)

"""Finds the one mistake, if there is one, that best explains why the two sides don't line up."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from iouviz.detections import Indices, Side
from iouviz.doctor.counts import is_outside
from iouviz.doctor.evidence import HIT, Fit, Placed, Sample, other, pick
from iouviz.doctor.findings import BLAME_ORDER, NOUNS, Finding
from iouviz.doctor.suspects import FAMILIES, UNKNOWN_SIZE, Family, Suspect, fixed_suspects
from iouviz.formats import Floats
from iouviz.geometry import Box, Overlap, ratio
from iouviz.rounding import fixed

_LEAST_GAIN = 1.12  # a mend must multiply the mean IoU by this much
_LEAST_MOVE = 2.5  # pixels; less is a matter of rounding, or of counting from 1
_MOST_VOTERS = 120


class Trial(NamedTuple):
    suspect: Suspect
    side: Side
    fit: Fit
    strays: float  # the share of boxes that would still be inverted or off the image

    @property
    def merit(self) -> float:
        """Between mends that fit about as well, the simpler wins, then the one that leaves the truth alone."""
        doubt = self.suspect.doubt + 0.5 * (self.side == "truth")
        return self.fit.evidence * (1 - 0.035 * doubt - 0.8 * self.strays) - doubt


def check_placement(sample: Sample) -> list[Finding]:
    # With no class in common the labels are another matter, and any truth may be a prediction's own.
    if len(sample.within_classes()):
        sample = sample.within_classes()
    if not len(sample):
        return []
    before = sample.fit()
    if before.mean_iou * _LEAST_GAIN > 1:
        return []
    with np.errstate(all="ignore"):  # an unknown size is NaN, and so is a pair that can't tell a scale
        trials = [_try(sample, side, suspect) for side in BLAME_ORDER for suspect in _suspects(sample, side)]
    convincing = [t for t in trials if _convinces(t, before) and _moves_far(sample, t) and not _stretches(sample, t)]
    if not convincing:
        return _unscaled(sample)
    suspect, side, after, _ = max(convincing, key=lambda trial: trial.merit)
    message = (
        f"These {NOUNS[side]} look {suspect.looks}: "
        f"mean IoU goes from {fixed(before.mean_iou, 2)} to {fixed(after.mean_iou, 2)}."
    )
    return [Finding(suspect.kind, message, suspect.move.mend(side))]


def _convinces(trial: Trial, before: Fit) -> bool:
    after, suspect = trial.fit, trial.suspect
    doubt = suspect.doubt
    if len(after.hits) < 3:
        # One or two boxes prove little, unless they go from missing to fitting closely.
        if len(after.hits) < max(suspect.fewest_hits, len(before.hits) + 1):
            return False
        doubt += 1
    elif after.mean_iou >= max(0.55, before.mean_iou + 0.15):
        doubt -= min(len(after.hits) - len(before.hits), 4)  # misses that become hits count, even loose ones
    if after.mean_iou < 0.4:
        doubt += 4  # among a weak detector's many poor boxes, any move improves a few
    return after.mean_iou >= _LEAST_GAIN * before.mean_iou and after.evidence - 1.2 * before.evidence >= doubt


def _moves_far(sample: Sample, trial: Trial) -> bool:
    placed = sample.paired[trial.side].take(trial.fit.hits)
    distances = abs(np.array(trial.suspect.move.shift(*placed)[:4]) - placed.box[:4]).max(axis=0)
    return _largest(placed) <= 2 or bool(np.median(distances) >= _LEAST_MOVE)


def _try(sample: Sample, side: Side, suspect: Suspect) -> Trial:
    placed = sample.placed[side]
    moved = placed._replace(box=suspect.move.shift(*placed))
    return Trial(suspect, side, sample.fit(side, moved.box), _strays(moved) + _strays(sample.placed[other(side)]))


def _strays(placed: Placed) -> float:
    box, w, h = placed
    off = is_outside(box, w, h)
    return float(np.mean(off | (box.width < 0) | (box.height < 0))) / 2


def _stretches(sample: Sample, trial: Trial) -> bool:
    """Whether the mend only stretches good boxes, to suit corners that were read as xywh on the other side.

    That gives tighter overlaps than the real mend. It makes each box at least as large as its offset, but so are those
    of close-ups. They stay inside their images, though, and start near the corner.
    """
    placed = sample.placed[trial.side]
    box = trial.suspect.move.shift(*placed)
    if trial.suspect.kind != "format" or not np.all((box.width >= box.x1) & (box.height >= box.y1)):
        return False
    if not np.isnan(placed.w).all():
        return bool(np.mean(is_outside(box, placed.w, placed.h)) > 0.25)
    offsets = np.maximum(ratio(box.x1, box.width), ratio(box.y1, box.height))
    return len(offsets) >= 3 and (trial.side == "truth" or bool(np.median(offsets) > 0.6))


def _largest(placed: Placed) -> float:
    return float(np.quantile(np.max(placed.box[:4], axis=0), 0.9))


def _is_fractions(sample: Sample, side: Side) -> bool:
    """Whether this side is plainly 0–1 and the other plainly pixels."""
    return 0 < _largest(sample.placed[side]) <= 2 and _largest(sample.placed[other(side)]) > 20


def _families(sample: Sample, side: Side) -> tuple[Family, ...]:
    if _is_fractions(sample, side):
        return (UNKNOWN_SIZE,)
    return () if _is_fractions(sample, other(side)) else FAMILIES


def _suspects(sample: Sample, side: Side) -> Iterator[Suspect]:
    sized = not np.isnan(sample.placed[side].w).all()
    suspects = fixed_suspects(_largest(sample.placed[side]))
    yield from (suspect for suspect in suspects if sized or not suspect.move.needs_size)
    for family in _families(sample, side):
        numbers = _estimate(family, sample, side)
        if numbers is None:
            continue
        yield family.suspect(*(round(number, family.decimals) + 0 for number in numbers))  # + 0 turns −0 into 0
        if family.usual:
            yield family.suspect(min(family.usual, key=lambda usual: abs(np.log(usual / numbers[0]))))


def _estimate(family: Family, sample: Sample, side: Side) -> list[float] | None:
    """The family's numbers that most pairs agree on.

    A box moves in a straight line with each unknown, so least squares gives every pair's own answer at once.
    The answer that best suits the other pairs is then refined on those it matches.
    """
    paired, target = sample.paired[side], sample.paired[other(side)].box

    def moved(placed: Placed, unknowns: Floats) -> Box:
        return family.shift(*placed, *(1 / unknowns if family.divides else unknowns))

    origin = np.array(moved(paired, np.zeros(family.unknowns))[:4])
    slopes = np.array([moved(paired, unit)[:4] for unit in np.eye(family.unknowns)]) - origin  # (unknowns, 4, pairs)
    leverage = np.square(slopes).sum(axis=1)
    votes = (slopes * (np.array(target[:4]) - origin)).sum(axis=1) / leverage
    own = Overlap(target, moved(paired, votes)).iou
    able = np.flatnonzero((own >= HIT) & ((votes > 0).all(axis=0) | (not family.divides)))
    if not len(able):
        return None

    precision = leverage / np.square([target.width, target.height]).mean(axis=0)
    voters = able[np.argsort(-own[able] - _company(votes[:, able], precision[:, able]))[:_MOST_VOTERS]]
    agreement = Overlap(pick(target, voters), moved(paired.take(voters), votes[:, voters, None])).iou
    unknowns = votes[:, voters[np.argmax(np.square(np.maximum(agreement - 0.3, 0)).sum(axis=1))]]
    for _ in range(2):
        hits = sample.fit(side, moved(sample.placed[side], unknowns)).hits
        if len(hits):
            unknowns = np.array([_median(*each) for each in zip(votes[:, hits], precision[:, hits], strict=True)])
    numbers: list[float] = (1 / unknowns if family.divides else unknowns).tolist()
    usable = np.isfinite(numbers).all() and (not family.divides or round(min(numbers), family.decimals) > 0)
    return numbers if usable else None


def _company(votes: Floats, precision: Floats) -> Indices:
    """How many votes fall in the same bin as each: among crowded, look-alike boxes only the right answer repeats."""
    bins = np.floor(votes * np.sqrt(np.median(precision, axis=1, keepdims=True)) * 2)
    _, which, counts = np.unique(bins[0] * 1e6 + bins[-1], return_inverse=True, return_counts=True)
    return counts[which]


def _median(values: Floats, precision: Floats) -> float:
    """Weighted, because a small box pins a shift down more closely than a large one."""
    order = np.argsort(values)
    weight = np.cumsum(np.sqrt(precision[order]))
    return float(values[order[np.argmax(weight >= weight[-1] / 2)]])


def _unscaled(sample: Sample) -> list[Finding]:
    """One side is plainly 0–1 and the other pixels, but with no image sizes there is nothing to scale by."""
    for side in BLAME_ORDER:
        large = _largest(sample.placed[other(side)])
        if _is_fractions(sample, side) and np.isnan(sample.placed[side].w).all():
            message = (
                f"These {NOUNS[side]} look scaled 0–1, while the {NOUNS[other(side)]} reach {large:,.0f} px. "
                "Add the images, or give their size, to scale them."
            )
            return [Finding("normalised", message)]
    return []

"""Why two tools disagree: from one protocol's AP to another's, a rule at a time."""

from typing import NamedTuple

import numpy as np

from iouviz.evaluation.cases import Cases
from iouviz.evaluation.precision import difference
from iouviz.evaluation.progress import Progress, tracked
from iouviz.evaluation.result import Evaluation
from iouviz.formats import Floats
from iouviz.protocols import Protocol, describe, protocol_of

# Each rule, as `describe` names it, and the settings that make it up.
_RULES = {
    "thresholds": ("thresholds",),
    "widths": ("inclusive",),
    "matching": ("second_choice", "later_on_ties"),
    "ignored truths": ("ignores",),
    "limit": ("limit",),
    "tied scores": ("ties_by_image",),
    "interpolation": ("interpolation",),
}


class Step(NamedTuple):
    rule: str
    before: str  # the rule in words
    after: str
    ap: float | None  # with this rule and all the earlier ones changed
    change: float | None
    cases: Cases  # the predictions that now count differently


class Bridge(NamedTuple):
    start: float | None
    steps: list[Step]  # only the rules that differ
    end: float | None


def bridge(result: Evaluation, target: str | Protocol, progress: Progress | None = None) -> Bridge:
    """The changes add up to the whole difference. Rules interact, so each one's share depends on their order."""
    goal = protocol_of(target)
    before, after = describe(result.protocol), describe(goal)
    differing = [
        rule for rule, names in _RULES.items() if any(getattr(result.protocol, n) != getattr(goal, n) for n in names)
    ]
    steps, current, outcomes = [], result, _outcomes(result)
    for rule in tracked(differing, "Changing one rule at a time", progress):
        rules = current.protocol._replace(**{name: getattr(goal, name) for name in _RULES[rule]})
        previous, current = current, result.under(rules)
        were, outcomes = outcomes, _outcomes(current)
        cases = Cases.of_predictions((were != outcomes).any(axis=0))
        steps.append(Step(rule, before[rule], after[rule], current.ap, difference(current.ap, previous.ap), cases))
    return Bridge(result.ap, steps, current.ap)


def _outcomes(result: Evaluation) -> Floats:
    """For each prediction, the share of the thresholds at which it is a hit, and at which it is false."""
    return np.asarray(np.mean([(level.hit, level.false) for level in result.levels], axis=0))

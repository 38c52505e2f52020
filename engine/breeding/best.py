"""The best solution that a run has ever seen."""

import math
from typing import NamedTuple

import numpy as np

from engine.base.arrays import Floats
from engine.base.kernels import kernel
from engine.breeding.ranking import beats, standing
from engine.problem import Scores
from engine.variables import Solutions, solution_at


class Best(NamedTuple):
    """One solution with its true value."""

    solution: Solutions
    """A batch of one."""
    value: float
    violation: float
    generation: int
    """When it was found."""

    @property
    def feasible(self) -> bool:
        """Whether it meets every constraint and has a finite value."""
        return self.violation == 0 and math.isfinite(self.value)


def challenge(
    best: Best | None, solutions: Solutions, scores: Scores, maximise: bool, generation: int
) -> tuple[Best | None, int]:
    """The best after a batch has had its chance, and how many of its scores were not finite.

    Feasible solutions win here even when the search goes by a penalty.
    """
    value, violation = (math.nan, math.nan) if best is None else (best.value, best.violation)
    row, not_finite = _winner(scores.values, scores.violations, value, violation, maximise)
    if row < 0 and (best is not None or not len(scores.values)):
        return best, not_finite
    row = max(row, 0)
    value, violation = float(scores.values[row]), float(scores.violations[row])
    return Best(solution_at(solutions, row), value, violation, generation), not_finite


def better_of(one: Best | None, other: Best | None, maximise: bool) -> Best | None:
    """The better of two, and `one` on a tie."""
    if one is None or other is None:
        return one or other
    values, violations = np.array([other.value]), np.array([other.violation])
    return other if _winner(values, violations, one.value, one.violation, maximise)[0] == 0 else one


@kernel
def _winner(
    values: Floats, violations: Floats, value: float, violation: float, maximise: bool
) -> tuple[int, int]:
    """The best row that beats the incumbent, or -1; and the number of rows without a score."""
    to_beat = standing(value, violation, maximise, 0.0)
    winner, not_finite = -1, 0
    for row in range(len(values)):
        candidate = standing(values[row], violations[row], maximise, 0.0)
        not_finite += candidate.imag == np.inf
        if beats(candidate, to_beat):
            winner, to_beat = row, candidate
    return winner, not_finite

"""The finished runs of one variant on one problem, as numbers to rank and to draw."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from engine.base.arrays import Flags, Floats
from engine.breeding.ranking import Judge
from engine.experiments.outcomes import COLUMNS, POINTS, Outcome
from engine.experiments.plan import Key, Plan

_CLASS = 2000.0
"""More than the logarithm of any number spans, so that classes of runs never overlap."""


class Sample:
    """Runs that failed are only counted."""

    def __init__(self, plan: Plan, problem: int, variant: int, runs: Sequence[Outcome]) -> None:
        self.plan, self.problem, self.place = plan, problem, variant
        self.variant, self.maximise = plan.variants[variant], plan.problems[problem].maximise
        self.runs = [run for run in runs if not run.error]
        self.failed = len(runs) - len(self.runs)

    def __len__(self) -> int:
        return len(self.runs)

    @cached_property
    def values(self) -> Floats:
        """Each run's best; for one that found nothing feasible, the worst that there could be."""
        return np.array([run.best if run.feasible else self._worst for run in self.runs])

    def merits(self, goal: float | None) -> Floats:
        """A number for each run, lower being better.

        Runs that reached the goal come first, the quickest of them in front. Then come the other
        feasible ones by their value, and the rest by how far they are from feasible.
        """
        bests = np.array([float(f"{run.best:.12g}") for run in self.runs])
        violations = np.array([run.violation for run in self.runs], float)
        standings = Judge(self.maximise).standings(bests, violations)
        merits = np.where(
            standings.real == 0, _squashed(standings.imag), _CLASS + _squashed(standings.real)
        )
        if goal is None:
            return merits
        efforts = self.efforts(goal, self.plan.axis)
        return np.where(np.isfinite(efforts), _squashed(efforts) - _CLASS, merits)

    def efforts(self, target: float, axis: str) -> Floats:
        """What each run had spent on first reaching a target; infinite if it never did."""
        spent = self._curves[..., COLUMNS.index(axis)]
        efforts = np.where(self._meets(self._curves[..., -1], target), spent, np.inf).min(axis=1)
        # A noisy or changing best may have met the target once, and lost it.
        return np.where(self._meets(self.values, target), efforts, np.inf)

    def quartiles(self) -> Floats:
        """The lower quartile, the median and the upper quartile of the runs' best values."""
        return _quartiles(self.values)

    def band(self, axis: str, moments: Floats) -> Floats:
        """A row for each of the quartiles of the best so far, with a column for each moment."""
        spent, rows = self._curves[..., COLUMNS.index(axis)], np.arange(len(self))
        bests = np.c_[np.full(len(self), self._worst), self._curves[..., -1]]
        return _quartiles(np.array([bests[rows, (spent <= at).sum(axis=1)] for at in moments]).T)

    @property
    def _worst(self) -> float:
        return -np.inf if self.maximise else np.inf

    @cached_property
    def _curves(self) -> Floats:
        """The runs' curves, filled up with moments that never come."""
        curves = np.full((len(self), POINTS, len(COLUMNS)), np.inf)
        curves[..., -1] = self._worst
        for padded, run in zip(curves, self.runs, strict=True):
            padded[: len(run.curve)] = run.curve
        return curves

    def _meets(self, values: Floats, target: float) -> Flags:
        problem = self.plan.problems[self.problem]
        shortfalls = target - values if self.maximise else values - target
        return shortfalls <= (problem.optimum_slack if target == problem.optimum else 0)


def gather(plan: Plan, outcomes: Mapping[Key, Outcome]) -> list[list[Sample]]:
    """For each problem, a sample for each variant."""
    runs: list[list[list[Outcome]]] = [[[] for _ in plan.variants] for _ in plan.problems]
    for key in sorted(outcomes):
        runs[key.problem][key.variant].append(outcomes[key])
    return [
        [Sample(plan, problem, variant, own) for variant, own in enumerate(row)]
        for problem, row in enumerate(runs)
    ]


def _squashed(numbers: Floats) -> Floats:
    """In the same order, and within half a `_CLASS` of zero."""
    return np.arcsinh(np.nan_to_num(numbers))


def _quartiles(values: Floats) -> Floats:
    """Along the first axis. Unlike NumPy's own, they stay sound beside infinite values."""
    if not len(values):
        return np.full((3, *values.shape[1:]), np.nan)
    ordered, places = np.sort(values, axis=0), (len(values) - 1) * np.array([0.25, 0.5, 0.75])
    low, high = ordered[np.floor(places).astype(int)], ordered[np.ceil(places).astype(int)]
    with np.errstate(invalid="ignore"):
        between = low + ((high - low).T * (places % 1)).T
    return np.where(np.isfinite(between), between, np.nan)

"""The lower bound against every known optimum: `python -m tests.benchmarks.bound [SECONDS]`.

Sets of up to 3,000 cities get the whole ascent. Larger ones get SECONDS each, 0.5 by default,
which tests that their bounds are true but not how good they become.
"""

import math
import sys
from statistics import median

import engine
from engine.base import clock
from engine.tours.bounds.lower import check_bounded
from tests.benchmarks.common import instance_path

SMALL = 3000


def bounded_instances():
    for path in sorted(instance_path("berlin52").parents[1].glob("*/*.*tsp")):
        try:
            problem = check_bounded(engine.load(path))
        except engine.InputError as refusal:
            print(f"{path.stem:14} left out: {refusal}")
            continue
        if problem.optimum:
            yield problem


def main(seconds=0.5):
    gaps, above = {True: [], False: []}, []
    for problem in bounded_instances():
        began = clock.now()
        bound = engine.lower_bound(problem, math.inf if problem.size <= SMALL else seconds)
        gap = 1 - bound / problem.optimum
        print(f"{problem.name:14} {problem.size:6} cities {gap:8.3%} {clock.now() - began:6.2f} s")
        if gap < 0:
            above.append(problem.name)
        if problem.size <= SMALL:
            gaps[problem.symmetric].append(gap)
    print(f"Above the optimum: {', '.join(above) or 'none'} (goal: none)")
    print(f"Median gap, {len(gaps[True])} symmetric: {median(gaps[True]):.2%} (goal: 1.5% or less)")
    print(f"Median gap, {len(gaps[False])} asymmetric: {median(gaps[False]):.2%}")


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))

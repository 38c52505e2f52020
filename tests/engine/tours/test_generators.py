from itertools import permutations

import numpy as np
import pytest

from engine import InputError
from engine.tours.generators import circle, clustered, grid, uniform


@pytest.mark.parametrize(
    "problem",
    [*map(circle, [1, 2, 3, 7]), grid(1, 1), grid(1, 5), grid(2, 3), grid(3, 3)],
    ids=lambda problem: problem.name,
)
def test_the_stated_optimum_is_that_of_trying_every_tour(problem):
    tours = np.array([(0, *rest) for rest in permutations(range(1, problem.size))])
    legs = problem.points[tours] - problem.points[np.roll(tours, 1, axis=1)]
    assert np.linalg.norm(legs, axis=2).sum(axis=1).min() == pytest.approx(problem.optimum)


@pytest.mark.parametrize("make", [circle, uniform, clustered])
def test_the_seed_fixes_the_cities_and_the_size_is_limited(make):
    assert make(30, 1).points.tolist() == make(30, 1).points.tolist() != make(30, 2).points.tolist()
    for size in (0, 10**12):
        with pytest.raises(InputError, match="from 1 to"):
            make(size)

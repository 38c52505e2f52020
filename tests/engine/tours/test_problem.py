import numpy as np
import pytest

import engine
from engine.base.arrays import CITY
from engine.tours.metrics import tour_lengths
from tests.tours import are_tours, edges, one_way, scattered

SQUARE = engine.TourProblem("square", points=[(0, 0), (10, 0), (10, 10), (0, 10)])


def test_a_tour_may_end_where_it_began():
    assert SQUARE.length([1, 2, 3, 4, 1]) == 40


@pytest.mark.parametrize(
    ("tour", "words"),
    [
        ([1, 2, 2, 4], "city 2 more than once"),
        ([1, 2, 4], "city 3 is missing"),
        ([0, 1, 2, 3], "0"),
    ],
)
def test_a_bad_tour_is_refused(tour, words):
    with pytest.raises(engine.InputError, match=words):
        SQUARE.length(tour)


def test_small_coordinates_are_not_rounded_away():
    problem = engine.TourProblem("small", points=[(0, 0), (0.3, 0.3), (0.3, 0), (0, 0.3)])
    assert engine.solve(problem).best == pytest.approx(1.2)


def test_great_circles_cross_the_date_line():
    problem = engine.TourProblem("pacific", metric="great-circle", points=[(0, 179.5), (0, -179.5)])
    assert problem.length([1, 2]) == pytest.approx(2 * 111.195, abs=0.01)


def test_a_table_gives_the_very_same_lengths():
    problem, lengths = scattered(301), np.empty(1)
    tour = np.random.default_rng(1).permutation(301).astype(CITY)
    tour_lengths(problem._tabulated, tour[None], lengths)
    assert lengths[0] == problem.length(list(tour + 1))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"points": [(0, 0), (np.nan, 1)]}, "City 2"),
        ({"points": [(0, 0), (1e200, 1)]}, "City 2"),
        ({"points": np.empty((0, 2))}, "from 1 to"),
        ({"metric": "matrix", "matrix": np.ones((2, 3))}, "square"),
        ({"metric": "great-circle", "points": [(0, 0), (91, 0)]}, "latitude of city 2"),
    ],
)
def test_bad_cities_are_refused(options, words):
    with pytest.raises(engine.InputError, match=words):
        engine.TourProblem("bad", **options)


@pytest.mark.parametrize(
    ("fixed", "words"),
    [
        (((0, 1), (0, 2), (0, 3)), "too many at city 1"),
        (((0, 1), (1, 2), (2, 0)), "closes a loop"),
        (((0, 9),), "from 1 to 5"),
    ],
)
def test_impossible_fixed_edges_are_refused(fixed, words):
    with pytest.raises(engine.InputError, match=words):
        scattered(5, fixed_edges=fixed)


@pytest.mark.parametrize("make", [scattered, one_way])
@pytest.mark.parametrize("count", [1, 4, 8, 9])
def test_repair_brings_in_the_fixed_edges_and_then_changes_nothing(make, count):
    rng = np.random.default_rng(count)
    directed = make is one_way
    fixed = sorted(edges(rng.permutation(9), directed))[:count]
    problem = make(9, fixed_edges=tuple(fixed))
    once = problem.repair({"tour": np.array([rng.permutation(9) for _ in range(50)], CITY)})
    assert are_tours(once["tour"])
    for first, second in zip(once["tour"], problem.repair(once)["tour"], strict=True):
        assert set(fixed) <= edges(first, directed) == edges(second, directed)


@pytest.mark.parametrize("size", [2, 30, 400])
def test_neighbours_are_the_nearest_in_order(size):
    problem = scattered(size)
    apart = np.linalg.norm(problem.points[:, None] - problem.points[None], axis=2)
    near = problem.neighbours
    assert near.costs == pytest.approx(np.take_along_axis(apart, near.cities, 1))
    assert near.costs[:, :5] == pytest.approx(np.sort(apart)[:, 1:6])

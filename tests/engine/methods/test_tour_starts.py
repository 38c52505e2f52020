import numpy as np
import pytest

import engine
from tests.tours import are_tours, breeder_for, edges, one_way, scattered

MEASURED = ["nearest-neighbour", "greedy-edge"]


def first_tours(problem, start, count=6, **settings):
    named = {f"start.{name}": value for name, value in settings.items()}
    breeder = breeder_for(problem, {"start": start} | named)
    tours = breeder.recipe.start.create(count, breeder)[""]
    assert are_tours(tours)
    return tours


@pytest.mark.parametrize("start", [*MEASURED, "space-filling"])
@pytest.mark.parametrize("size", [1, 2, 3, 9])
@pytest.mark.parametrize("is_open", [False, True])
def test_tiny_sets(start, size, is_open):
    problem = scattered(size, open=is_open)
    assert first_tours(problem, start).shape == (6, problem.nodes)


@pytest.mark.parametrize(
    ("start", "most"), [("nearest-neighbour", 1.45), ("greedy-edge", 1.3), ("space-filling", 1.45)]
)
def test_tours_are_short_and_differ(start, most):
    problem = scattered(2000)
    expected_optimum = 0.7124 * 100 * 2000**0.5
    lengths = [problem.length(list(tour + 1)) for tour in first_tours(problem, start)]
    assert max(lengths) < most * expected_optimum
    assert len(set(lengths)) == len(lengths)


@pytest.mark.parametrize("make", [scattered, one_way])
def test_without_noise_each_step_goes_to_the_nearest_city_left(make):
    problem = make(13)
    table = problem.costs.table
    for tour in first_tours(problem, "nearest-neighbour", noise=0):
        for stop in range(12):
            assert table[tour[stop], tour[stop + 1]] == table[tour[stop], tour[stop + 1 :]].min()


def test_without_blur_the_tour_is_the_greedy_one():
    problem = engine.TourProblem("row", points=[(0, 0), (1, 0), (3, 0), (3, 4), (-5, 0)])
    for tour in first_tours(problem, "greedy-edge", blur=0):
        assert edges(tour) == edges([4, 0, 1, 2, 3])


def test_greedy_edges_keep_their_direction():
    ring = np.random.default_rng(1).permutation(30)
    matrix = np.full((30, 30), 9.0)
    matrix[ring, np.roll(ring, -1)] = 1
    problem = engine.TourProblem("ring", metric="matrix", matrix=matrix)
    for tour in first_tours(problem, "greedy-edge"):
        assert edges(tour, directed=True) == edges(ring, directed=True)

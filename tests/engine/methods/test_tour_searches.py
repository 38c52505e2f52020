import itertools

import numpy as np
import pytest

import engine
from engine.base.arrays import CITY
from tests.tours import are_tours, breeder_for, one_way, scattered

SEARCHES = [
    {"local-search": "2-opt"},
    {"local-search": "or-opt"},
    {"local-search": "or-opt", "local-search.two-opt": False},
]


def improved(problem, settings, tours):
    breeder = breeder_for(problem, settings)
    before = breeder.evaluate({"": np.array(tours, CITY)})
    after = breeder.recipe.local_search.improve(before.take(np.arange(len(tours))), breeder)
    assert are_tours(after.genes[""])
    assert (after.values <= before.values + 1e-9).all()
    return before, after, breeder


def random_tours(size, count=30):
    rng = np.random.default_rng(5)
    return [rng.permutation(size) for _ in range(count)]


@pytest.mark.parametrize("settings", SEARCHES)
@pytest.mark.parametrize("make", [scattered, one_way])
@pytest.mark.parametrize("size", [1, 2, 3, 4, 5, 8, 80])
def test_a_search_shortens_tours_and_counts_its_moves(settings, make, size):
    before, after, breeder = improved(make(size), settings, random_tours(size))
    if size == 80:
        assert after.values.mean() < 0.7 * before.values.mean()
        assert breeder.tally.evaluations > 30 * size


def test_two_opt_finds_the_circle():
    angles = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    problem = engine.TourProblem("circle", points=np.column_stack([np.cos(angles), np.sin(angles)]))
    settings = {"local-search": "2-opt", "local-search.neighbours": 12}
    _, after, _ = improved(problem, settings, random_tours(16))
    assert np.median(after.values) == pytest.approx(problem.length(range(1, 17)))


@pytest.mark.parametrize("settings", SEARCHES)
def test_tied_moves_end_from_every_start(settings):
    problem = engine.TourProblem("ties", points=[(0, 0), (1, 1), (2, 0), (3, 1), (1, -1), (2, 2)])
    _, after, _ = improved(problem, settings, list(itertools.permutations(range(6))))
    assert after.values.min() == pytest.approx(8.485281)


@pytest.mark.parametrize("size", [50, 1500])
def test_cities_all_on_one_point(size):
    result = engine.solve(engine.TourProblem("point", points=np.ones((size, 2))), seed=1)
    assert result.best == 0
    assert sorted(result.solution) == list(range(1, size + 1))


def test_duplicate_cities(data):
    result = engine.solve(data / "waterloo/lu980.tsp", seed=1, generations=60)
    assert result.best < 1.02 * 11340

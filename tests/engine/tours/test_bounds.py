import itertools

import numpy as np
import pytest

import engine
from engine.tours.bounds.lower import MOST_DIRECTED, MOST_SYMMETRIC, verdict
from tests.tours import one_way, scattered

RULES = [
    {},
    {"fixed_edges": ((0, 1), (1, 4))},
    {"forbidden_edges": ((0, 1), (2, 3), (4, 2), (5, 0))},
    {"open": True},
    {"open": True, "start": 2, "forbidden_edges": ((2, 1),)},
    {"start": 2, "end": 5, "fixed_edges": ((0, 3),)},
]


def signed(size, seed, **options):
    matrix = np.random.default_rng(seed).normal(size=(size, size))
    return engine.TourProblem("signed", metric="matrix", matrix=matrix + matrix.T, **options)


def best_allowed(problem):
    routes = itertools.permutations(range(1, problem.size + 1))
    return next(
        problem.length(route)
        for route in sorted(routes, key=problem.length)
        if not problem.broken_rules(route)
    )


@pytest.mark.parametrize("make", [scattered, one_way, signed])
@pytest.mark.parametrize("rules", RULES)
def test_the_bound_is_true_and_mostly_exact_on_small_sets(make, rules):
    problems = [make(6, seed, **rules) for seed in range(5)]
    slack = np.array([best_allowed(one) - engine.lower_bound(one) for one in problems])
    assert (slack >= 0).all()
    assert np.median(slack) < 1e-6


@pytest.mark.parametrize("make", [scattered, one_way])
@pytest.mark.parametrize("size", [1, 2, 3])
@pytest.mark.parametrize("is_open", [False, True])
def test_tiny_sets(make, size, is_open):
    problem = make(size, open=is_open)
    assert engine.lower_bound(problem) == pytest.approx(best_allowed(problem), abs=1e-9)


def test_cities_all_on_one_point():
    assert engine.lower_bound(engine.TourProblem("point", points=np.ones((30, 2)))) == 0


@pytest.mark.parametrize("name", ["tsplib/p654.tsp", "tsplib/gr96.tsp", "atsp/p43.atsp"])
def test_bounds_rise_to_just_below_the_optimum(data, name):
    problem = engine.load(data / name)
    bounds = [bound for bound in engine.lower_bounds(problem) if bound is not None]
    assert bounds == sorted(bounds)
    assert engine.lower_bound(problem, seconds=0) == bounds[0] < bounds[-1]
    assert 0.985 * problem.optimum < bounds[-1] <= problem.optimum
    assert bounds[-1].is_integer()


def test_refusals():
    with pytest.raises(engine.InputError, match="only for a set of cities"):
        engine.lower_bound(engine.load("sphere"))
    for problem in (scattered(MOST_SYMMETRIC + 1), one_way(MOST_DIRECTED + 1)):
        with pytest.raises(engine.InputError, match=f"up to {problem.size - 1:,} cities"):
            engine.lower_bound(problem)


@pytest.mark.parametrize(
    ("length", "bound", "words"),
    [
        (100, 100, "optimal"),
        (0, 0, "optimal"),
        (100.001, 100, "at most 0.01% above optimal"),
        (250.5, 100, "at most 151% above optimal"),
        (1e10 + 1, 1e10, "at most 0.01% above optimal"),
        (5, -3, ""),
    ],
)
def test_a_verdict_never_flatters(length, bound, words):
    assert verdict(length, bound) == words

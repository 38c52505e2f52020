import numpy as np
import pytest

import engine
from engine.base.arrays import CITY
from tests.engine.methods.test_tour_searches import improved, random_tours
from tests.tours import are_tours, breeder_for, child_of, edges, one_way, scattered, shortest

LK = {"local-search": "lin-kernighan"}
KICKED = LK | {"local-search.kicks": 3}


def length(problem, tour):
    return problem.length([int(city) + 1 for city in tour])


@pytest.mark.parametrize("make", [scattered, one_way])
@pytest.mark.parametrize("size", [1, 2, 3, 4, 5, 7, 12, 200])
@pytest.mark.parametrize("polished", [False, True])
def test_gpx_inherits_every_edge_and_is_no_longer_than_either_parent(make, size, polished):
    problem, tours = make(size), random_tours(size, 60)
    if polished:
        tours = improved(problem, {"local-search": "or-opt"}, tours)[1].genes[""]
    breeder, wins = breeder_for(problem, {"crossover": "gpx"}), 0
    for parents in zip(tours[::2], tours[1::2], strict=True):
        child = child_of(breeder, *parents)
        assert are_tours(child[None])
        hers, his, own = (edges(tour, not problem.symmetric) for tour in (*parents, child))
        assert hers & his <= own <= hers | his
        gain = min(length(problem, parent) for parent in parents) - length(problem, child)
        assert gain > -1e-9
        wins += gain > 1e-9
    assert wins > 5 or not (polished and size == 200 and problem.symmetric)


@pytest.mark.parametrize("directed", [False, True])
def test_gpx_fuses_the_two_halves_of_a_double_bridge(directed):
    """Each parent is the best tour but for one double bridge, whose cycles fail alone."""
    best = np.arange(40)
    matrix = np.full((40, 40), 10.0)
    matrix[best, np.roll(best, -1)] = 1
    matrix = matrix if directed else np.minimum(matrix, matrix.T)
    problem = engine.TourProblem("ring", metric="matrix", matrix=matrix)
    mother = np.r_[0:3, 11:15, 7:11, 3:7, 15:40]
    child = child_of(breeder_for(problem, {"crossover": "gpx"}), mother, (mother + 20) % 40)
    assert length(problem, child) == 40


@pytest.mark.parametrize("settings", [LK, KICKED, KICKED | {"local-search.depth": 1}])
@pytest.mark.parametrize("make", [scattered, one_way])
@pytest.mark.parametrize("size", [1, 2, 3, 4, 5, 8])
def test_lin_kernighan_solves_tiny_sets(settings, make, size):
    _, after, _ = improved(make(size), settings, random_tours(size))
    assert after.values.min() == pytest.approx(shortest(make(size)))


@pytest.mark.parametrize("make", [scattered, one_way])
def test_chains_beat_or_opt_and_kicks_only_help(make):
    plain, chained, kicked = (
        improved(make(150), settings, random_tours(150, 6))[1].values
        for settings in ({"local-search": "or-opt"}, LK, KICKED)
    )
    assert kicked.mean() < chained.mean() < plain.mean()
    assert (kicked <= chained + 1e-9).all()


@pytest.mark.parametrize("make", [scattered, one_way])
def test_kicks_keep_fixed_edges(make):
    problem = make(40, fixed_edges=((0, 1), (1, 2), (7, 30)))
    tours = problem.repair({"tour": np.array(random_tours(40, 5), CITY)})["tour"]
    breeder = breeder_for(problem, KICKED)
    breeder.recipe.local_search.descend(tours, problem, breeder)
    assert all(set(problem.fixed_edges) <= edges(tour, not problem.symmetric) for tour in tours)


def test_one_long_search_pulses_and_threads_change_nothing():
    problem, found, pulses = scattered(4000), [], []
    for threads in (1, 2):
        tours, breeder = np.array(random_tours(4000, 2), CITY), breeder_for(problem, LK)
        breeder.workspace.threads = threads
        breeder.workspace.pulse = lambda _, done: pulses.append(done)
        breeder.recipe.local_search.descend(tours, problem, breeder)
        found.append(tours)
    assert (found[0] == found[1]).all()
    assert len(pulses) > 4
    assert 0 <= min(pulses) < max(pulses) <= 1


@pytest.mark.parametrize("make", [scattered, one_way])
def test_together_they_solve_an_open_route_with_rules(make):
    problem = make(40, start=3, end=9, fixed_edges=((0, 1),), forbidden_edges=((3, 4), (1, 2)))
    settings = KICKED | {"crossover": "gpx", "local-search.share": 0.5, "population": 10}
    result = engine.solve(problem, "classic", settings, seed=1, generations=3)
    assert not problem.broken_rules(result.solution)
    assert 1 <= result.best / engine.lower_bound(problem) < 1.04

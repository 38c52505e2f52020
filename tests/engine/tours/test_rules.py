from dataclasses import replace
from itertools import pairwise, permutations

import numpy as np
import pytest

import engine
from engine.recipes.form import slots
from tests.tours import one_way, scattered

RULES = [
    {"open": True},
    {"open": True, "start": 3},
    {"end": 2},
    {"start": 5, "end": 1},
    {"start": 4, "fixed_edges": ((0, 3), (5, 2))},
    {"forbidden_edges": "best"},
    {"start": 1, "end": 4, "fixed_edges": ((2, 6),), "forbidden_edges": "best"},
]


def legs(problem, route):
    found = set(pairwise(route if problem.open else (*route, route[0])))
    return found | {(b, a) for a, b in found} if problem.symmetric else found


def allowed(problem, route):
    used = legs(problem, route)
    return (
        problem.start in (None, route[0])
        and problem.end in (None, route[-1])
        and used >= set(problem.fixed_edges)
        and not used & set(problem.forbidden_edges)
    )


def brute_force(problem):
    """The best length and route, measured without the engine."""
    table = problem.matrix
    if table is None:
        table = np.linalg.norm(problem.points[:, None] - problem.points, axis=2)
    routes = np.array(list(permutations(range(problem.size))))
    lengths = table[routes, np.roll(routes, -1, 1)][:, : problem.size - problem.open].sum(axis=1)
    best = next(row for row in lengths.argsort() if allowed(problem, routes[row].tolist()))
    return lengths[best], routes[best].tolist()


def ruled(make, rules, seed):
    """A problem in which "best" forbids edges of the route that would otherwise win."""
    problem = make(7, seed, **(rules | {"forbidden_edges": ()}))
    if "forbidden_edges" not in rules:
        return problem
    used = list(pairwise(brute_force(problem)[1]))
    free = [edge for edge in used if not {edge, edge[::-1]} & set(problem.fixed_edges)]
    return replace(problem, forbidden_edges=tuple(free[::2]))


def check(problem, result):
    assert result.feasible and allowed(problem, [city - 1 for city in result.solution])
    assert result.best == pytest.approx(brute_force(problem)[0])
    assert result.best == pytest.approx(problem.length(result.solution))


@pytest.mark.parametrize("make", [scattered, one_way])
@pytest.mark.parametrize("preset", ["best", "classic"])
@pytest.mark.parametrize("case", range(len(RULES)))
def test_presets_match_brute_force(make, preset, case):
    problem = ruled(make, RULES[case], case)
    check(problem, engine.solve(problem, preset, seed=1, generations=60, threads=1))


@pytest.mark.parametrize("make", [scattered, one_way])
def test_every_encoding_keeps_the_rules(make):
    problem = ruled(make, RULES[-1], 9)
    recipe = engine.make_recipe(problem, "classic")
    for encoding in next(s for s in slots(problem, recipe) if s.key == "encoding").options:
        settings = {"encoding": encoding.name}
        check(problem, engine.solve(problem, "classic", settings, seed=1, generations=40))


@pytest.mark.parametrize("size", [1, 2, 3])
def test_tiny_open_routes(size):
    problem = scattered(size, open=True, start=size - 1)
    check(problem, engine.solve(problem, seed=1, generations=3))


@pytest.mark.parametrize("ends", [{}, {"start": 1299}, {"start": 1299, "end": 0}])
def test_a_long_open_route_needs_no_table(ends):
    points = np.column_stack([np.arange(1300.0), np.zeros(1300)])
    rules = {"open": True, "forbidden_edges": ((600, 601),)} | ends
    problem = engine.TourProblem("line", points=points, **rules)
    result = engine.solve(problem, settings={"population": 10}, seed=1, generations=20)
    assert problem.costs.table.size == 0
    assert result.feasible and not problem.broken_rules(result.solution)
    assert 1301 <= result.best < 1400


def test_an_unavoidable_forbidden_edge_is_infeasible():
    apart = tuple((a, b) for a in range(3) for b in range(3, 6))
    problem = scattered(6, forbidden_edges=apart)
    result = engine.solve(problem, seed=1, generations=10)
    assert not result.feasible
    assert result.best == pytest.approx(problem.length(result.solution))
    assert len(problem.broken_rules(result.solution)) == 2


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"open": True, "start": 1, "end": 1}, "both start and end at 2"),
        ({"start": 7}, "from 1 to 5"),
        ({"end": 0, "fixed_edges": ((0, 1), (0, 2))}, "at city 1, where the route ends"),
        ({"start": 0, "end": 2, "fixed_edges": ((0, 1), (1, 2))}, "joins the start to the end"),
        ({"open": True, "fixed_edges": ((0, 1), (1, 2), (0, 2))}, "open route cannot"),
        ({"fixed_edges": ((0, 1),), "forbidden_edges": ((1, 0),)}, "both fixed and forbidden"),
        ({"forbidden_edges": ((0, 1), (0, 2), (3, 0))}, "at city 1 are forbidden"),
    ],
)
def test_contradictions_are_refused_with_their_cause(rules, words):
    with pytest.raises(engine.InputError, match=words):
        scattered(5, **rules)


def test_an_end_at_the_start_is_a_closed_tour():
    assert not scattered(5, start=2, end=2).open


def test_miles():
    problem = engine.TourProblem("two", metric="great-circle", points=[(0, 0), (1, 0)], unit="mi")
    assert problem.length([1, 2]) == pytest.approx(2 * 69.093, abs=0.01)
    assert problem.quantity == "Straight-line length (mi)"

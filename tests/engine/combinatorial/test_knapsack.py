import numpy as np
import pytest

import engine
from engine.base.errors import Interrupted
from engine.combinatorial.knapsack import Knapsack

OPTIMA = (87, 71)
SMALL = {"values": [5, 4, 3], "weights": [[4, 3, 2], [1, 9, 1]], "capacities": [6, 9]}


def oscillating(preset="classic", seed=0, **settings):
    problem = engine.load("oscillating-knapsack")
    return engine.Run(problem, engine.make_recipe(problem, preset, settings, seed=seed))


def shortfalls(run, generations=200):
    found = []
    for generation in range(generations):
        run.step()
        best = run.state.best
        found.append(OPTIMA[generation // 15 % 2] - best.value * best.feasible)
    return np.array(found)


@pytest.mark.parametrize("preset", ["best", "classic"])
def test_every_limit_is_respected(preset):
    problem = Knapsack("small", **SMALL)
    result = engine.solve(problem, preset, seed=1, generations=5)
    assert (result.best, result.solution) == (8, {"packed": [1, 0, 1]})
    assert problem.table(result.solution).rows == [(1, 5, 4, 1), (3, 3, 2, 1)]


def test_rounding_does_not_burst_the_sack():
    problem = Knapsack("tenths", values=[1, 1], weights=[0.1, 0.2], capacities=0.3)
    assert engine.solve(problem, "classic", seed=1, generations=1).best == 2


@pytest.mark.parametrize(
    "fault",
    [
        {"values": [1, 2]},
        {"values": [1, 2, np.nan]},
        {"weights": [[1, 2, 3], [1]]},
        {"capacities": []},
        {"period": 0},
        {"capacities": [[1, 2], [3, 4]], "optimum": 3},
    ],
)
def test_a_faulty_knapsack_is_refused(fault):
    with pytest.raises(engine.InputError):
        Knapsack("faulty", **SMALL | fault)


def test_the_samples_optima_are_as_stated():
    problem = engine.load("oscillating-knapsack")
    every = np.arange(2**17)[:, None] >> np.arange(17) & 1
    loads, values = every @ problem.weights[0], every @ problem.values
    assert tuple(values[loads <= limit].max() for limit in problem.capacities[:, 0]) == OPTIMA


def test_the_best_follows_the_capacity():
    gaps = shortfalls(oscillating("best"), 90)
    assert gaps.min() == 0 and gaps[14::15].max() <= 1


def test_survivors_are_scored_again_when_the_capacity_changes():
    run = oscillating("best", scheme="plus")
    run.advance_to(15)
    population = run.state.population
    loads = run.genome.decode(population.genes)["packed"] @ run.problem.weights[0]
    assert population.violations == pytest.approx((loads - 60).clip(min=0))
    assert run.state.best.generation == 15


def test_an_interrupted_change_leaves_the_old_best(monkeypatch):
    def interrupt(*_):
        raise Interrupted

    run = oscillating("best")
    run.advance_to(29)
    monkeypatch.setattr(type(run.recipe.scheme), "advance", interrupt)
    run.step()
    assert run.snapshot().best is run.state.best


def test_diploids_recover_from_a_change_sooner():
    haploid, diploid = (
        np.mean([shortfalls(oscillating(seed=seed, encoding=name))[60::15] for seed in range(5)])
        for name in ("binary", "diploid")
    )
    assert diploid < 0.7 * haploid


def test_a_packing_is_written_as_a_table_that_names_a_broken_limit(tmp_path):
    engine.write_solution(tmp_path / "a.csv", Knapsack("small", **SMALL), {"packed": [1, 0, 0]})
    assert (tmp_path / "a.csv").read_text().splitlines()[1:] == ["1,5.0,4.0,1.0"]
    engine.write_solution(tmp_path / "a.csv", Knapsack("small", **SMALL), {"packed": [1, 1, 0]})
    assert "NOT FEASIBLE: The weight is at most 6,1.0" in (tmp_path / "a.csv").read_text()

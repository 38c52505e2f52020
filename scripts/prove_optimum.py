"""Proves a small symmetric problem's optimum: python -m scripts.prove_optimum PROBLEM

This is the integer program of Dantzig, Fulkerson and Johnson (1954): every city has two edges, and
each subtour that turns up is forbidden. It shares no search with the engine.
"""

import sys

import numpy as np
from scipy.optimize import LinearConstraint, milp
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components

from engine import TourProblem, load
from engine.tours.metrics import cost_table


def shortest_length(problem: TourProblem) -> float:
    size = problem.size
    tails, heads = np.triu_indices(size, 1)
    table = cost_table(problem.true_costs, size)
    costs, cities = table[tails, heads], np.arange(size)[:, None]
    rules = [LinearConstraint(csr_array((tails == cities) | (heads == cities)), 2, 2)]
    # Most subtours already show in the relaxation, which is far cheaper to solve.
    for whole in (0, 1):
        while True:
            options = {"mip_rel_gap": 0}
            found = milp(
                costs, constraints=rules, integrality=whole, bounds=(0, 1), options=options
            )
            used = found.x > 1e-3
            edges = coo_array((found.x[used], (tails[used], heads[used])), (size, size))
            count, subtours = connected_components(edges, directed=False)
            if count == 1:
                break
            for inside in subtours == np.arange(count)[:, None]:
                side = inside if 2 * inside.sum() <= size else ~inside
                within = csr_array([side[tails] & side[heads]])
                rules.append(LinearConstraint(within, ub=side.sum() - 1))
    return float(costs[used].sum())


if __name__ == "__main__":
    problem = load(sys.argv[1])
    assert isinstance(problem, TourProblem) and problem.symmetric and not problem.fixed_edges
    print(f"optimum = {shortest_length(problem)!r}")

"""The `best` preset on BBOB's 24 functions, beside restarted CMA-ES and pymoo's GA.

python -m tests.benchmarks.bbob [--variables 5 10 20] [--solvers best cma pymoo] [--each]

A run has 10,000 evaluations for each variable. Its score is the share that it reaches of 51
targets, log-spaced from 1e2 to 1e-8 above the optimum. The preset's settings were chosen on
instances 1 to 3. The peers take minutes, as most of their time is spent in Python.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from itertools import product

import ioh
import numpy as np
from threadpoolctl import threadpool_limits

import engine
from engine.problem import Scores
from engine.variables import Variable

TARGETS = np.logspace(2, -8, 51)
GOAL = 0.78


class Finished(Exception):
    """The budget is spent, or the last target is reached."""


class Referee:
    """Scores points, and looks at none beyond the budget."""

    def __init__(self, function, instance, variables):
        self.function = ioh.get_problem(function, instance, variables)
        self.size, self.left, self.gap = variables, 10_000 * variables, np.inf

    def __call__(self, points):
        values = np.array(self.function(points[: self.left].tolist()))
        self.left -= len(values)
        self.gap = min(self.gap, values.min() - self.function.optimum.y)
        if not self.left or self.gap <= TARGETS[-1]:
            raise Finished
        return values


class BlackBox(engine.Problem):
    name = "BBOB"
    traits = frozenset({"variables", "reals"})

    def __init__(self, referee):
        self.referee = referee

    @property
    def variables(self):
        return (Variable("x", "real", self.referee.size, -5, 5),)

    def score(self, solutions, context):
        values = self.referee(solutions["x"])
        return Scores(values, np.zeros(len(values)))

    def report(self, solution):
        return solution["x"][0].tolist()

    def summary(self):
        return {}


def best(referee, seed):
    engine.solve(BlackBox(referee), "best", seed=seed, evaluations=referee.left, threads=1)


def cma(referee, seed):
    from cma import CMAEvolutionStrategy

    rng, size = np.random.default_rng(seed), 4 + int(3 * np.log(referee.size))
    while True:
        options = {"popsize": size, "bounds": [-5, 5], "verbose": -9, "seed": seed + size}
        strategy = CMAEvolutionStrategy(rng.uniform(-4, 4, referee.size), 2, options)
        while not strategy.stop():
            points = strategy.ask()
            strategy.tell(points, referee(np.array(points)).tolist())
        size *= 2


def pymoo(referee, seed):
    from pymoo.algorithms.soo.nonconvex.ga import GA
    from pymoo.core.problem import Problem
    from pymoo.optimize import minimize

    class Batch(Problem):
        def _evaluate(self, points, out):
            out["F"] = referee(points)

    minimize(Batch(referee.size, xl=-5, xu=5), GA(), ("n_eval", referee.left), seed=seed)


SOLVERS = {solver.__name__: solver for solver in (best, cma, pymoo)}


def score(job):
    solver, variables, function, instance = job
    referee = Referee(function, instance, variables)
    with suppress(Finished), threadpool_limits(1):
        SOLVERS[solver](referee, 100 * instance + function)
    return (referee.gap <= TARGETS).mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--variables", type=int, nargs="+", default=[10])
    parser.add_argument("--instances", type=int, nargs="+", default=range(11, 16))
    parser.add_argument("--solvers", nargs="+", choices=SOLVERS, default=["best"])
    parser.add_argument("--jobs", type=int, help="processes; the default is every core")
    parser.add_argument("--each", action="store_true", help="show each function's score")
    options = parser.parse_args()
    print(f"The goal for `best` in 10 variables is {GOAL}, on instances 11 to 15.")
    with ProcessPoolExecutor(options.jobs) as pool:
        for variables, solver in product(options.variables, options.solvers):
            jobs = product([solver], [variables], range(1, 25), options.instances)
            scores = np.reshape(list(pool.map(score, jobs)), (24, -1)).mean(axis=1)
            print(f"{variables:3} variables  {solver:6}{scores.mean():.3f}", flush=True)
            if options.each:
                print("   ", *(f"f{n}={share:.2f}" for n, share in enumerate(scores, 1)))


if __name__ == "__main__":
    main()

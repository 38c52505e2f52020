"""A real-coded generational GA on a typed formula, beside pygmo's `sga`, which is C++.

python -m tests.benchmarks.rastrigin

Both run 200 individuals on Rastrigin in 30 variables, with tournaments of 3, SBX at 0.9 and
polynomial mutation at 1/30 for each gene.
"""

import statistics
import time

import pygmo

import engine

SIZE = 30
GENERATIONS = 2000
ROUNDS = 7
GOAL = 2


def pygmo_run(seed):
    settings = {"cr": 0.9, "eta_c": 15, "m": 1 / SIZE, "param_m": 20, "param_s": 3, "seed": seed}
    sga = pygmo.sga(GENERATIONS, crossover="sbx", mutation="polynomial", **settings)
    population = pygmo.population(pygmo.rastrigin(SIZE), 200, seed=seed)
    return pygmo.algorithm(sga).evolve(population).champion_f[0]


def our_run(seed):
    formula = f"10 * {SIZE} + sum(x^2 - 10 * cos(2 * pi * x))"
    problem = engine.ObjectiveProblem(formula, f"x[{SIZE}]=-5.12..5.12")
    return engine.solve(problem, "classic", seed=seed, generations=GENERATIONS, threads=1).best


def timed(run, seed):
    began = time.process_time()
    best = run(seed)
    return GENERATIONS / (time.process_time() - began), best


def main():
    our_run(0)
    rounds = [(*timed(pygmo_run, seed), *timed(our_run, seed)) for seed in range(ROUNDS)]
    theirs, their_best, ours, our_best = map(statistics.median, zip(*rounds, strict=True))
    print(f"{'':10}{'generations/s':>14}{'best':>10}")
    print(f"{'pygmo':10}{theirs:14,.0f}{their_best:10.2g}")
    print(f"{'classic':10}{ours:14,.0f}{our_best:10.2g}")
    print(f"The lead is {ours / theirs:.2f}×, and the goal {GOAL}×.")


if __name__ == "__main__":
    main()

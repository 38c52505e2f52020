"""Generations a second of the `classic` preset, beside the same algorithm in DEAP.

python -m tests.benchmarks.classic
"""

import array
import random
import statistics
import time

import numpy as np
from deap import algorithms, base, creator, tools

import engine
from tests.benchmarks.common import instance

ROUNDS = 5
GOALS = {"kroA100": (60, 40), "pr1002": (100, 8)}
"""For each instance: the lead to reach, and how many generations DEAP is timed over."""

creator.create("Length", base.Fitness, weights=(-1.0,))
# Arrays are DEAP's quickest individuals: they copy twice as fast as lists.
creator.create("Tour", array.array, typecode="i", fitness=creator.Length)


def deap_rate(problem, generations):
    gaps = problem.points[:, None] - problem.points[None]
    table = np.floor(np.hypot(gaps[..., 0], gaps[..., 1]) + 0.5)

    def length(tour):
        cities = np.frombuffer(tour, np.int32)
        return (table[cities[:-1], cities[1:]].sum() + table[cities[-1], cities[0]],)

    toolbox = base.Toolbox()
    toolbox.register("evaluate", length)
    toolbox.register("select", tools.selTournament, tournsize=3)
    toolbox.register("mate", tools.cxOrdered)
    toolbox.register("mutate", tools.mutInversion)
    measures = tools.Statistics(lambda tour: tour.fitness.values)
    for measure in (np.min, np.mean, np.max):
        measures.register(measure.__name__, measure)
    cities = range(problem.size)
    population = [creator.Tour(random.sample(cities, problem.size)) for _ in range(200)]
    began = time.perf_counter()
    algorithms.eaSimple(population, toolbox, 0.9, 0.2, generations, measures, verbose=False)
    return generations / (time.perf_counter() - began)


def our_rate(problem, seed):
    began = time.perf_counter()
    result = engine.solve(problem, "classic", seed=seed, generations=3000)
    return result.generations / (time.perf_counter() - began)


def main():
    print(f"{'instance':10}{'DEAP':>10}{'classic':>10}{'lead':>8}{'goal':>6}")
    for name, (goal, generations) in GOALS.items():
        problem = instance(name)
        engine.solve(problem, "classic", generations=200)
        pairs = [(deap_rate(problem, generations), our_rate(problem, s)) for s in range(ROUNDS)]
        theirs, ours = map(statistics.median, zip(*pairs, strict=True))
        print(f"{name:10}{theirs:10,.1f}{ours:10,.0f}{ours / theirs:7.0f}×{goal:5}×")


if __name__ == "__main__":
    main()

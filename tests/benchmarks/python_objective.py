"""A Python objective that takes 10 ms, on one core and on two.

python -m tests.benchmarks.python_objective [--evaluations 600]

The objective computes for its 10 ms rather than sleeping. The run's own clock leaves out the start
of the child processes; the wall clock has it.
"""

import argparse
import time

import engine

GOAL = 1.8


def slow_rosenbrock(x):
    until = time.thread_time() + 0.01
    while time.thread_time() < until:
        pass
    return (100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2).sum()


def timed(problem, preset, threads, evaluations):
    began = time.perf_counter()
    result = engine.solve(problem, preset, seed=1, evaluations=evaluations, threads=threads)
    return result.seconds, time.perf_counter() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--evaluations", type=int, default=600)
    evaluations = parser.parse_args().evaluations
    problem = engine.ObjectiveProblem(slow_rosenbrock, "x[10]=-2..2")
    print(f"{'':10}{'1 core':>8}{'2 cores':>9}{'gain':>7}{'by the wall clock':>19}   goal {GOAL}×")
    for preset in ("best", "classic"):
        engine.solve(problem.changed(objective="sum(x^2)"), preset, seed=1, evaluations=5000)
        (one, one_wall), (two, two_wall) = (timed(problem, preset, n, evaluations) for n in (1, 2))
        print(f"{preset:10}{one:7.2f}s{two:8.2f}s{one / two:6.2f}×{one_wall / two_wall:18.2f}×")


if __name__ == "__main__":
    main()

"""`best` on tours, apart from the race in `optimum`.

python -m tests.benchmarks.tours [--lkh PATH] [PART ...]

The parts are elkai, early, asymmetric, unaided, large and million.
"""

import argparse
import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

import engine
from engine.tours.metrics import tabulate
from tests.benchmarks import peers
from tests.benchmarks.common import gap, instance, instance_path, solve

SEEDS = range(1, 6)
MONA_LISA = 5_757_191
"""The shortest tour known."""


def distances(problem, most=np.inf):
    """Whole distances for a peer, scaled down if it takes none above `most`."""
    table = np.empty((problem.size, problem.size))
    tabulate(problem.true_costs, table)
    return (table * min(1, most / table.max())).round().astype(int).tolist()


def elkai(_):
    """The optimum on every seed, sooner than one run of elkai ends."""
    from elkai import DistanceMatrix

    for name in ("berlin52", "kroA100", "lin318", "pcb442", "att532", "gr666", "rat783", "pr1002"):
        problem = instance(name)
        peer = DistanceMatrix(distances(problem))
        began = time.perf_counter()
        tour = peer.solve_tsp(runs=1)
        seconds = time.perf_counter() - began
        # Both are handed the problem in this process. A copy has no neighbour lists yet.
        runs = [vars(engine.solve(replace(problem), seed=seed)) for seed in SEEDS]
        print(
            f"{name:9} elkai {seconds:6.3f} s, "
            f"{gap(problem.length([city + 1 for city in tour]), problem.optimum):.3f}% above; "
            f"best reached the optimum on {sum(run['best'] == problem.optimum for run in runs)} "
            f"of 5 seeds, the slowest in {max(run['seconds'] for run in runs):.3f} s"
        )


def early(_):
    """The mean gap after 0.5 s and 2 s, against fast-tsp's in twice the time."""
    from fast_tsp import find_tour

    names = ("dsj1000", "u1060", "rl1304", "nrw1379", "d1655", "vm1748", "d2103", "u2319")
    for seconds in (0.5, 2):
        gaps = []
        for name in names:
            problem = instance(name)
            tour = find_tour(distances(problem, 65_535), 2 * seconds)
            theirs = problem.length([city + 1 for city in tour])
            ours = solve(instance_path(name), "--seed", 1, "--seconds", seconds).result["best"]
            gaps.append((gap(ours, problem.optimum), gap(theirs, problem.optimum)))
        ours, theirs = np.mean(gaps, axis=0)
        print(f"After {seconds} s: {ours:.3f}%; fast-tsp after {2 * seconds} s: {theirs:.3f}%")


def asymmetric(_):
    """Every asymmetric instance at its optimum within 10 s."""
    for path in sorted(instance_path("br17").parent.glob("*.atsp*")):
        runs = [solve(path, "--seed", seed, "--seconds", 10).result for seed in SEEDS]
        hits = sum(run["stopped_by"] == "optimum" for run in runs)
        print(f"{path.name:14} {hits} of 5, the slowest {max(r['seconds'] for r in runs):.2f} s")


def unaided(_):
    """Told no optimum and no limit, on about 300 cities: it ends within 2 s, at the optimum."""
    runs = []
    for name in ("gil262", "pr264", "a280", "pr299", "lin318"):
        problem = instance(name)
        for seed in range(1, 11):
            result = engine.solve(replace(problem, optimum=None), seed=seed)
            runs.append((result.seconds, result.best == problem.optimum))
    seconds, hits = zip(*runs, strict=True)
    print(f"{sum(hits)} of {len(runs)} runs ended at the optimum", end="; ")
    print(f"median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s")


def large(options):
    """usa13509 within 0.05% in 30 s; the others within 0.5% in 60 s and under 2 GB."""
    for name, seconds in (("usa13509", 30), ("pla85900", 60), ("mona-lisa100K", 60)):
        optimum = instance(name).optimum or MONA_LISA
        result, _, megabytes = solve(instance_path(name), "--seed", 1, "--seconds", seconds)
        row = f"{name:14} {seconds} s: {gap(result['best'], optimum):.3f}%, {megabytes:.0f} MB"
        if options.lkh:
            quick = {"CANDIDATE_SET_TYPE": "POPMUSIC", "INITIAL_PERIOD": 100, "TRACE_LEVEL": 1}
            best = peers.lkh(options.lkh, name, optimum, 1, seconds, **quick)[1]
            row += f"; LKH {gap(best, optimum):.3f}%" if best < np.inf else "; LKH has no tour yet"
        print(row, flush=True)


def million(_):
    """Time and memory for the first population and three generations, as the cities grow."""
    with tempfile.TemporaryDirectory() as folder:
        for size in (250_000, 500_000, 1_000_000):
            path = Path(folder, "random.csv")
            np.savetxt(path, np.random.default_rng(1).random((size, 2)) * 1e6, "%.1f", ",")
            result, _, megabytes = solve(path, "--seed", 1, "--generations", 3)
            expected = 0.7124e6 * size**0.5
            print(
                f"{size:9,} cities: {result['seconds']:5.1f} s, {megabytes:5.0f} MB, "
                f"about {gap(result['best'], expected):.1f}% above the expected optimum"
            )


PARTS = {part.__name__: part for part in (elkai, early, asymmetric, unaided, large, million)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lkh")
    parser.add_argument("parts", nargs="*", default=PARTS)
    options = parser.parse_args()
    for name in ("lin318", "br17"):
        engine.solve(instance(name))
    for name in options.parts:
        print(f"\n{PARTS[name].__doc__}")
        PARTS[name](options)


if __name__ == "__main__":
    main()

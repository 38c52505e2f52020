"""What `best` makes of the network samples, over ten seeds."""

import numpy as np

import engine

SEEDS = range(1, 11)


def runs(problem, **limits):
    return [engine.solve(problem, seed=seed, **limits) for seed in SEEDS]


def right(result):
    return result.solution["training"]["wrong"] == 0


def show(title, passed, results, goal):
    slowest = max(result.seconds for result in results)
    print(f"{title}: {sum(passed)} of 10 (goal: {goal}); slowest run {slowest:.1f} s", flush=True)


def held_out(results):
    marks = [result.solution["held_out"] for result in results]
    wrong = np.median([one["wrong"] for one in marks])
    print(f"  held out: a median of {wrong:g} of {marks[0]['patterns']} wrong")


def main():
    for name in ("xor", "adder"):
        results = runs(name)
        show(f"{name}, no wrong pattern", map(right, results), results, 9)
    nested = engine.load("xor").redesigned({"level": "structure+links+weights"})
    results = runs(nested, seconds=30, generations=8)
    small = [right(one) and sum(one.solution["neurons"]) <= 2 for one in results]
    show("xor on three levels, at most two hidden neurons in 30 s", small, results, 10)
    results = runs("hopfield", evaluations=1000)
    show("hopfield, all nine characters and their cues", map(right, results), results, 10)
    held_out(results)
    results = runs("spanish-plurals", evaluations=5000)
    print("spanish-plurals")
    held_out(results)


if __name__ == "__main__":
    main()

"""What a child costs under each scheme, and what threads do for islands."""

import time

import engine
from tests.tours import scattered

CASES = {
    "generational": {},
    "plus": {"scheme": "plus"},
    "steady-state": {"scheme": "steady-state"},
    "steady-state, mixed": {"scheme": "steady-state", "mutation": "inversion:3+exchange:1"},
    "steady-state, eax": {"scheme": "steady-state", "crossover": "eax"},
    "steady-state, 2-opt": {"scheme": "steady-state", "local-search": "2-opt"},
    "steady-state, ordinal": {"scheme": "steady-state", "encoding": "ordinal"},
    "annealing, adjacency": {"scheme": "annealing", "encoding": "adjacency"},
    "random-search": {"scheme": "random-search"},
    "hill-climbing": {"scheme": "hill-climbing"},
    "annealing": {"scheme": "annealing"},
}


def microseconds(problem, settings, threads=1, generations=40):
    """The least time that a generation of the classic preset takes, over a few rounds."""
    recipe = engine.make_recipe(problem, "classic", settings, seed=1)
    rounds = []
    with engine.Run(problem, recipe, threads=threads) as run:
        for _ in range(12):
            began = time.perf_counter()
            for _ in range(generations):
                run.step()
            rounds.append((time.perf_counter() - began) / generations * 1e6)
    return min(rounds)


def main():
    print("Microseconds a child (goal on 100 cities: under 5, which leaves no room for Python)")
    for cities in (100, 1000):
        problem = scattered(cities)
        for name, settings in CASES.items():
            print(f"{cities:5} cities  {name:22} {microseconds(problem, settings) / 200:7.2f}")
    print("Four islands on two threads, against one (goal: never under 0.95)")
    for cities in (100, 1000, 10_000):
        for name in ("generational", "steady-state"):
            problem, settings = scattered(cities), CASES[name] | {"islands": "ring"}
            generations = 20_000 // cities
            one, two = (microseconds(problem, settings, n, generations) for n in (1, 2))
            print(f"{cities:5} cities  {name:22} {one / two:7.2f}")


if __name__ == "__main__":
    main()

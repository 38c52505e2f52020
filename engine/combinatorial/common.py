"""What the combinatorial problems share: names, and a memetic `best`."""

from typing import Any

from engine.base.errors import InputError


def checked_names(names: tuple[str, ...], count: int, what: str) -> tuple[str, ...]:
    """A name for each of `count` things: those given, or else their numbers from 1."""
    if names and len(names) != count:
        raise InputError(f"There are {count:,} {what}, but {len(names):,} names for them.")
    return tuple(names) or tuple(str(number + 1) for number in range(count))


def memetic(
    search: str, crossover: str, mutation: str, population: int, restarts: int = 5
) -> dict[str, Any]:
    """Settings in which every child gets a local search, and families keep the diversity."""
    return {
        "population": population,
        "scheme": "family",
        "crossover": {"method": crossover, "rate": 1.0},
        "mutation": mutation,
        "local-search": {"method": search, "share": 1.0},
        "restarts": {"method": "growing", "patience": 15, "growth": 1.5, "largest": 200},
        "stop": {"restarts": restarts, "optimum": True},
    }

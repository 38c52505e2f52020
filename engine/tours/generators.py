"""Makes city sets of any size."""

import math
from collections.abc import Callable

import numpy as np

from engine.base.errors import InputError
from engine.tours.checks import MOST_CITIES
from engine.tours.problem import TourProblem

SIDE = 1000.0
"""The cities lie in or about a square of this side."""
_GRID_STEP = 10.0


def circle(cities: int, seed: int = 0) -> TourProblem:
    """Cities evenly spaced on a circle, in random order. The optimum is the polygon."""
    angles = 2 * np.pi * _generator(cities, seed).permutation(cities) / cities
    points = SIDE / 2 * np.column_stack([np.cos(angles), np.sin(angles)])
    optimum = cities * SIDE * math.sin(math.pi / cities) if cities > 1 else 0.0
    return TourProblem(f"circle-{cities}", points=points, optimum=optimum)


def grid(columns: int, rows: int, seed: int = 0) -> TourProblem:
    """A square lattice, in random order. An odd number of cities costs one diagonal step."""
    cities = max(columns, 0) * rows
    places = _generator(cities, seed).permutation(cities)
    points = _GRID_STEP * np.column_stack([places % columns, places // columns]).astype(np.float64)
    there_and_back = min(columns, rows) == 1
    steps = 2 * (cities - 1) if there_and_back else cities + cities % 2 * (math.sqrt(2) - 1)
    return TourProblem(f"grid-{columns}x{rows}", points=points, optimum=_GRID_STEP * steps)


def uniform(cities: int, seed: int = 0) -> TourProblem:
    """Cities scattered evenly over a square."""
    points = SIDE * _generator(cities, seed).random((cities, 2))
    return TourProblem(f"random-{cities}", points=points)


def clustered(cities: int, seed: int = 0) -> TourProblem:
    """Cities in bell-shaped clusters, whose number grows with the square root of theirs."""
    rng = _generator(cities, seed)
    centres = SIDE * rng.random((max(1, math.isqrt(cities) // 2), 2))
    spread = SIDE / 12 / math.sqrt(len(centres))
    points = rng.normal(centres[rng.integers(len(centres), size=cities)], spread)
    return TourProblem(f"clusters-{cities}", points=points)


GENERATORS: dict[str, Callable[..., TourProblem]] = {
    "circle": circle,
    "grid": grid,
    "uniform": uniform,
    "clustered": clustered,
}


def _generator(cities: int, seed: int) -> np.random.Generator:
    if not 1 <= cities <= MOST_CITIES:
        raise InputError(f"There must be from 1 to {MOST_CITIES:,} cities, not {cities:,}.")
    return np.random.default_rng(seed)

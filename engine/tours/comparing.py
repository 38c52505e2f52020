"""Routes beside one another. A route is an array of the real cities from 0, in visiting order."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from engine.base.arrays import Array, Floats
from engine.tours.problem import TourProblem


def lacking_edges(problem: TourProblem, route: Array, other: Array) -> tuple[Array, Array]:
    """The tails and heads of the edges that a route has, and another has not."""
    legs = slice(-1 if problem.open else None)
    following = np.full(problem.size, -1)
    following[other[legs]] = np.roll(other, -1)[legs]
    tails, heads = route[legs], np.roll(route, -1)[legs]
    shared = following[tails] == heads
    if problem.symmetric:
        shared |= following[heads] == tails
    return tails[~shared], heads[~shared]


def why_one_way(problem: TourProblem) -> str:
    """Why a route cannot simply be read backwards; empty if it can."""
    if not problem.symmetric:
        return "The distances differ by direction, so the way back is another route."
    if problem.open and (problem.start, problem.end) != (None, None):
        return "The route has a fixed start or end."
    return ""


def backwards(problem: TourProblem, route: Array) -> Array:
    """A route the other way round, unless it is one-way. A closed one keeps its first city."""
    if why_one_way(problem):
        return route
    return route[::-1] if problem.open else np.roll(route[::-1], 1)


def optimal_route(problem: TourProblem, candidates: Iterable[Array]) -> Array | None:
    """A route that is as short as the known optimum: a candidate, or one round a circle or grid."""
    if problem.optimum is None:
        return None
    for route in chain(candidates, _evident_routes(problem)):
        if len(route) == problem.size:
            numbers = (route + 1).tolist()
            is_short = math.isclose(problem.length(numbers), problem.optimum, rel_tol=1e-9)
            if is_short and not problem.broken_rules(numbers):
                return route
    return None


def _evident_routes(problem: TourProblem) -> Iterator[Array]:
    if problem.points is not None:
        x, y = (problem.points - problem.points.mean(axis=0)).T[:2]
        yield np.arctan2(y, x).argsort()
        yield from _grid_routes(x, y)
        yield from _grid_routes(y, x)


def _grid_routes(x: Floats, y: Floats) -> Iterator[Array]:
    """To and fro along the rows and home by the first column. An odd grid ends in a zigzag."""
    column, row = (np.unique(values, return_inverse=True)[1] for values in (x, y))
    columns, rows = column.max() + 1, row.max() + 1
    if columns * rows != len(x):
        return
    lane, along = row.copy(), np.where(row % 2, -column, column)
    if rows % 2 and rows > 1:
        last = row >= rows - 2
        lane[last] = rows - 2
        along[last] = (-2 * column + (column + row + 1) % 2)[last]
    lane[column == 0], along[column == 0] = rows, -row[column == 0]
    yield np.lexsort((along, lane))

"""The proven optima of published instances, found by content and never by name."""

import csv
import hashlib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from engine.tours.problem import TourProblem


class Optimum(NamedTuple):
    """A published instance and the length of its shortest tour."""

    name: str
    cities: int
    length: float


def fingerprint(problem: TourProblem) -> str:
    """A hash of all that decides a tour's length: the metric, the numbers and the fixed edges."""
    numbers = problem.points if problem.matrix is None else problem.matrix
    edges = sorted(sorted(edge) if problem.symmetric else edge for edge in problem.fixed_edges)
    digest = hashlib.sha256(f"{problem.metric} {np.array(edges).tolist()}".encode())
    # Adding zero turns -0.0 into 0.0.
    digest.update((np.asarray(numbers) + 0.0).astype("<f8").tobytes())
    return digest.hexdigest()[:24]


@cache
def published_optima() -> dict[str, Optimum]:
    """Every known optimum by its instance's fingerprint."""
    rows = csv.DictReader((files("resources") / "optima.csv").read_text("utf-8").splitlines())
    return {
        row["fingerprint"]: Optimum(row["name"], int(row["cities"]), float(row["optimum"]))
        for row in rows
    }


def published_optimum(problem: TourProblem) -> Optimum | None:
    """The optimum of the published instance that has the same content, if any has."""
    optima = published_optima()
    if all(known.cities != problem.size for known in optima.values()):
        return None
    return optima.get(fingerprint(problem))

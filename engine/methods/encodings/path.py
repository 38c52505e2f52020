"""The path encoding."""

from functools import partial

import numpy as np

from engine.base.arrays import CITY, Array, Floats
from engine.base.calls import Call
from engine.base.kernels import kernel
from engine.encoding import Chromosome
from engine.methods.encodings.orders import OrderEncoding


class Path(OrderEncoding):
    """The genome lists the cities, or the items of an order, as they are visited. It is the most
    natural way to write a tour, but plain cut crossovers would repeat cities, so it has operators
    of its own (Goldberg and Lingle, 1985)."""

    name = "path"
    title = "Path"
    genome = "permutation"
    defaults = {"crossover": "ox1", "mutation": "inversion"}

    def reading(self, genes: Array, orders: Array, chromosome: Chromosome) -> Call:
        return partial(_copy, genes, orders)

    def writing(self, orders: Array, genes: Array, chromosome: Chromosome) -> Call:
        return partial(_copy, orders, genes)

    def read(self, genes: Array, chromosome: Chromosome) -> Array:
        return genes

    def write(self, orders: Array, chromosome: Chromosome) -> Array:
        return orders

    def distances(self, some: Array, others: Array, chromosome: Chromosome) -> Floats:
        traits = chromosome.problem.traits
        if "tour" not in traits:
            return super().distances(some, others, chromosome)
        some, others = np.ascontiguousarray(some), np.ascontiguousarray(others)
        return unshared_edges(some, others, "directed" in traits)


@kernel
def _copy(source: Array, target: Array) -> None:
    for row in range(len(source)):
        for stop in range(source.shape[1]):
            target[row, stop] = source[row, stop]


@kernel
def unshared_edges(some: Array, others: Array, directed: bool) -> Floats:
    """For each pair of tours, the share of one's edges that the other lacks."""
    size = some.shape[1]
    shares = np.empty(len(some), np.float64)
    after = np.empty(size, CITY)
    for row in range(len(some)):
        last = some[row, size - 1]
        for stop in range(size):
            after[last] = last = some[row, stop]
        shared, last = 0, others[row, size - 1]
        for stop in range(size):
            city = others[row, stop]
            shared += (after[last] == city) | ((after[city] == last) & (not directed))
            last = city
        shares[row] = 1 - shared / size
    return shares

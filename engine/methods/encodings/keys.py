"""The encoding of an order by random keys."""

from functools import partial

import numpy as np

from engine.base.arrays import CITY, SIGNED, Array, Floats
from engine.base.calls import Call
from engine.base.kernels import helper, kernel
from engine.encoding import Chromosome
from engine.methods.encodings.orders import OrderEncoding
from engine.variables import Variable


class RandomKeys(OrderEncoding):
    """Each city has a real number, and sorting the numbers gives the order. Every string is a
    valid order, so all the operators and schemes for reals apply. It passes on who comes before
    whom, which suits schedules better than tours (Bean, 1994).

    0.46 0.91 0.33 0.75 0.51  is the order  3 1 5 4 2.
    """

    name = "random-keys"
    title = "Random keys"
    genome = "reals"
    defaults = {"crossover": "uniform", "mutation": "random-reset"}

    def alleles(self, variables: tuple[Variable, ...]) -> tuple[Array, Array]:
        return np.zeros(variables[0].count), np.ones(variables[0].count)

    def create(self, count: int, chromosome: Chromosome, rng: np.random.Generator) -> Array:
        return rng.random((count, chromosome.length))

    def reading(self, genes: Array, orders: Array, chromosome: Chromosome) -> Call:
        return partial(_sort, genes, orders)

    def writing(self, orders: Array, genes: Array, chromosome: Chromosome) -> Call:
        return partial(_spread, orders, genes)

    def distances(self, some: Array, others: Array, chromosome: Chromosome) -> Floats:
        return np.abs(some - others).mean(axis=1)


@kernel
def _sort(genes: Array, orders: Array) -> None:
    """Two passes of radix sort leave few keys out of place, and insertion puts those right.

    A key has 32 bits, with its item below them, so that equal keys keep their items' order.
    """
    size, bits = genes.shape[1], 1
    while 1 << bits < size and bits < 16:
        bits += 1
    keys, spare = np.empty(size, np.uint64), np.empty(size, np.uint64)
    starts = np.empty(1 << bits, CITY)
    for row in range(len(genes)):
        for item in range(size):
            keys[item] = SIGNED(genes[row, item] * (2**32 - 1)) << 32 | item
        _deal(keys, spare, starts, np.uint64(64 - 2 * bits))
        _deal(spare, keys, starts, np.uint64(64 - bits))
        for stop in range(1, size):
            key, place = keys[stop], stop
            while place and keys[place - 1] > key:
                keys[place], place = keys[place - 1], place - 1
            keys[place] = key
        for stop in range(size):
            orders[row, stop] = keys[stop]


@helper
def _deal(keys: Array, dealt: Array, starts: Array, shift: np.uint64) -> None:
    """Sort by one digit, which has as many values as `starts` has room for."""
    mask, total = np.uint64(len(starts) - 1), 0
    for digit in range(len(starts)):
        starts[digit] = 0
    for key in keys:
        starts[key >> shift & mask] += 1
    for digit in range(len(starts)):
        starts[digit], total = total, total + starts[digit]
    for key in keys:
        dealt[starts[key >> shift & mask]] = key
        starts[key >> shift & mask] += 1


@kernel
def _spread(orders: Array, genes: Array) -> None:
    for row in range(len(orders)):
        for stop in range(orders.shape[1]):
            genes[row, orders[row, stop]] = (stop + 0.5) / orders.shape[1]

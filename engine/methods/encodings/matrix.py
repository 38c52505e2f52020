"""The encoding of an order by who comes before whom."""

from functools import partial

import numpy as np

from engine.base.arrays import Array
from engine.base.calls import Call
from engine.base.kernels import helper, kernel
from engine.encoding import Chromosome
from engine.methods.encodings.orders import ClosedEncoding
from engine.variables import Variable


class Matrix(ClosedEncoding):
    """A table of bits has a 1 in row i and column j when city i comes before city j. It spells out
    every precedence, so that crossover can keep just those on which the parents agree. It grows
    with the square of the size, and takes up to 200 cities (Fox and McMahon, 1991).

    The order  2 3 1  has the rows  000 101 100.
    """

    name = "matrix"
    title = "Precedence matrix"
    genome = "precedences"
    defaults = {"crossover": "intersection", "mutation": "insertion"}
    most_items = 200
    takes_up_to = f"{most_items} cities or items in an order"

    def alleles(self, variables: tuple[Variable, ...]) -> tuple[Array, Array]:
        length = variables[0].count ** 2
        return np.zeros(length, np.uint8), np.ones(length, np.uint8)

    def reading(self, genes: Array, orders: Array, chromosome: Chromosome) -> Call:
        return partial(_read, genes, orders)

    def writing(self, orders: Array, genes: Array, chromosome: Chromosome) -> Call:
        return partial(_write, orders, genes)


@helper
def count_ahead(matrix: Array, ahead: Array) -> None:
    """Count the cities that come before each. In a whole matrix, that is the city's place."""
    size = len(ahead)
    for city in range(size):
        ahead[city] = 0
    for first in range(size):
        behind = matrix[first * size :]
        for city in range(size):
            ahead[city] += behind[city]


@helper
def write_precedences(places: Array, matrix: Array) -> None:
    """Fill a matrix from each city's place."""
    size = len(places)
    for first in range(size):
        behind, place = matrix[first * size :], places[first]
        for city in range(size):
            behind[city] = place < places[city]


@kernel
def _read(genes: Array, orders: Array) -> None:
    size = orders.shape[1]
    places = np.empty(size, np.uint8)
    for row in range(len(genes)):
        count_ahead(genes[row], places)
        for city in range(size):
            # `sound` also reads matrices that are no order.
            orders[row, min(places[city], size - 1)] = city


@kernel
def _write(orders: Array, genes: Array) -> None:
    places = np.empty(orders.shape[1], np.uint8)
    for row in range(len(orders)):
        for stop in range(len(places)):
            places[orders[row, stop]] = stop
        write_precedences(places, genes[row])

"""Mutations on whole numbers and reals. None takes a gene out of its range."""

from functools import partial

import numpy as np

from engine.base.arrays import Array, Floats, Rows
from engine.base.calls import Call
from engine.base.kernels import kernel
from engine.breeding.context import Context
from engine.encoding import Chromosome
from engine.methods.mutations.genewise import GeneMutation, overwrite
from engine.recipes.settings import setting


class RandomReset(GeneMutation):
    """A gene is drawn afresh from its whole range. It is the right mutation for choices that have
    no order, and on numbers it explores widely but cannot fine-tune (Michalewicz, 1992)."""

    name = "random-reset"
    title = "Random reset"
    fits = ("integers", "reals", "diploid")
    group = "Numbers"

    def shape(self, choices: Array, chromosome: Chromosome, context: Context) -> None:
        _spread_over(choices, chromosome.low, chromosome.high, chromosome.low.dtype.kind != "f")

    def calls(self, genes: Array, rows: Rows, choices: Array, chromosome: Chromosome) -> list[Call]:
        return [partial(overwrite, genes, rows, choices)]


@kernel
def _spread_over(choices: Array, low: Array, high: Array, whole: bool) -> None:
    for index in range(len(choices)):
        locus = int(choices[index, 0])
        offset = choices[index, 1] * (high[locus] - low[locus] + whole)
        choices[index, 1] = min(low[locus] + (np.floor(offset) if whole else offset), high[locus])


class Creep(GeneMutation):
    """A whole number moves a little up or down, turning back at the end of its range. It suits
    counts and sizes, where near values score alike (Davis, 1991)."""

    name = "creep"
    title = "Creep"
    fits = ("integers",)
    group = "Numbers"

    step: int = setting(
        1, "Largest step", "A move is from 1 to this far, all equally likely.", low=1, high=10**9
    )

    def shape(self, choices: Array, chromosome: Chromosome, context: Context) -> None:
        moves = np.floor(choices[:, 1] * (2 * self.step)) - self.step
        choices[:, 1] = moves + (moves >= 0)

    def calls(self, genes: Array, rows: Rows, choices: Array, chromosome: Chromosome) -> list[Call]:
        return [partial(_creep, genes, rows, choices, chromosome.low, chromosome.high)]


@kernel
def _creep(genes: Array, rows: Rows, choices: Array, low: Array, high: Array) -> None:
    for index in range(len(rows)):
        locus, move = int(choices[index, 0]), int(choices[index, 1])
        value = np.int64(genes[rows[index], locus])
        value += move if low[locus] <= value + move <= high[locus] else -move
        genes[rows[index], locus] = min(max(value, low[locus]), high[locus])


class Nudge(GeneMutation):
    """A mutation whose amounts are steps, as shares of the gene's range."""

    fits = ("reals",)
    group = "Numbers"

    def calls(self, genes: Array, rows: Rows, choices: Array, chromosome: Chromosome) -> list[Call]:
        return [partial(_nudge, genes, rows, choices, chromosome.low, chromosome.high)]


@kernel
def _nudge(genes: Array, rows: Rows, choices: Array, low: Floats, high: Floats) -> None:
    for index in range(len(rows)):
        locus = int(choices[index, 0])
        value = genes[rows[index], locus] + choices[index, 1] * (high[locus] - low[locus])
        genes[rows[index], locus] = min(max(value, low[locus]), high[locus])


class Gaussian(Nudge):
    """Adds bell-shaped noise to a gene, so that most steps are small and a few are large. It is
    the mutation of evolution strategies, and suits smooth objectives (Rechenberg, 1973)."""

    name = "gaussian"
    title = "Gaussian"

    sigma: float = setting(
        0.1, "Step size", "The standard deviation of a step.", low=0, high=1, unit="of the range"
    )

    def shape(self, choices: Array, chromosome: Chromosome, context: Context) -> None:
        choices[:, 1] = context.rng.normal(0, self.sigma, len(choices))


class Polynomial(Nudge):
    """Moves a gene by a step whose chance peaks sharply at zero and falls to nothing at the width
    of the range. It is the usual partner of simulated binary crossover (Deb and Goyal, 1996)."""

    name = "polynomial"
    title = "Polynomial"

    eta: float = setting(
        20.0, "Distribution index", "The larger it is, the smaller the steps.", low=0, high=1000
    )

    def shape(self, choices: Array, chromosome: Chromosome, context: Context) -> None:
        _polynomial_steps(choices, 1 / (self.eta + 1))


@kernel
def _polynomial_steps(choices: Array, power: float) -> None:
    for index in range(len(choices)):
        side = 2 * choices[index, 1] - 1
        choices[index, 1] = np.copysign(1 - (1 - abs(side)) ** power, side)


class NonUniform(GeneMutation):
    """Moves a gene part of the way to one end of its range. The steps span the range at first and
    shrink to nothing at a horizon, so that the run explores early and fine-tunes late
    (Michalewicz, 1992)."""

    name = "non-uniform"
    title = "Non-uniform"
    fits = ("reals",)
    group = "Numbers"

    horizon: int = setting(
        1000,
        "Horizon",
        "When the steps have shrunk to nothing. After that they start large again.",
        low=1,
        high=10**9,
        unit="generations",
    )
    decay: float = setting(
        5.0, "Decay", "The larger it is, the sooner the steps shrink.", low=0, high=20
    )

    def shape(self, choices: Array, chromosome: Chromosome, context: Context) -> None:
        left = 1 - max(context.generation - 1, 0) % self.horizon / self.horizon
        sides = 2 * choices[:, 1] - 1
        choices[:, 1] = np.copysign(1 - np.abs(sides) ** left**self.decay, sides)

    def calls(self, genes: Array, rows: Rows, choices: Array, chromosome: Chromosome) -> list[Call]:
        return [partial(_towards_end, genes, rows, choices, chromosome.low, chromosome.high)]


@kernel
def _towards_end(genes: Array, rows: Rows, choices: Array, low: Floats, high: Floats) -> None:
    for index in range(len(rows)):
        locus, share = int(choices[index, 0]), choices[index, 1]
        value = genes[rows[index], locus]
        value += share * (high[locus] - value if share > 0 else value - low[locus])
        genes[rows[index], locus] = min(max(value, low[locus]), high[locus])

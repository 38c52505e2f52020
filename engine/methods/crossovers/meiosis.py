"""The crossover on two strands."""

import numpy as np

from engine.base.arrays import Array
from engine.breeding.context import Context
from engine.encoding import Chromosome
from engine.operators import Crossover, Matings


class Meiosis(Crossover):
    """Each parent's own two strands cross at one point to make a gamete, and the child has one
    gamete from each parent. Alleles are passed on whether they were expressed or not (Hollstien,
    1971; Goldberg and Smith, 1987).

    AB|CD over ab|cd  with  E|FGH over e|fgh  may give  ABcd over eFGH.

    Choices: for the first parent and then the second, the strand that its gamete starts from (0 or
    1) and how many genes come from that strand.
    """

    name = "meiosis"
    title = "Meiosis"
    group = "Cuts and masks"
    fits = ("diploid",)

    def draw(self, count: int, chromosome: Chromosome, context: Context) -> Array:
        sites = max(chromosome.length // 2, 2)
        return context.rng.integers([0, 1, 0, 1], [2, sites, 2, sites], (count, 4), np.int32)

    def apply(self, matings: Matings, chromosome: Chromosome, context: Context) -> None:
        genes, parents, children, rows, choices = matings
        loci = np.arange(chromosome.length // 2, dtype=np.int32)
        strands, mates = genes.reshape(len(genes), 2, -1), parents[rows, :2]
        first, other = strands[mates, choices[:, ::2]], strands[mates, 1 - choices[:, ::2]]
        np.copyto(other, first, where=loci < choices[:, 1::2, None])
        children[rows] = other.reshape(len(rows), -1)

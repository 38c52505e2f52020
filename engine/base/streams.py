"""Random numbers inside kernels.

A kernel that draws gets its seed from the run's NumPy generator: one for the call, or one for each
child where threads share the batch, so that no result depends on how it is split.
A stream is an array of one `uint64`, advanced by SplitMix64 (Steele, Lea and Flood, 2014).
"""

import numpy as np

from engine.base.arrays import Array, Rows
from engine.base.kernels import helper, kernel, macro


def draw_seed(rng: np.random.Generator) -> int:
    """A seed for one kernel call."""
    return rng.bit_generator.random_raw() >> 1


@macro
def new_stream(seed: int) -> Array:
    """A stream that starts from a seed."""
    stream = np.empty(1, np.uint64)
    stream[0] = seed
    return stream


def by_chance(count: int, chance: float, rng: np.random.Generator) -> Rows:
    """Those of `count` rows that win a toss."""
    rows = np.empty(count, np.int64)
    return rows[: _toss(rows, chance, draw_seed(rng))]


def draw_seeds(count: int, rng: np.random.Generator) -> Array:
    """One seed for each of `count` children, as a column of choices."""
    return (rng.random((count, 1)) * 2**31).astype(np.int32)


@helper
def uniform(stream: Array) -> float:
    """A number in [0, 1)."""
    stream[0] += np.uint64(0x9E3779B97F4A7C15)
    mixed = stream[0]
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64((mixed ^ (mixed >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53


@helper
def below(stream: Array, limit: int) -> int:
    """A whole number in [0, limit)."""
    return int(uniform(stream) * limit)


@kernel
def _toss(winners: Rows, chance: float, seed: int) -> int:
    stream, count = new_stream(seed), 0
    for row in range(len(winners)):
        winners[count] = row
        count += uniform(stream) < chance
    return count

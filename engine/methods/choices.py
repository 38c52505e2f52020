"""Random choices that several operators draw."""

import numpy as np

from engine.base.arrays import Array
from engine.base.kernels import kernel
from engine.base.streams import below, draw_seed, new_stream


def draw_sites(count: int, sites: int, places: int, rng: np.random.Generator) -> Array:
    """For each of `count` rows, `sites` different numbers below `places`, in rising order.

    With too few places, the last one repeats.
    """
    chosen = np.empty((count, sites), np.int32)
    _fill_sites(chosen, places, draw_seed(rng))
    return chosen


@kernel
def _fill_sites(chosen: Array, places: int, seed: int) -> None:
    stream = new_stream(seed)
    for row in range(chosen.shape[0]):
        for taken in range(chosen.shape[1]):
            # Pick among the free places, stepping over the taken ones and keeping them sorted.
            site = below(stream, max(places - taken, 0))
            for earlier in range(taken):
                other = chosen[row, earlier]
                site += site >= other
                chosen[row, earlier], site = min(site, other), max(site, other)
            chosen[row, taken] = min(site, places - 1)


def draw_words(count: int, words: int, rng: np.random.Generator) -> Array:
    """For each of `count` rows, `words` numbers of 32 random bits."""
    raw = rng.bit_generator.random_raw((count * words + 1) // 2)
    return raw.view(np.int32)[: count * words].reshape(count, words)


def draw_mask(count: int, length: int, rng: np.random.Generator) -> Array:
    """For each of `count` rows, `length` coin tosses as 0 and 1."""
    words = draw_words(count, -(-length // 32), rng)
    return np.unpackbits(words.view(np.uint8), axis=1, count=length).astype(np.int32)

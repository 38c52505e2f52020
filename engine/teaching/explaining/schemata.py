"""Schemata: patterns of bits, and what the schema theorem says of them (Holland, 1975)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.base.arrays import Array, Flags, Rows
from engine.base.errors import InputError


@dataclass(frozen=True)
class Schema:
    """The strings that have a pattern's 0s and 1s, and anything where it has a *."""

    pattern: str

    @classmethod
    def parse(cls, text: str, length: int) -> Self:
        """A pattern for strings of a length. A short one is filled up with *, and # means *."""
        pattern = "".join(text.split()).replace("#", "*")
        if strange := [sign for sign in pattern if sign not in "01*"]:
            raise InputError(
                f"A pattern is made of 0, 1 and *, and “{strange[0]}” is none of them."
            )
        if len(pattern) > length:
            raise InputError(f"A pattern has {len(pattern)} places, but the genome only {length}.")
        return cls(pattern.ljust(length, "*"))

    @property
    def loci(self) -> Rows:
        """The places that it fixes."""
        return np.flatnonzero(self._signs != ord("*"))

    @property
    def order(self) -> int:
        """How many places it fixes."""
        return len(self.loci)

    @property
    def defining_length(self) -> int:
        """The distance from the first fixed place to the last."""
        return int(np.ptp(self.loci)) if self.order else 0

    def matches(self, bits: Array) -> Flags:
        """Which rows of bits are instances of it."""
        loci = self.loci
        return (bits[:, loci] == self._signs[loci] - ord("0")).all(axis=1)

    @property
    def _signs(self) -> Array:
        return np.frombuffer(self.pattern.encode(), np.uint8)

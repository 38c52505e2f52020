"""Checks on what methods remember, for a state that comes from a file.

Kernels trust their input, so a method declares what its memory must look like.
"""

from collections.abc import Callable, Mapping
from typing import Any

from engine.base.arrays import Array
from engine.encoding import Genome

Memory = Mapping[str, Array]
Check = Callable[[Memory, Genome], bool]

_checks: dict[str, Check] = {}


def checks_memory(prefix: str) -> Callable[[Check], Check]:
    """Declare the check for a memory that has keys with this prefix. A missing key fails it."""
    return lambda check: _checks.setdefault(prefix, check)


def remembers(key: str, dtype: Any, *shape: int | None) -> None:
    """Declare the type and shape of one array."""
    checks_memory(key)(lambda memory, _: shaped(memory[key], dtype, *shape))


def unsound_part(memory: Memory, genome: Genome) -> str | None:
    """The prefix of a check that a memory fails, or that one nested in it does."""
    for prefix, check in _checks.items():
        for nest in {key.partition(prefix)[0] for key in memory if prefix in key}:
            inner = {key.removeprefix(nest): a for key, a in memory.items() if key.startswith(nest)}
            try:
                if not check(inner, genome):
                    return prefix
            except KeyError:
                return prefix
    return None


def shaped(array: Array, dtype: Any, *shape: int | None) -> bool:
    """Whether an array has this type and shape, in which None stands for any length."""
    return (
        array.dtype == dtype
        and array.ndim == len(shape)
        and all(wanted in (None, length) for wanted, length in zip(shape, array.shape, strict=True))
    )

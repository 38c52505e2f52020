import sys
from functools import partial
from typing import NamedTuple

import numpy as np
import pytest

from engine.base.calls import freeze, make_all, perform
from engine.base.kernels import kernel


class Step(NamedTuple):
    upwards: bool
    size: float
    table: np.ndarray


@kernel
def move(values, step, times):
    moved = np.empty(len(values))
    for row in range(len(values)):
        moved[row] = values[row] + (2 * step.upwards - 1) * times * step.size * step.table[0, 1]
    for row in range(len(values)):
        values[row] = moved[row]
    return len(values)


@kernel
def halve(values):
    if values[0] == 0:
        raise ValueError("nothing to halve")
    values[0] //= 2


@kernel
def repeat(routines, number, times):
    total = 0
    for _ in range(times):
        total += perform(routines, number)
    return total


def routines_on(reals, wholes):
    step = Step(False, 0.5, np.array([[0, 3]], np.uint8))
    return [[partial(move, reals, step, 2), partial(halve, wholes)], [], [partial(halve, wholes)]]


def test_a_kernel_makes_calls_of_any_signature_as_python_does():
    inside, outside = ((np.array([1.0, 2.0]), np.array([100])) for _ in range(2))
    kept = routines_on(*inside)
    for number, calls in enumerate(routines_on(*outside)):
        assert repeat(freeze(kept), number, 2) == make_all(calls * 2)
    assert [one.tolist() for one in inside] == [one.tolist() for one in outside] == [[-5, -4], [6]]


def test_an_error_reaches_python_and_no_array_is_held_back():
    wholes = np.array([1])
    references = sys.getrefcount(wholes)
    kept = routines_on(np.zeros(1), wholes)
    with pytest.raises(ValueError, match="nothing to halve"):
        repeat(freeze(kept), 2, 2)
    del kept
    assert sys.getrefcount(wholes) == references

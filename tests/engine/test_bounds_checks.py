import os

import numpy as np
import pytest

from engine import TourProblem
from engine.base.arrays import CITY
from engine.tours.metrics import tour_lengths


@pytest.mark.skipif(os.environ.get("NUMBA_BOUNDSCHECK") != "1", reason="scripts/test turns them on")
def test_kernels_check_their_indices():
    costs = TourProblem("pair", points=[[0, 0], [1, 1]]).true_costs
    with pytest.raises(IndexError):
        tour_lengths(costs, np.array([[0, 2]], CITY), np.empty(1))

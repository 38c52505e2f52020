"""A batch of solutions as one table, with a column for each value of each variable."""

from collections.abc import Iterable

import numpy as np

from engine.base.arrays import Array
from engine.variables import Solutions, Variable


def by_column(variables: tuple[Variable, ...], values: Iterable[float], dtype: type) -> Array:
    """One value for each variable, repeated for each of its columns."""
    return np.array(list(values), dtype).repeat([variable.count for variable in variables])


def to_table(solutions: Solutions, variables: tuple[Variable, ...], dtype: type) -> Array:
    """The variables side by side, in a new array."""
    parts = [solutions[variable.name].reshape(-1, variable.count) for variable in variables]
    return np.concatenate(parts, axis=1, dtype=dtype, casting="unsafe")


def from_table(table: Array, variables: tuple[Variable, ...]) -> Solutions:
    """Each variable's columns: a view, or the nearest whole numbers where it needs them."""
    solutions, first = {}, 0
    for variable in variables:
        end = first + variable.count
        values = table[:, first] if variable.size is None else table[:, first:end]
        if variable.kind != "real" and table.dtype.kind == "f":
            values = np.rint(values, np.empty(values.shape, np.int64), casting="unsafe")
            values.clip(int(variable.low), int(variable.high), out=values)
        solutions[variable.name], first = values, end
    return solutions

"""The worked examples that the bench can load."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def examples() -> dict[str, dict[str, Any]]:
    """Each by its title. One with `parents` is for an operator, and any other for a population."""
    return tomllib.loads((files("resources") / "examples.toml").read_text("utf-8"))

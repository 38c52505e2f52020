"""What the benchmarks share."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import engine

ROOT = Path(__file__).parents[2]


def instance_path(name):
    """Where a public instance lies under GA_WORKBENCH_DATA."""
    if "GA_WORKBENCH_DATA" not in os.environ:
        raise SystemExit("Set GA_WORKBENCH_DATA to the folder of public instances.")
    return next(Path(os.environ["GA_WORKBENCH_DATA"]).glob(f"*/{name}.*tsp"))


def instance(name):
    return engine.load(instance_path(name))


class Solved(NamedTuple):
    """`solve --json`, with the whole process's seconds and peak memory."""

    result: dict
    whole: float
    megabytes: float


def solve(problem, *options):
    """Run the `solve` command in a process of its own."""
    command = [sys.executable, ROOT / "main.py", "solve", problem, "--json", *map(str, options)]
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        result = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    return Solved(result, time.perf_counter() - began, usage.ru_maxrss / 1024)


def gap(value, optimum):
    """Per cent above the optimum."""
    return 100 * (value / optimum - 1)

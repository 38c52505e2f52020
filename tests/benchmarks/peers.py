"""Runs the C solvers, whose programs are given by path, and times their whole processes."""

import re
import subprocess
import tempfile
import threading
import time
from pathlib import Path

from tests.benchmarks.common import instance_path


def _race(command, files, pattern, optimum, cap):
    """The seconds until a program prints the optimum, or the cap; and the best that it printed."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text)
        began, best = time.perf_counter(), float("inf")
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
            timer = threading.Timer(cap, process.kill)
            timer.start()
            for line in process.stdout:
                if found := re.search(pattern, line):
                    best = min(best, int(found[1]))
                if best <= optimum:
                    break
            seconds = time.perf_counter() - began
            timer.cancel()
            process.kill()
    return (min(seconds, cap) if best <= optimum else cap), best


def ga_eax(program, name, optimum, seed, cap):
    """GA-EAX with restarts at its defaults: a population of 100, and 30 children."""
    # It reads only headers that are spelled `KEY : value`.
    text = re.sub(r"(?m)^([A-Z_]+)\s*:\s*", r"\1 : ", instance_path(name).read_text())
    arguments = map(str, ["cities.tsp", 100, 30, int(optimum), int(cap) + 2, seed])
    return _race([program, *arguments], {"cities.tsp": text}, r"bestval = (\d+)", optimum, cap)


def lkh(program, name, optimum, seed, cap, **parameters):
    """LKH's default search, for as many runs as it takes."""
    parameters |= {
        "PROBLEM_FILE": instance_path(name).resolve(),
        "OPTIMUM": int(optimum),
        "RUNS": 1_000_000,
        "SEED": seed,
    }
    text = "".join(f"{key} = {value}\n" for key, value in parameters.items())
    return _race([program, "run.par"], {"run.par": text}, r"Cost = (\d+)", optimum, cap)

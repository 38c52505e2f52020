"""Experiments: `python -m tests.benchmarks.experiments [throughput] [verdict] [many]`."""

import gc
import os
import time
from itertools import pairwise
from tempfile import TemporaryDirectory

import psutil
from PySide6.QtCore import QTimer

import engine
from tests.benchmarks.common import instance, instance_path
from tests.benchmarks.window import measure, show, spin, wait

RUNS = 10


def throughput():
    """The work is fixed, in generations, and the time includes starting the processes."""
    problem = instance("berlin52")
    pilots = [
        engine.solve(problem, "classic", seed=1, generations=3000, threads=1) for _ in range(2)
    ]
    generations = round(3000 / pilots[1].seconds)
    engine.compare(problem, {"crossover": ["ox1", "pmx"]}, "classic", seeds=2, generations=1)
    seconds = {}
    for jobs in (1, 2):
        started = time.perf_counter()
        engine.compare(problem, None, "classic", seeds=RUNS, generations=generations, jobs=jobs)
        seconds[jobs] = time.perf_counter() - started
        show(f"{RUNS} runs of about a second, --jobs {jobs}", f"{seconds[jobs]:.2f} s")
    show("throughput of two processes over one", f"{seconds[1] / seconds[2]:.2f}", "at least 1.8")


def prepare(window, seeds, generations, settings):
    window.controller.open(str(instance_path("berlin52")))
    spin(lambda: not window.controller.opening)
    window.controller.choose_preset("classic")
    window.controller.edit_settings(settings)
    window.experiments.button.click()
    session = window.experiments.session
    form = session.view.form
    form.sweeps[0].field.setText("ox1, pmx")
    form.seeds.setValue(seeds)
    form.unit.setCurrentText("generations")
    form.amount.setText(str(generations))
    return session


def finish(session):
    session.view.form.start.click()
    while session.running or session.view.results.busy:
        wait(0.02)
    assert not session.shown.missing


def verdict(window):
    """Run alone, this includes every import: of the window's parts, and of SciPy."""
    started = time.perf_counter()
    session = prepare(window, 30, 500, {})
    clicked = time.perf_counter()
    finish(session)
    show("open berlin52 and the window of experiments", f"{clicked - started:.2f} s")
    seconds = time.perf_counter() - clicked
    show("2 × 30 runs of 500 generations: click to verdict", f"{seconds:.2f} s", "at most 5 s")
    print(session.view.results.verdict.text())


def many(window):
    session, beats = prepare(window, 5000, 10, {"population": 10}), []
    timer = QTimer(interval=10)
    timer.timeout.connect(lambda: beats.append(time.perf_counter()))
    gc.collect()
    before = psutil.Process().memory_info().rss
    timer.start()
    finish(session)
    show("10,000 short runs", f"{beats[-1] - beats[0]:.1f} s")
    results = session.view.results
    for page in results.pages.values():
        results.tabs.setCurrentWidget(page)
        spin(lambda: not results.busy)
    timer.stop()
    gaps = sorted(1000 * (later - earlier) for earlier, later in pairwise(beats))
    usual = f"{gaps[len(gaps) * 99 // 100]:.0f} and {gaps[-1]:.0f} ms"
    show("the window's pauses: 99th percentile and longest", usual, "about 100 ms at most")
    grown = (psutil.Process().memory_info().rss - before) / 1e6
    show("growth of the window's memory", f"{grown:.0f} MB", "bounded: kilobytes a run")


if __name__ == "__main__":
    with TemporaryDirectory() as state:
        os.environ["XDG_STATE_HOME"] = state
        measure((throughput,), (verdict, many))

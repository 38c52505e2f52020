"""The window's four charts as SVG, which needs no window."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from engine.base.errors import InputError
from engine.experiments import series
from engine.experiments.findings import Findings
from engine.experiments.panel import (
    BOTTOM,
    END,
    HEIGHT,
    LONGEST_NAME,
    MIDDLE,
    RIGHT,
    TOP,
    WIDTH,
    Panel,
    heading,
    padded,
    text,
)
from engine.experiments.series import MOST_BOXES, MOST_LINES, Series, scope
from engine.files.atomic import replacing

_COLOURS = ("#0072b2", "#e69f00", "#cc79a7", "#009e73", "#56b4e9", "#d55e00")
_LETTER = 7
_MOST_NUMBERED = 120


def check_charts(charts: Iterable[str]) -> None:
    """Refuse a name that is no chart's."""
    for name in charts:
        if name not in _CHARTS:
            raise InputError(f"There is no chart {name!r}. Choose from {', '.join(_CHARTS)}.")


def write_figure(path: str | PathLike[str], findings: Findings, charts: Sequence[str]) -> None:
    """Write SVG with any of "curves", "boxes", "target" and "heat"."""
    check_charts(charts)
    with replacing(Path(path)) as draft, draft.open("w", encoding="utf-8") as file:
        draw_curves(file, findings, charts)


def draw_curves(file: TextIO, findings: Findings, charts: Sequence[str] = ("curves",)) -> None:
    """A panel for each problem and chart, one under another."""
    panels = list(product(range(len(findings.samples)), charts))
    size = f'width="{WIDTH}" height="{len(panels) * HEIGHT}"'
    file.write(
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
        f'<rect {size} fill="white"/>\n'
    )
    for place, (problem, chart) in enumerate(panels):
        file.write(f'<g transform="translate(0 {place * HEIGHT})">\n')
        file.writelines(f"{element}\n" for element in _CHARTS[chart](findings, problem))
        file.write("</g>\n")
    file.write("</svg>\n")


def _curves(findings: Findings, problem: int) -> Iterator[str]:
    axis, subject = findings.plan.axis, findings.plan.problems[problem]
    lines = series.bands(findings, problem, axis)
    yield heading(f"Median best, with quartiles ({scope(findings, problem, MOST_LINES)})")
    if not (extent := series.telling_range(lines)):
        return
    panel = Panel((0, lines[0].x[-1] or 1), padded(*extent))
    yield from panel.axes(axis.title(), subject.quantity)
    for line in lines:
        known = np.isfinite(line.y).all(axis=0)
        low, high = (_points(panel, line.x[known], line.y[row, known]) for row in (0, 2))
        around = " ".join(low + high[::-1])
        yield f'<polygon points="{around}" fill="{_colour(line)}" opacity="0.2"/>'
        inside = (line.y[1] >= panel.y[0]) & (line.y[1] <= panel.y[1])
        yield _trace(panel, line._replace(x=line.x[inside], y=line.y[1, inside]))
    yield from _legend(lines, RIGHT - 8, END, low=subject.maximise)


def _target(findings: Findings, problem: int) -> Iterator[str]:
    if (target := series.usual_target(findings, problem)) is None:
        yield heading("No run has found a feasible solution.")
        return
    axis = findings.plan.axis
    lines = series.successes(findings, problem, axis, target)
    yield heading(f"Runs that reached {target:,.8g} ({scope(findings, problem, MOST_LINES)})")
    panel = Panel((0, lines[0].x[-1] or 1), padded(0, 1))
    quarters = [(n / 4, f"{n / 4:.0%}") for n in range(5)]
    yield from panel.axes(axis.title(), "Share of runs", y=quarters)
    yield from (_trace(panel, line) for line in lines)
    yield from _legend(lines, panel.left + 8, "")


def _boxes(findings: Findings, problem: int) -> Iterator[str]:
    boxes = series.boxes(findings, problem)
    yield heading(f"The best of each run ({scope(findings, problem, MOST_BOXES)})")
    if not len(values := np.concatenate([[], *(box.y for box in boxes)])):
        return
    left = _room(box.label for box in boxes)
    panel = Panel(padded(values.min(), values.max()), (len(boxes) - 0.4, -0.6), left)
    names = [(at, box.label) for at, box in enumerate(boxes)]
    yield from panel.axes(findings.plan.problems[problem].quantity, "", y=names)
    for at, box in enumerate(boxes):
        if len(box.y):
            (least, low, median, high, most), colour = box.x, _colour(box)
            look, tall = f'stroke="{colour}" fill="{colour}"', (at - 0.25, at + 0.25)
            yield panel.box((low, high), tall, f'{look} fill-opacity="0.2"')
            yield panel.box((median, median), tall, f'{look} stroke-width="3"')
            yield from (panel.box(ends, (at, at), look) for ends in ((least, low), (high, most)))
            for x in panel.across(np.unique(box.y[(box.y < least) | (box.y > most)])):
                yield f'<circle cx="{x:.1f}" cy="{panel.down(at):.1f}" r="2.5" {look}/>'


def _heat(findings: Findings, problem: int) -> Iterator[str]:
    if len(swept := list(findings.plan.swept)) < 2:
        yield heading("A heat map needs two varied settings.")
        return
    down, across = swept[-2:]
    columns, rows, medians = series.heat(findings, problem, across, down)
    yield heading(f"Median best, bluer is better ({scope(findings, problem, 10**9)})")
    panel = Panel((-0.5, len(columns) - 0.5), (len(rows) - 0.5, -0.5), _room(map(str, rows)))
    marks = ([(at, str(one)) for at, one in enumerate(values)] for values in (columns, rows))
    yield from panel.axes(across, down, *marks)
    known = np.isfinite(medians)
    merits = series.merits(medians[known], findings.plan.problems[problem].maximise)
    for y, x, merit in zip(*np.nonzero(known), merits, strict=True):
        cell = (x - 0.49, x + 0.49), (y - 0.49, y + 0.49)
        yield panel.box(*cell, 'fill="white"')
        yield panel.box(*cell, f'fill="{_COLOURS[0]}" fill-opacity="{0.08 + 0.92 * merit:.2f}"')
        if medians.size <= _MOST_NUMBERED:
            look = f'{MIDDLE} fill="{"white" if merit > 0.7 else "black"}"'
            yield text(panel.across(x), panel.down(y) + 4, f"{medians[y, x]:,.6g}", look)


def _room(names: Iterable[str]) -> int:
    """Where a plot begins that has names to its left."""
    return 40 + _LETTER * min(max(map(len, names)), LONGEST_NAME)


def _colour(line: Series) -> str:
    return _COLOURS[line.colour % len(_COLOURS)]


def _points(panel: Panel, x: Any, y: Any) -> list[str]:
    pixels = zip(panel.across(x), panel.down(y).clip(TOP, BOTTOM), strict=True)
    return [f"{a:.1f},{b:.1f}" for a, b in pixels]


def _trace(panel: Panel, line: Series) -> str:
    points = " ".join(_points(panel, line.x, line.y))
    return f'<polyline points="{points}" fill="none" stroke="{_colour(line)}" stroke-width="2"/>'


def _legend(lines: list[Series], x: int, anchor: str, low: bool = False) -> Iterator[str]:
    first = BOTTOM - 18 * len(lines) - 8 if low else TOP + 16
    for line in lines:
        look = f'{anchor} font-weight="bold" fill="{_colour(line)}"'
        yield text(x, first + 18 * line.colour, line.label, look)


_CHARTS = {"curves": _curves, "boxes": _boxes, "target": _target, "heat": _heat}

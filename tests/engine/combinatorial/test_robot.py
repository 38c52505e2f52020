from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import engine
from engine.combinatorial.robot import RobotPath

ROOM = RobotPath("room", room=(8, 8), start=(0, 1), goal=(8, 1), obstacles=[[3, 0, 5, 3]])


@pytest.mark.parametrize(
    ("waypoints", "value", "depth"),
    [([], 8, 1), ([4, 4], 11, 0), ([0, 3, 8, 3], 14, 0), ([0, 2.5, 8, 2.5], 13, 0.5)],
)
def test_a_path_costs_its_length_and_turns_and_may_touch_an_obstacle(waypoints, value, depth):
    lists = np.full((1, 40), np.nan)
    lists[0, : len(waypoints)] = waypoints
    scores = ROOM.score({"waypoints": lists}, None)
    assert (scores.values[0], scores.violations[0]) == pytest.approx((value, depth))


def test_needless_waypoints_are_dropped():
    result = engine.solve(replace(ROOM, obstacles=[[3, 5, 5, 7]]), seed=1, generations=60)
    assert (result.best, result.solution) == (8, {"waypoints": []})


@pytest.mark.parametrize("preset", ["best", "classic"])
def test_the_presets_find_a_clear_way(preset):
    problem = engine.load("robot-path")
    result = engine.solve(problem, preset, seed=1, generations=400)
    points = np.array([problem.start, *result.solution["waypoints"], problem.goal])
    trail = np.vstack([np.linspace(a, b, 500) for a, b in pairwise(points)])[:, None]
    inside = (problem.obstacles[:, :2] < trail) & (trail < problem.obstacles[:, 2:])
    assert result.feasible and not inside.all(axis=2).any()
    assert result.best < 240 and len(problem.table(result.solution).rows) < 9


@pytest.mark.parametrize(
    "fault", [{"goal": (9, 1)}, {"obstacles": [[5, 0, 3, 3]]}, {"most_waypoints": 0}]
)
def test_a_faulty_room_is_refused(fault):
    with pytest.raises(engine.InputError):
        replace(ROOM, **fault)


def test_a_reported_path_can_start_another_run():
    path = {"waypoints": [[3, 3], [5, 3]]}
    assert engine.solve(ROOM, seed=1, generations=0, initial=[path]).solution == path
    with pytest.raises(engine.InputError, match="0 to 20 records"):
        engine.solve(ROOM, generations=0, initial=[{"waypoints": [[3, 3, 3]]}])

import threading

import pytest

from engine import lower_bound
from tests.tours import scattered


def step_on(user, problem):
    user.controller.adopt(problem, None)
    user.wait(lambda: user.controller.document.problem is problem)
    assert user.controller.bounding.value is None
    user.press("step")
    user.wait(lambda: user.controller.bounding.value)


def bounding_threads():
    return [thread for thread in threading.enumerate() if thread.name == "bound"]


def test_the_bound_stands_beside_the_best_and_under_the_curves(user):
    problem = scattered(40)
    step_on(user, problem)
    bound = lower_bound(problem)
    user.wait(lambda: user.controller.bounding.value == bound)
    assert "% above optimal" in user.window.stage.remark.text()
    assert "Lower bound" in user.window.curves.legend.text()
    assert user.window.curves.plot.optimum.value() == pytest.approx(bound)


def test_another_problem_cancels_the_work_and_gets_its_own_bound(user):
    step_on(user, scattered(4000))
    (first,) = bounding_threads()
    small = scattered(30)
    step_on(user, small)
    first.join(5)
    assert not first.is_alive()
    assert user.controller.bounding.value <= lower_bound(small)


def test_a_known_optimum_needs_no_bound(user):
    user.open("circle-20")
    user.press("step")
    user.wait(lambda: "the optimum" in user.window.stage.remark.text())
    assert not bounding_threads()
    assert user.controller.bounding.value is None

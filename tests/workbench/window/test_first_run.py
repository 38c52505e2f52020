import math

import pytest


def finish(user):
    user.wait(lambda: user.controller.ended)
    user.controller.state_changed.emit()


@pytest.mark.parametrize(
    ("sample", "offered"), [("circle-20", ["untangle", "classic"]), ("x-squared", ["classic"])]
)
def test_a_sample_leads_from_one_preset_to_the_next(user, sample, offered):
    step = user.window.runs.next_step
    user.controller.choose_preset("best")
    user.open(sample)
    assert step.isHidden()
    user.run_to_the_end()
    for _ in offered:
        user.wait(step.isVisible)
        step.button.click()
        finish(user)
    assert [run.preset.name for run in user.controller.document.runs] == ["best", *offered]
    assert step.isHidden()


def test_a_published_instance_that_is_over_in_a_blink_leads_on_too(user, data):
    user.controller.choose_preset("best")
    user.open(data / "tsplib" / "berlin52.tsp")
    user.run_to_the_end()
    user.wait(user.window.runs.next_step.isVisible)
    assert user.window.runs.next_step.button.text() == "Watch Untangle"


def test_nothing_is_suggested_for_a_problem_of_the_user(user):
    user.controller.choose_preset("best")
    user.controller.adopt(user.controller.document.problem)
    user.wait(lambda: not user.controller.opening)
    user.run_to_the_end()
    finish(user)
    assert user.window.runs.next_step.isHidden()


def test_a_stalled_search_hurries_to_its_end_and_the_next_is_slow_again(user):
    controller, paces = user.controller, set()
    controller.choose_preset("best")
    user.open("circle-20")
    controller.edit("stop.optimum", False)
    usual = controller.pace
    controller.state_changed.connect(lambda: paces.add(controller.pace))
    user.press("run")
    user.wait(lambda: controller.ended and controller.pace == usual)
    assert paces == {usual, math.inf}


def test_a_step_lights_the_new_edges_for_a_moment(user):
    controller, desk, lit = user.controller, user.window.maps.desk, []
    controller.choose_preset("best")
    controller.edit("seed", 1)
    controller.choose_pace(math.inf)
    controller.frame.connect(lambda _: lit.append(len(desk.gains.lines.segments)))
    while not controller.ended:
        before = controller.snapshot
        user.press("step")
        user.wait(lambda old=before: controller.report.resting and controller.snapshot is not old)
    assert 0 < max(lit) < 60
    user.wait(lambda: not len(desk.gains.lines.segments))


def test_names_veil_a_tangle_and_step_aside_from_a_finished_tour(user):
    picture = user.window.stage.picture
    user.press("step")
    user.wait(lambda: picture.tour is not None)
    picture.grab()
    among_the_tangle = len(picture.names.written)
    assert picture.names.backing
    user.controller.reset()
    user.controller.choose_preset("best")
    user.run_to_the_end()
    picture.grab()
    assert not picture.names.backing and 0 < len(picture.names.written) < among_the_tangle

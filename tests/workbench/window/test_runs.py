import math

import numpy as np
import pytest
from PySide6.QtCore import Qt

import engine
from engine.base.errors import SettingError
from engine.methods.schemes.generational import Generational
from tests.tours import scattered


def advance(user, generations):
    """Step until a generation is on show."""
    controller = user.controller
    now = controller.snapshot.state.generation if controller.snapshot else -1
    for _ in range(generations - now):
        controller.step()
    user.wait(lambda: controller.snapshot and controller.snapshot.state.generation == generations)
    user.wait(lambda: controller.report.resting)
    return controller.snapshot


def look_back(user, generation):
    user.wait(lambda: user.window.card.timeline.slider.maximum() > generation)
    user.window.card.timeline.slider.setValue(generation)
    user.wait(lambda: user.controller.snapshot.generation == generation)
    return user.controller.snapshot


def titles(user):
    runs = user.window.runs.list
    return [runs.item(place).text() for place in range(runs.count())]


def test_a_slider_changes_the_run_under_way_and_the_log_replays_it(user):
    advance(user, 5)
    for position in (40, 60, 80):
        user.window.setup.algorithm.editors["mutation.rate"].slider.setValue(position)
    advance(user, 8)
    user.type("population", "30")
    watched = advance(user, 12)
    assert [edit.generation for edit in watched.edits] == [5, 8]
    assert len(watched.state.population) == 30
    assert user.window.curves.plot.marks.data["x"].tolist() == [5, 8]
    user.window.curves.read_out(5)
    assert "mutation rate 0.8" in user.window.curves.readout.text()
    replay = engine.Run(*watched.origin)
    replay.follow(watched.edits)
    replay.advance_to(12)
    assert np.array_equal(replay.snapshot().curves.mean, watched.curves.mean)


def test_a_drag_undoes_at_once_and_a_setting_goes_back_to_its_preset(user):
    editor = user.window.setup.algorithm.editors["mutation.rate"]
    assert not editor.revert.isVisible()
    for position in (40, 60):
        editor.slider.setValue(position)
    user.press("undo")
    assert editor.field.text() == "0.2"
    user.press("redo")
    assert editor.field.text() == "0.6" and editor.revert.isVisible()
    editor.revert.click()
    assert editor.field.text() == "0.2" and not user.controller.document.departs_from_preset


def test_a_method_goes_back_to_its_preset(user):
    section = user.window.setup.algorithm.sections["crossover"]
    user.choose(section.choice, "pmx")
    section.revert.click()
    assert section.choice.currentData() == "ox1" and not section.revert.isVisible()


def test_a_setting_that_fails_in_mid_run_only_pauses_it(user, monkeypatch):
    def refuse(*_):
        raise SettingError("selection", "it does not work here")

    advance(user, 2)
    with monkeypatch.context() as patch:
        patch.setattr(Generational, "advance", refuse)
        user.press("run")
        user.wait(lambda: not user.controller.playing)
    assert user.window.setup.algorithm.sections["selection"].error.isVisible()
    assert advance(user, 4).generation == 4 and len(titles(user)) == 1


def test_an_edit_that_needs_a_fresh_start_says_so_and_keeps_the_run(user):
    old = advance(user, 3)
    user.type("seed", "1000001")
    assert "fresh start" in user.window.setup.notice.text()
    user.press("step")
    assert user.controller.document.runs[0].snapshot.state is old.state
    assert titles(user) == [f"Seed {old.recipe.seed}", "Seed 1000001"]


def test_a_finished_run_continues_but_is_untouched_by_the_next_runs_settings(user):
    user.type("stop.generations", "4")
    user.run_to_the_end()
    user.press("continue")
    user.wait(lambda: user.controller.ended and user.controller.snapshot.generation == 8)
    user.type("stop.generations", "11")
    assert user.window.commands["run"].iconText() == "Continue"
    assert user.run_to_the_end().generation == 11
    user.type("mutation.rate", "0.5")
    user.run_to_the_end()
    assert titles(user) == ["Mutation rate 0.2", "Mutation rate 0.5"]


@pytest.mark.parametrize("patient", [True, False])
def test_a_fork_with_nothing_changed_has_the_same_future(user, patient):
    user.type("stop.generations", "30")
    whole = user.run_to_the_end()
    user.controller.run.timeline.checkpoints = user.controller.run.timeline.checkpoints[::7]
    if patient:
        assert look_back(user, 10).best.value == whole.curves.best_ever[10]
    else:
        user.controller.seek(10)
    assert np.array_equal(user.run_to_the_end().curves.mean, whole.curves.mean)
    assert titles(user) == ["Classic GA", "Fork at 10"]


def test_every_view_shows_the_past_and_a_change_there_forks(user):
    window = user.window
    advance(user, 10)
    user.type("mutation.rate", "0.9")
    whole = advance(user, 20)
    past = look_back(user, 6)
    assert window.setup.algorithm.editors["mutation.rate"].field.text() == "0.2"
    user.wait(lambda: window.status.figures.text().startswith("Generation 6 "))
    assert window.curves.plot.moment.value() == 6
    user.type("crossover.rate", "0.1")
    fork = advance(user, 15)
    assert titles(user)[1] == "Crossover rate 0.1, mutation rate 0.2"
    assert np.array_equal(fork.curves.mean[:7], past.curves.mean)
    assert [edit.generation for edit in fork.edits] == [6]
    assert user.controller.document.runs[0].snapshot.state is whole.state
    assert sorted(line.xData[-1] for line in window.curves.plot.lines.values()) == [15, 15, 20]


def test_runs_are_shown_hidden_renamed_deleted_and_reused(user):
    panel, controller = user.window.runs, user.controller
    first = advance(user, 2)
    user.press("reset")
    user.type("population", "50")
    advance(user, 4)
    panel.list.item(0).setCheckState(Qt.CheckState.Unchecked)
    assert {line.xData[-1] for line in user.window.curves.plot.lines.values()} == {4}
    panel.list.setCurrentRow(0)
    assert controller.snapshot.state is first.state
    assert controller.document.recipe.population == 200
    panel.list.item(0).setText("<b>mine")
    panel.commands["delete-outline"].trigger()
    assert titles(user) == ["Classic GA"]
    user.press("undo")
    assert titles(user) == ["<b>mine", "Population 50"]
    panel.list.setCurrentRow(1)
    panel.commands["tune"].trigger()
    assert controller.run is None and controller.document.recipe.population == 50


def test_a_run_goes_on_while_its_cities_change_and_the_picture_follows(user):
    controller, stage = user.controller, user.window.stage
    controller.adopt(scattered(20))
    user.wait(lambda: not controller.opening)
    advance(user, 3)
    controller.frame.connect(
        lambda one: sizes.append(not one or one.problem is stage.picture.problem)
    )
    sizes = []
    controller.choose_pace(math.inf)
    controller.edit("stop.generations", None)
    user.press("run")
    for size in range(21, 30):
        controller.edit_problem(scattered(size))
        user.qtbot.wait(10)
    user.wait(lambda: stage.picture.problem.size == 29)
    user.press("run")
    user.wait(lambda: controller.report.resting)
    controller.add_solutions({"tour": [range(29)]})
    user.wait(lambda: controller.snapshot.edits[-1].solutions)
    look_back(user, 2)
    user.wait(lambda: stage.picture.problem.size == 20)
    assert all(sizes) and len(controller.document.runs) == 1


def test_a_record_joins_the_list_and_goes_on(user):
    document = user.controller.document
    run = engine.Run(*document.setup)
    run.advance_to(5)
    user.controller.show_run(user.controller.add_record(run.record(), name="Elsewhere"))
    user.wait(lambda: user.controller.snapshot)
    run.advance_to(7)
    assert advance(user, 7).state.statistics == run.state.statistics


def test_a_stalled_run_is_explained_and_the_button_mends_it(user):
    user.controller.edit_settings({"mutation.rate": 0, "population": 10, "stop.generations": 300})
    stalled, advice = user.run_to_the_end(), user.window.card.advice
    user.wait(advice.isVisible)
    assert advice.sentence.text().startswith("Diversity is gone")
    advice.button.click()
    user.wait(lambda: user.controller.snapshot.generation == 600)
    assert user.controller.snapshot.best.value < stalled.best.value


def test_every_measure_draws_on_both_scales_and_zooming_holds(user):
    user.open(next(name for name in engine.files.samples.samples() if "grid" in name))
    advance(user, 6)
    curves = user.window.curves
    for place in range(curves.measure.count()):
        curves.measure.setCurrentIndex(place)
        for _ in range(2):
            curves.log.toggle()
            curves.grab()
            assert any(np.isfinite(line.yData).any() for line in curves.plot.lines.values())
    box = curves.plot.getViewBox()
    box.scaleBy((0.5, 0.5))
    box.sigRangeChangedManually.emit([True, True])
    zoomed = box.viewRange()
    advance(user, 15)
    assert box.viewRange() == zoomed
    curves.plot.fit()
    assert box.viewRange()[0][1] >= 15

import math

from engine.recipes.form import slots


def test_a_refused_value_is_explained_beside_its_field(user):
    editor = user.type("crossover.rate", "7")
    assert editor.error.isVisible() and "1" in editor.error.text()
    assert editor.field.text() == "0.9"
    editor.slider.setValue(50)
    assert not editor.error.isVisible()
    assert user.controller.document.recipe.strands[0].crossover.rate == 0.5


def test_a_bad_seed_is_explained(user):
    user.type("seed", "-1")
    assert user.window.alert.message.text().startswith("The seed should be")


def test_choosing_a_method_brings_its_slots_and_its_help(user):
    sections = lambda: user.window.setup.algorithm.sections  # noqa: E731
    assert "scaling" not in sections()
    user.choose(sections()["selection"].choice, "roulette")
    assert sections()["scaling"].choice.currentData() == "window"
    assert "spin of a wheel" in user.window.guide.toPlainText()
    assert user.window.toolbar.preset.currentText().endswith("(edited)")
    user.choose(user.window.toolbar.preset, "classic")
    assert "scaling" not in sections()


def test_every_method_on_offer_can_be_chosen_and_shows_its_settings(user):
    document, panel = user.controller.document, user.window.setup.algorithm
    start = document.recipe
    for slot in slots(document.problem, start):
        for option in slot.options:
            document.recipe = start
            user.controller.edit(slot.key, option.name)
            assert panel.sections[slot.key].choice.currentText() == option.title
            assert {f"{slot.key}.{name}" for name in option.declared()} <= set(panel.editors)


def test_the_pace_suits_the_preset_until_the_user_sets_it(user):
    classic = user.controller.pace
    user.choose(user.window.toolbar.preset, "best")
    assert user.controller.pace < classic < math.inf
    user.window.toolbar.pace.slider.setValue(0)
    user.choose(user.window.toolbar.preset, "classic")
    assert user.window.toolbar.pace.reading.text() == "1 generation/s"


def test_the_window_fits_a_small_screen(user):
    least = user.window.minimumSizeHint()
    assert least.width() <= 1280 and least.height() <= 680
    assert user.window.toolbar.sizeHint().width() <= 1280


def test_a_word_in_place_of_a_number_is_refused_in_plain_words(user):
    assert user.type("population", "x").error.text() == "Should be a whole number, not 'x'."

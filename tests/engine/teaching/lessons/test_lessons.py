import re

import pytest

from engine import InputError
from engine.teaching.lessons.evidence import check
from engine.teaching.lessons.files import glossary, is_lesson, lessons, load_lesson, parse_lesson


@pytest.mark.parametrize("name", lessons())
def test_every_claim_holds_over_many_seeds_and_on_the_lessons_own(name):
    lesson = load_lesson(name)
    verdicts = [*check(lesson), *check(lesson, [lesson.script.seed])]
    assert verdicts and not [one for one in verdicts if not one.stands]


def test_a_false_claim_is_found_out():
    text = lessons()["takeover"].text.replace("below = 0.9\n", "above = 0.9\n")
    assert [one.held for one in check(parse_lesson(text), range(3))] == [3, 0, 3, 3]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_teachers_copy_takes_a_problem_from_beside_it(tmp_path, encoding):
    (tmp_path / "mine.toml").write_text('maximize = "sum(b)"\nvariables = ["b[7] = bool"]')
    path = tmp_path / "copy.toml"
    text = lessons()["mutation"].text.replace('"onemax"', '"mine.toml"')
    path.write_text(text, encoding, newline="\r\n")
    assert is_lesson(path) and not is_lesson(tmp_path / "mine.toml")
    setups = [entrant.setup for entrant in load_lesson(path).course.entrants]
    assert [one.problem.name for one in setups] == ["mine"] * 3
    assert [one.recipe.settings()["mutation.rate"] for one in setups] == [0, 0.01, 0.2]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("question =", "qestion =", "qestion: a lesson has no such key"),
        ("length = 150", "length = 1.5", "generations"),
        ("length = 150", "length = ", "not valid TOML"),
        ("format = 1", "format = 2", "format"),
        ('"onemax"', '"twomax"', "no file or sample"),
        ('above = "None"', 'above = "Nine"', "the recipes are None, "),
        ('above = "None"', "", "claims 1: a claim needs"),
        ("above = 0.3", "above = 0.3\nat = 151", "after the lesson's end"),
        ('"best", ', '"bets", ', "no measure 'bets'"),
        ("rate = 0.2", "rate = 2", "In the recipe '20 bits in 100': mutation.rate"),
        ('view = "population"', 'example = "None"', "no such example"),
        ('"onemax"', '{ maximize = "evil.py:f", variables = ["x = 0..1"] }', "Python code"),
    ],
)
def test_a_mistake_is_named(old, new, message):
    with pytest.raises(InputError, match=message):
        parse_lesson(lessons()["mutation"].text.replace(old, new))


def test_the_manual_lists_every_lesson_and_word_and_its_example_holds(pytestconfig):
    manual = (pytestconfig.rootpath / "docs" / "teaching.md").read_text("utf-8")
    assert all(one.title in manual for one in lessons().values())
    assert all(f"| {word} | {meaning} |" in manual for word, meaning in glossary().items())
    (example,) = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    assert all(one.stands for one in check(parse_lesson(example), range(5)))

"""In another language, the reader says other words and gives the same table."""

from gettext import NullTranslations

import pytest
from pandas.testing import assert_frame_equal

from forestviz.table.generators import BLANKS, SHAPES
from forestviz.table.reading import ImportProblem
from forestviz.table.samples import SAMPLES
from forestviz.text.language import set_translations
from forestviz.text.phrases import list_text


class Bracketed(NullTranslations):
    def gettext(self, message):
        return f"[{message}]"

    def ngettext(self, singular, plural, count):
        return self.gettext(super().ngettext(singular, plural, count))


@pytest.fixture
def translate():
    yield lambda: set_translations(Bracketed())
    set_translations(NullTranslations())


def is_translated(text):
    return text.startswith("[") and text.endswith("]")


@pytest.mark.parametrize("text", [",x,,x\nA,1 kg,NA,a\nB,2 kg,3,b\n", "1.5,7\n2.5,3\n,\n0.5,4\n"])
def test_notes_are_translated_and_names_are_not(load, translate, text):
    english = load(text)
    translate()
    loaded = load(text)
    assert_frame_equal(loaded.frame, english.frame)
    assert loaded.facts == english.facts
    assert len(loaded.notes) > 1
    assert all(map(is_translated, loaded.notes))


@pytest.mark.parametrize("text", ["x,y\n1,a\n2,b\n12o,c\n", "x,y\n02/03/2024,a\n", "x,y\n"])
def test_a_problem_and_its_fixes_are_translated(load, translate, text):
    translate()
    with pytest.raises(ImportProblem) as caught:
        load(text)
    problem = caught.value
    assert all(map(is_translated, [str(problem), problem.cause, *(label for label, _ in problem.fixes)]))


def test_titles_and_lists_are_translated(translate):
    translate()
    assert all(is_translated(each.title) for each in (*SAMPLES, *SHAPES.values(), *BLANKS.values()))
    assert all(is_translated(sample.credit) for sample in SAMPLES)
    assert (list_text(["a", "b", "c"], 2), list_text(["a", "b"], 0)) == ("[a[, ]b and 1 more]", "[2 values]")

"""Settings and fits in a language that rewrites every message."""

import pickle
from gettext import NullTranslations

import pytest

import forestviz as fv
from forestviz.learn.settings import DECLARED, Settings
from forestviz.learn.traits import TRAITS
from forestviz.text.descriptions.setting_input import parse_value, slider_position
from forestviz.text.language import set_translations


class Bracketed(NullTranslations):
    def gettext(self, message):
        return f"«{message}»"

    def ngettext(self, singular, plural, count):
        return self.gettext((singular if count == 1 else plural).replace(" row", " Zeile"))


@pytest.fixture
def bracketed():
    set_translations(Bracketed())
    yield
    set_translations(NullTranslations())


def test_declared_texts_are_read_in_the_current_language(bracketed):
    setting, settings = DECLARED["max_depth"], Settings.defaults("tree", True)
    assert (setting.label, setting.term) == ("«Maximum depth»", "«Tree depth»")
    assert setting.meaning.startswith("«The largest number of splits")
    assert (setting.words_for(settings), settings.traits.title) == ({None: "«No limit»"}, "«Single tree»")


@pytest.mark.parametrize("learner", TRAITS)
def test_every_word_of_a_setting_can_be_typed(bracketed, learner):
    settings = Settings.defaults(learner, True)
    for name, setting in settings.offered().items():
        for value, word in setting.words_for(settings).items():
            assert parse_value(name, settings, word.upper()) == value


@pytest.mark.parametrize("count", [1, 20, 1000])
def test_a_count_of_rows_can_be_typed_as_it_is_shown(bracketed, count):
    settings = Settings(max_samples=count)
    *_, text = slider_position("max_samples", settings, 100, 3)
    assert "Zeile" in text
    assert repr(parse_value("max_samples", settings, text)) == repr(count)


def test_an_error_keeps_the_python_names(bracketed):
    with pytest.raises(fv.SettingError, match=r"^««Maximum depth» \(max_depth\) .*None, not 0"):
        fv.DecisionTreeClassifier(max_depth=0).to_settings()


def test_what_a_fit_found_out_is_worded_when_it_is_read(request):
    with pytest.warns(UserWarning, match="only 1 tree. Training stopped after round 1"):
        model = fv.AdaBoostClassifier(edits=[fv.Edit(5, ())]).fit([[1], [2]], [0, 1])
    assert {type(model.stop_reason_), type(model.dormant_edits_[0][1])} == {str}
    request.getfixturevalue("bracketed")
    assert str(model.history_.note) == f"«{model.stop_reason_}»"


def test_an_error_keeps_its_fact_between_processes():
    tree = fv.DecisionTreeClassifier().fit([[1], [2]], [0, 1]).trees_[0]
    with pytest.raises(fv.SettingError, match=r"no node at the path \(7,\)") as caught:
        tree.lineage((7,))
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (str(copy), copy.fact) == (str(caught.value), caught.value.fact)

"""Which language is used, and what does not depend on it."""

import os
import subprocess
import sys

import pytest

import forestviz as fv
from forestviz.cli import main
from forestviz.learn.settings import Settings
from forestviz.resources import DATA
from forestviz.text import preferred_language as preference
from forestviz.text.catalogue import current_language
from forestviz.text.descriptions.setting_input import parse_value
from forestviz.text.language import tr, trn
from forestviz.text.spacing import run_together


@pytest.fixture
def system(monkeypatch, tmp_path):
    """A Linux with only the given variables, where nothing is remembered yet."""
    monkeypatch.setattr(preference, "user_state_path", lambda *_: tmp_path / "state")
    monkeypatch.setattr(sys, "platform", "linux")

    def set_variables(**variables):
        for name in ("FORESTVIZ_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
            monkeypatch.setenv(name, variables.get(name, ""))

    return set_variables


@pytest.mark.parametrize(
    ("variables", "language"),
    [
        ({}, "en"),
        ({"LANG": "zh_CN.UTF-8"}, "zh"),
        ({"LANG": "zh_TW.UTF-8"}, "en"),
        ({"LANG": "zh_CN.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "en_US.UTF-8", "LANGUAGE": "de:zh_CN:en"}, "zh"),
        ({"LANG": "zh_CN.UTF-8", "FORESTVIZ_LANGUAGE": "en"}, "en"),
        ({"LANG": "zh_CN.UTF-8", "FORESTVIZ_LANGUAGE": "klingon"}, "zh"),
    ],
)
def test_the_language_follows_the_system(system, variables, language):
    system(**variables)
    assert preference.preferred_language() == language


def test_a_remembered_choice_outranks_the_system_unless_it_is_damaged(system, tmp_path):
    system(LANG="zh_CN.UTF-8")
    preference.remember_choice("en")
    assert preference.preferred_language() == "en"
    (tmp_path / "state/language").write_bytes(b"\xff")
    assert preference.preferred_language() == "zh"


@pytest.mark.parametrize("command", [[], ["train"], ["predict"], ["export"]])
def test_every_command_takes_a_language(command, capsys):
    with pytest.raises(SystemExit):
        main([*command, "--help", "--language", "zh"])
    assert capsys.readouterr().out.startswith("用法：forestviz")
    assert current_language() == "en"


def test_an_unknown_language_is_refused(capsys):
    assert main(["train", "--language", "fr"]) == 1
    assert "invalid choice: 'fr'" in capsys.readouterr().err
    with pytest.raises(fv.SettingError, match="en, zh"):
        fv.set_language("fr")


def test_projects_and_predictions_are_the_same_in_each_language(tmp_path, capsys):
    table, written = str(DATA / "penguins.csv"), {}
    for language in ("en", "zh"):
        project, scored = str(tmp_path / f"{language}.forestviz"), tmp_path / f"{language}.csv"
        main(["train", table, "--target=species", "--learner=tree", "-o", project, "--language", language])
        main(["predict", project, table, "--reasons=4", "-o", str(scored), "--language", language])
        written[language] = scored.read_text(encoding="utf-8")
    assert "86 个测试样本上的" in capsys.readouterr().out
    assert written["zh"] == written["en"]


def test_python_programs_stay_in_english():
    program = "from forestviz.text.language import tr; print(tr('Open'))"
    chinese = os.environ | {"LANG": "zh_CN.UTF-8", "LANGUAGE": "zh_CN", "FORESTVIZ_LANGUAGE": "zh"}
    assert subprocess.check_output([sys.executable, "-c", program], env=chinese, text=True) == "Open\n"


def test_a_space_stands_only_between_chinese_and_a_latin_word_or_a_number(chinese):
    assert [tr("Splits on {column}", column=name) for name in ("age", "密度")] == [
        "按 age 划分",
        "按密度划分",
    ]
    assert trn("{count} tree", "{count} trees", 1000) == "1,000 棵树"
    assert run_together(["对。", "", "Yes.", "错。"]) == "对。Yes. 错。"


@pytest.mark.parametrize(("typed", "value"), [("20 个样本", 20), ("２０个样本", 20), ("５０％", 0.5)])
def test_a_setting_can_be_typed_on_a_chinese_keyboard(chinese, typed, value):
    assert parse_value("max_samples", Settings(), typed) == value

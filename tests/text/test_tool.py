"""`python -m tools.messages`, on a small program and a language with two plural forms."""

import polib
import pytest

from tools.messages import __main__ as tool
from tools.messages.checks import differences, gaps
from tools.messages.extraction import Module, extract, unseen_messages

HEADER = 'msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=n != 1;\\n"\n'
CODE = """
# Translators: a verb.
tr("&Open {name}", name=name)
trn("{count} row", "{count} rows", 3)
tr_as("pane", "Trees")
"""
LESSON = """
title = "Mixing"
markdown = true
[[step]]
table = "weather_nominal"
text = "**Entropy** $H$ is {impurity}.\\n\\nLook."
question = { ask = "Which?", choices = ["sunny", "Neither", "{column}"], answer = "sunny" }
"""


def messages_of(code):
    return extract([Module.parse("a.py", code)], [])


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Gives the exit code, and the lines of the list."""
    (tmp_path / "de.po").write_text(HEADER)
    monkeypatch.setattr(tool, "catalogue_path", lambda language: tmp_path / f"{language}.po")

    def run_on(code, action, lines=()):
        monkeypatch.setattr(tool, "extract", lambda: messages_of(code))
        (listed := tmp_path / "list.txt").write_text("\n".join(lines), encoding="utf-8")
        return tool.main([action, "de", str(listed)]), listed.read_text(encoding="utf-8").splitlines()

    return run_on


def test_a_list_is_translated_and_merged_although_the_program_has_changed(run, tmp_path):
    _, lines = run(CODE, "list")
    assert {"# a verb.", "# Context: pane"} <= set(lines)
    codes = [line.split()[0] for line in lines if line[0] != "#"]
    german = ["{name} &offnen", "{count} Zeile || {count} Zeilen", "Bäume"]
    later = f'tr("Added"){CODE}'
    assert run(later, "merge", map(" ".join, zip(codes, german, strict=True)))[0] == 0
    saved = polib.pofile(str(tmp_path / "de.po"))
    assert saved.find("{count} row").msgstr_plural == {0: "{count} Zeile", 1: "{count} Zeilen"}
    assert list(gaps(saved, messages_of(later))) == ["No translation: 'Added'"]

    reworded = CODE.replace("&Open", "&Open all")
    assert "# A similar message was: {name} &offnen" in run(reworded, "list")[1]
    assert "No longer used: '&Open {name}'" in gaps(saved, messages_of(reworded))


@pytest.mark.parametrize("line", ["{code} {n} Zeile || {n} Zeilen", "{code} {count} Zeilen", "1234567 Zeile"])
def test_a_wrong_line_is_refused(run, tmp_path, line):
    code = next(each for each in run(CODE, "list")[1] if "row" in each).split()[0]
    assert run(CODE, "merge", [line.replace("{code}", code)])[0] == 1
    assert polib.pofile(str(tmp_path / "de.po")).translated_entries() == []


def test_a_lesson_gives_its_words_but_not_the_tables(tmp_path):
    (path := tmp_path / "lesson.toml").write_text(LESSON)
    texts = [each.msgid for each in extract([], [path])]
    assert texts == ["Mixing", "**Entropy** $H$ is {impurity}.\n\nLook.", "Which?", "Neither"]


@pytest.mark.parametrize(
    ("context", "english", "translation", "fault"),
    [
        (None, "{share:.0%} held out", "留出{share}", "places"),
        (None, "{name}", "{name", "places"),
        (None, "&Open", "打开", "mnemonics"),
        (None, "Use this split", "Use this split", "still in English"),
        ("lesson", "It gains {gain windy}.", "增益为 {gain 有风}。", "figures"),
        ("lesson", "It is $H$.", "它是 H。", "formulas"),
        ("lesson", "A **leaf**.", "叶结点。", "bold terms"),
    ],
)
def test_what_a_translation_loses_is_named(context, english, translation, fault):
    (found,) = differences(polib.POEntry(msgctxt=context, msgid=english, msgstr=translation))
    assert fault in found


@pytest.mark.parametrize(
    ("code", "is_unseen"),
    [
        ('tr(f"Row {n}")', True),
        ('tr("Row " + n)', True),
        ('NAMES = ["Row"]\ntr(NAMES[0])', True),
        ('NAMES = [translatable("Row")]\ntr(NAMES[0])', False),
    ],
)
def test_a_message_that_no_catalogue_would_get_is_found(code, is_unseen):
    assert any(unseen_messages(Module.parse("a.py", code))) == is_unseen

"""A project holds the reader's notes as facts, and so holds no sentence."""

import json
import shutil
from pathlib import Path

import pytest

import forestviz as fv
from forestviz.storage.project import save_project
from forestviz.storage.project.archive import DOCUMENT
from forestviz.text.facts import stored_text
from tests.storage.test_other_tables import trained_on
from tests.storage.test_project import rewritten

NOTES = [
    {"kind": "title_lines_skipped", "details": {"n_lines": 2, "start": "Survey"}},
    {"kind": "unit_left_off", "details": {"unit": "kg", "columns": ["x", "z"]}},
]


@pytest.fixture
def project(tmp_path):
    rows = "".join(f"{at} kg,{at % 3} kg,{'ab'[at % 2]}\n" for at in range(10))
    (path := tmp_path / "table.csv").write_text(f"Survey\n\nx,z,y\n{rows}")
    return trained_on(path)


@pytest.fixture
def saved(project, tmp_path):
    save_project(path := tmp_path / "work.forestviz", project)
    return path


def with_notes(path, notes):
    def change(members):
        document = json.loads(members[DOCUMENT])
        assert document["table"]["notes"] == NOTES
        document["table"]["notes"] = notes
        members[DOCUMENT] = json.dumps(document)

    return rewritten(path, change)


def test_notes_come_back_as_the_same_facts(project, saved):
    assert fv.open_project(with_notes(saved, NOTES)).recipe.source.notes == project.recipe.source.notes


def test_a_sentence_of_an_earlier_format_is_kept_and_can_be_saved_again(saved):
    def change(members):
        document = json.loads(members[DOCUMENT])
        document["table"]["notes"] = ["Skipped {2} lines."]
        members[DOCUMENT] = json.dumps(document)

    shutil.copy(Path(__file__).parent / "fixtures/format-3/forest-ordered-copies.forestviz", saved)
    save_project(saved, fv.open_project(rewritten(saved, change)))
    [note] = fv.open_project(saved).recipe.source.notes
    assert (note.is_a(stored_text), str(note)) == (True, "Skipped {2} lines.")


@pytest.mark.parametrize(
    "note",
    [
        {"kind": "unheard_of", "details": {}},
        {"kind": "blank_rows_skipped", "details": {}},
        {"kind": "blank_rows_skipped", "details": {"n_rows": "two"}},
        {"kind": "blank_rows_skipped", "details": {"n_rows": 2, "colour": "red"}},
        {"kind": "columns_renamed", "details": {"names": "x"}},
        {"kind": "columns_renamed", "details": {"names": [1]}},
        {"kind": "totals_left_out"},
        7,
    ],
)
def test_a_damaged_note_is_refused(saved, note):
    with pytest.raises(fv.DataError, match="is damaged or incomplete"):
        fv.open_project(with_notes(saved, [note]))

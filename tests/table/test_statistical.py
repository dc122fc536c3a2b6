import gzip
from datetime import date
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest

from forestviz.errors import DataError
from forestviz.table.reading import load_table, read_table

FRAME = pd.DataFrame({"n": [1.0, 2, 3], "x": [0.5, None, 2], "city": ["Bern", "", "Rome"]})
FIXTURES = Path(__file__).parent / "fixtures"
WRITERS = [pyreadstat.write_sav, pyreadstat.write_dta, pyreadstat.write_xport]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table.any"


@pytest.mark.parametrize("write", WRITERS)
def test_a_file_reads_as_its_csv(path, load, write):
    frame = FRAME.assign(day=[date(2024, 3, 2), None, date(2024, 3, 25)], empty=float("nan"))
    write(frame, path)
    pd.testing.assert_frame_equal(read_table(path), load(frame.to_csv(index=False, float_format="%g")).frame)


@pytest.mark.parametrize("write", WRITERS)
def test_a_cut_file_is_called_damaged(path, write):
    write(FRAME, path)
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(DataError, match="damaged"):
        read_table(path)


def test_spss_labels_are_levels_and_its_codes_are_missing(path):
    labels = {1: "worst", 2: "best", 9: "refused"}
    pyreadstat.write_sav(
        pd.DataFrame({"rank": [2, 1, 9], "partly": [1, 5, 7], "twice": [1, 2, 2]}),
        path,
        variable_value_labels={"rank": labels, "partly": labels, "twice": {1: "same", 2: "same"}},
        missing_ranges={"rank": [9]},
        variable_measure={"rank": "ordinal"},
    )
    loaded = load_table(path)
    assert loaded.frame["rank"].dtype == pd.CategoricalDtype(["worst", "best"], ordered=True)
    assert loaded.frame["rank"].cat.codes.tolist() == [1, 0, -1]
    assert loaded.frame["partly"].tolist() == [1, 5, 7]
    assert loaded.frame["twice"].tolist() == ["same (1)", "same (2)", "same (2)"]
    assert "“partly”" in loaded.notes[0]


def test_stata_labels_are_levels_and_its_codes_are_missing(path):
    pyreadstat.write_dta(
        pd.DataFrame({"sex": [1, 2, "a"]}),
        path,
        variable_value_labels={"sex": {1: "man", 2: "woman", "a": "refused"}},
        missing_user_values={"sex": ["a"]},
    )
    assert read_table(path)["sex"].dropna().tolist() == ["man", "woman"]


@pytest.fixture
def survey(tmp_path):
    path = tmp_path / "survey.sas7bdat.gz"
    path.write_bytes((FIXTURES / "hadley.sas7bdat.gz").read_bytes())
    return path


def test_a_sas_file_without_a_catalog_has_its_codes(survey):
    loaded = load_table(survey)
    assert (loaded.frame.shape, loaded.notes) == ((8, 7), ())
    assert loaded.frame["workshop"].tolist() == [1, 2] * 4
    assert loaded.frame["gender"].cat.codes.tolist() == [0, 0, 0, -1, 1, 1, 1, 1]


@pytest.mark.parametrize("name", ["survey.sas7bcat", "formats.sas7bcat"])
def test_sas_labels_come_from_a_catalog_beside_the_file(survey, name):
    survey.with_name(name).write_bytes(gzip.decompress((FIXTURES / "formats.sas7bcat.gz").read_bytes()))
    loaded = load_table(survey)
    assert loaded.frame["workshop"].tolist() == ["R", "SAS"] * 4
    assert loaded.frame["gender"].dropna().tolist() == ["Female"] * 3 + ["Male"] * 4
    assert loaded.notes == (f"The labels of values are read from the catalog “{name}”.",)


@pytest.mark.parametrize("size", [0, 500])
def test_a_damaged_catalog_leaves_the_codes(survey, size):
    catalog = gzip.decompress((FIXTURES / "formats.sas7bcat.gz").read_bytes())
    survey.with_name("formats.sas7bcat").write_bytes(catalog[:size])
    loaded = load_table(survey)
    assert loaded.frame["workshop"].tolist() == [1, 2] * 4
    assert "cannot be read" in loaded.notes[0]


@pytest.mark.parametrize("sas_format", ["MONNAME3.", "MINGUO", "YYQ6."])
def test_a_rare_sas_date_format_gives_dates(path, sas_format):
    frame = pd.DataFrame({"day": [12054, None, -1], "n": [1, 2, 3]})
    pyreadstat.write_xport(frame, path, variable_format={"day": sas_format})
    assert read_table(path)["day"].dropna().tolist() == [pd.Timestamp(1993, 1, 1), pd.Timestamp(1959, 12, 31)]

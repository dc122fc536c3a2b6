"""`forestviz train`, `predict` and `export`, and how they fail."""

import errno
import os
import runpy
import shutil
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QTimer

import forestviz as fv
from forestviz.analysis.rows import batch_prediction
from forestviz.cli import main
from forestviz.learn.traits import TRAITS
from forestviz.resources import DATA

FIXTURES = Path(__file__).parents[1] / "storage" / "fixtures"
TRAIN = ["train", "iris.csv", "--target", "species", "-o", "out.forestviz"]
PETALS = ["petal_length", "petal_width"]
PREDICT = ["predict", "iris.forestviz", "iris.csv", "-o", "out.csv"]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    path = tmp_path_factory.mktemp("iris") / "iris.forestviz"
    assert main(["train", str(DATA / "iris.csv"), "--target=species", f"-o{path}", "--learner=tree"]) == 0
    return path


@pytest.fixture(autouse=True)
def iris(trained, tmp_path):
    for path in (trained, DATA / "iris.csv"):
        shutil.copy(path, tmp_path)


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def test_train_gives_the_score_beside_guessing_and_its_notices(command):
    table = pd.read_csv("iris.csv").assign(id=range(150))
    table.loc[:2, "species"] = None
    table.to_csv("iris.csv", index=False)
    code, printed, notices = command(
        *TRAIN, "--set", "n_estimators=5", "--set", "max_depth=1", "--ignore", *PETALS
    )
    project = fv.open_project("out.forestviz")
    dataset = project.run.dataset
    test = table.iloc[dataset.table_rows[dataset.n_training :]]
    error = np.mean(project.estimator.predict(test) != test["species"])
    assert code == 0 and f"Error rate on {len(test)} test rows: {error:.1%}. Always “" in printed
    assert dataset.schema.names == ["sepal_length", "sepal_width"]
    assert "Random forest of 5 CART trees" in printed
    assert len(notices) == 2 and "3 rows" in notices[0] and "“id”" in notices[1]


def test_settings_are_written_as_in_python(command):
    pairs = ["max_depth=None", "max_features=1.0", "max_samples=50", "bootstrap=false", "criterion=entropy"]
    pairs += ["n_estimators=2", "class_weight={'setosa': 2}"]
    code, _, notices = command(*TRAIN, "--set", *pairs)
    estimator = fv.open_project("out.forestviz").estimator
    assert (code, notices[-1]) == (0, "max_samples has no effect with the other settings.")
    assert repr([estimator.max_features, estimator.max_samples, estimator.bootstrap]) == "[1.0, 50, False]"
    assert (estimator.criterion, estimator.class_weight) == ("entropy", {"setosa": 2})


def test_the_help_names_every_learner(capsys):
    with pytest.raises(SystemExit):
        main(["train", "--help"])
    assert set(TRAITS) <= set(capsys.readouterr().out.replace(",", " ").split())


def test_the_version_is_that_of_the_package(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"forestviz {version('forestviz')}\n"


def test_a_file_that_needs_a_decision_names_the_option_that_makes_it(command):
    Path("iris.csv").write_text("day,species\n02/03/2024,a\n04/05/2024,b\n")
    code, _, (line,) = command(*TRAIN)
    assert code == 1 and "--read day_first=false" in line
    assert command(*TRAIN, "--read", "day_first=false", "--learner", "tree")[0] == 0
    assert fv.open_project("out.forestviz").table["day"].dt.month.tolist() == [2, 4]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (TRAIN[:2], "--target"),
        ([*TRAIN, "--target", "height"], "height"),
        ([*TRAIN, "--ignore", "height"], "height"),
        ([*TRAIN, "--learner", "net"], "adaboost"),
        ([*TRAIN, "--set", "depth=3"], "max_depth"),
        ([*TRAIN, "--set", "max_depth"], "NAME=VALUE"),
        ([*TRAIN, "--set", "max_depth=deep"], "deep"),
        ([*TRAIN, "--set", "monotonic_cst={'x': 5}"], "monotonic_cst"),
        ([*TRAIN, "--read", "day_first=maybe"], "maybe"),
        ([*TRAIN, "--read", "colour=red"], "day_first"),
        ([*TRAIN, "-o", "iris.csv"], ".forestviz"),
        ([*PREDICT, "-o", "./iris.csv"], "also an input"),
        ([*PREDICT, "-o", "absent/out.csv"], "cannot be written"),
        ([*PREDICT, "-o", "out.xls"], ".xlsx"),
        ([*PREDICT, "--reasons", "-1"], "0 or more"),
        (["export", "iris.forestviz", "-o", "out.txt"], ".onnx"),
        (["export", "iris.forestviz", "-o", "out.py", "--table", "flowers"], "--table is only for"),
        (["export", "iris.forestviz", "-o", "out.sql", "--dialect", "oracle"], "duckdb"),
        (
            ["export", FIXTURES / "format-6/without-table/standalone.forestviz", "-o", "out.html"],
            "without its table",
        ),
        (["predict", "iris.csv", "iris.forestviz", "-o", "out.csv"], "not a forestviz project"),
        (["predict", "iris.forestviz", "absent.csv", "-o", "out.csv"], "no file “absent.csv”"),
        (["predict", "iris.forestviz", DATA / "penguins.csv", "-o", "out.csv"], "lacks columns"),
    ],
)
def test_a_failure_is_one_line_and_changes_no_file(arguments, cause, command):
    before = files()
    code, printed, (line,) = command(*arguments)
    assert (code, printed, files()) == (1, "", before)
    assert line.startswith("forestviz: ") and cause in line


def fill_the_disk(_):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@pytest.mark.parametrize(
    ("stop", "cause"),
    [
        (lambda _: signal.raise_signal(signal.SIGINT), "stopped"),
        (lambda _: signal.raise_signal(signal.SIGTERM), "stopped"),
        (fill_the_disk, os.strerror(errno.ENOSPC)),
    ],
)
def test_a_stop_just_before_the_end_leaves_the_earlier_file(stop, cause, command, small_pieces, monkeypatch):
    Path("out.csv").write_text("earlier")
    before, handler = files(), signal.getsignal(signal.SIGTERM)
    small_pieces()
    monkeypatch.setattr(os, "fsync", stop)
    code, _, (line,) = command(*PREDICT)
    assert (code, files(), signal.getsignal(signal.SIGTERM)) == (1, before, handler)
    assert cause in line


def test_a_table_that_grows_meanwhile_is_refused(command, monkeypatch):
    def grow_first(*arguments):
        with Path("iris.csv").open("a") as table:
            table.write("5,3,1,1,setosa\n")
        return own_columns(*arguments)

    own_columns = batch_prediction.OwnColumns
    monkeypatch.setattr(batch_prediction, "OwnColumns", grow_first)
    code, _, (line,) = command(*PREDICT)
    assert code == 1 and "changed while" in line and not Path("out.csv").exists()


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="This system has no named pipes.")
def test_a_pipe_is_read_once_even_if_it_has_a_mistake(command):
    os.mkfifo("pipe")
    text = Path("iris.csv").read_text()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(Path("pipe").write_text, text)
        assert command("predict", "iris.forestviz", "pipe", "-o", "out.csv")[0] == 0
        pool.submit(Path("pipe").write_text, text + "1,2\n")
        assert "Line 152 has 2 cells" in command("predict", "iris.forestviz", "pipe", "-o", "out.csv")[2][0]
    assert len(pd.read_csv("out.csv")) == 150


def test_only_a_terminal_sees_the_progress(command, small_pieces, monkeypatch):
    small_pieces()
    assert command(*PREDICT) == (0, "", [])
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    lines = command(*PREDICT)[2]
    assert len({line for line in lines if line.startswith("Predicting: ")}) > 2
    assert "Predicting: 150 of 150 rows" in lines and lines[-1].isspace()


def test_predict_reads_no_row_of_the_project(command, monkeypatch):
    monkeypatch.setattr("forestviz.storage.project.unpack_table", None)
    assert command(*PREDICT)[0] == 0
    written = pd.read_csv("out.csv")
    assert (written["prediction"] == written["species"]).mean() > 0.95


@pytest.mark.parametrize("name", ["format-1/*", "format-5/costs", "format-5/imported-*", "format-6/*"])
def test_a_project_of_any_format_predicts_as_it_did(name, command):
    path = min(FIXTURES.glob(f"{name}.forestviz"))
    project = fv.open_project(path)
    run = project.run
    project.table.drop(columns=list(run.dataset.source.formulas)).to_parquet("rows.parquet")
    assert command("predict", path, "rows.parquet", "-o", "out.parquet")[0] == 0
    written = pd.read_parquet("out.parquet").iloc[run.dataset.table_rows]
    expected = np.load(path.with_suffix(".npy"))
    np.testing.assert_allclose(
        written[[f"p({each})" for each in run.model.classes] or ["prediction"]], expected
    )
    if run.model.classes:
        assert written["prediction"].tolist() == [
            run.model.classes[at] for at in run.model.answers_of(expected)
        ]


def test_export_writes_sql_and_python_that_predict_alike(command):
    shared = FIXTURES / "format-6/without-table/standalone.forestviz"
    rows = fv.open_project(FIXTURES / "format-6/standalone.forestviz").table.loc[:, :"pilot"]
    expected = fv.open_project(shared).predict(rows)["prediction"]
    assert command("export", shared, "-o", "out.sql", "--table", "my flights", "--keep", "origin") == (
        0,
        "",
        [],
    )
    with closing(sqlite3.connect(":memory:")) as database:
        rows.to_sql("my flights", database)
        answers = pd.read_sql(Path("out.sql").read_text(encoding="utf-8"), database)
    np.testing.assert_allclose(answers["prediction"], expected)
    assert answers["origin"].tolist() == rows["origin"].tolist()
    assert command("export", "iris.forestviz", "-o", "out.py")[0] == 0
    assert runpy.run_path("out.py")["predict"](pd.read_csv("iris.csv").iloc[0].to_dict()) == "setosa"


def test_export_writes_the_report(command, qapp):
    assert command("export", "iris.forestviz", "-o", "out.html")[:2] == (0, "")
    page = Path("out.html").read_text(encoding="utf-8")
    assert page.lower().startswith("<!doctype html") and "petal_width" in page


def test_ctrl_c_stops_the_report(command, qapp):
    before = files()
    QTimer.singleShot(0, lambda: signal.raise_signal(signal.SIGINT))
    code, _, (line,) = command("export", "iris.forestviz", "-o", "out.html")
    assert (code, files()) == (1, before) and "stopped" in line


def test_training_and_predicting_need_neither_qt_nor_scikit_learn(tmp_path):
    lines = [[*TRAIN, "--learner=tree", "--without-table"], ["predict", "out.forestviz", *PREDICT[2:]]]
    script = (
        "import sys; sys.modules['PySide6'] = sys.modules['sklearn'] = None; from forestviz.cli import main"
    )
    subprocess.run(
        [sys.executable, "-c", f"{script}; sys.exit(sum(map(main, {lines})))"], cwd=tmp_path, check=True
    )
    assert len(pd.read_csv(tmp_path / "out.csv")["prediction"]) == 150

import csv
import re
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest

import forestviz as fv
from forestviz.analysis.fit.dataset import prepare
from forestviz.analysis.fit.run import run_fit
from forestviz.analysis.rows.applying import apply_to, read_rows
from forestviz.analysis.rows.scored_table import own_scored_table
from forestviz.learn.settings import Settings
from forestviz.model.arrays import likeliest
from forestviz.storage.project import Project, save_project
from forestviz.storage.rules import TreeRules, write_trees
from forestviz.storage.script import write_script
from forestviz.storage.spreadsheet import write_rows
from forestviz.table.schema import Kind
from forestviz.table.source import Origin, Source
from forestviz.workers import Cancel, Cancelled
from tests.tables import LEARNERS, mixed_table, run_on

AWKWARD = ["<18", "R&D", "<b>old</b>", "=1+1", 'say "hi"\\', "北京", "@home", "-5", "{0}'''"]


def run_for(source, settings, target="y", **task):
    task = replace(source.usual_task(target), classify=settings.classify, **task)
    return list(run_fit(prepare(source, task), settings, Cancel()))[-1]


def from_file(path, **overrides):
    return Source.of(path.name, fv.read_table(path, **overrides), (), Origin(path, overrides).stamped())


def awkward_run():
    table = pd.DataFrame({'=a "b" &amp; \\n': AWKWARD[::-1] * 4, "y": AWKWARD * 4})
    return run_on(table, fv.DecisionTreeClassifier(algorithm="id3"))


def check_script(run, project=None):
    exec(write_script(run.recipe, project), made := {})
    table, model = made["table"], made["model"]
    found = (model.predict_proba if run.model.classes else model.predict)(table[made["columns"]])
    expected = run.predictions(Cancel())
    if run.model.classes and isinstance(model.classes_[0], str):
        said = np.array(run.model.classes)[likeliest(expected)]
        assert made["predictions"][run.dataset.table_rows].tolist() == said.tolist()
        expected = expected[:, [run.model.classes.index(name) for name in model.classes_]]
    np.testing.assert_allclose(found[run.dataset.table_rows].reshape(expected.shape), expected, rtol=1e-14)
    assert made["test"].index.tolist() == run.dataset.table_rows[run.dataset.n_training :].tolist()


@pytest.mark.parametrize("name", LEARNERS)
def test_the_script_makes_the_same_model(tmp_path, name):
    table = mixed_table(1, "number" not in name).assign(w=np.arange(240) % 4)
    table.loc[::17, "y"] = None
    table.to_csv(path := tmp_path / "it's here.csv", sep=";", index=False, na_rep="-999")
    source = from_file(path, missing=["-999"]).with_kind("count", Kind.CATEGORY)
    check_script(run_for(source, LEARNERS[name].to_settings(), weight="w", held_out=0.3))


def test_the_script_carries_a_table_that_is_in_no_file():
    table = mixed_table(2, True).assign(
        **{
            "y": np.arange(240) % 3 * 4.5 - 0.5,
            "'); {0}": (AWKWARD * 30)[:240],
            "day": pd.date_range("2020", periods=240),
        }
    )
    table.loc[3, "length"] = np.inf
    check_script(
        run_for(Source.of("table", table), Settings("bagging", n_estimators=5, class_weight="balanced"))
    )


def test_the_script_reads_the_project_once_the_file_has_changed(tmp_path):
    mixed_table(0, True, 12_000).to_csv(path := tmp_path / "big.csv", index=False)
    run = run_for(from_file(path), Settings("tree", max_depth=3))
    path.write_text("length,y\n1,a\n")
    with pytest.raises(fv.DataError, match="Save the project first"):
        write_script(run.recipe, None)
    save_project(project := tmp_path / "big.forestviz", Project(run.recipe, run))
    check_script(run, project)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_exported_rows_read_back_the_same(tmp_path, suffix):
    table = mixed_table(0, True).assign(
        day=pd.date_range("2020", periods=240), at=pd.date_range("2020", periods=240, freq="37min")
    )
    run = run_on(table, LEARNERS["forest-cart"])
    frame = own_scored_table(run.dataset, run, Cancel()).for_export(np.arange(10, 200))
    write_rows(path := tmp_path / f"rows{suffix}", frame, Cancel())
    expected = Source.of("", frame).frame
    pd.testing.assert_frame_equal(
        fv.read_table(path), expected, check_dtype=False, check_categorical=False, rtol=1e-14
    )
    np.testing.assert_allclose(expected[["p(a)", "p(b)", "p(c)"]].max(axis=1), expected["probability"])


def test_text_stays_text_in_spreadsheets(tmp_path):
    run = awkward_run()
    frame = own_scored_table(run.dataset, run, Cancel()).for_export()
    write_rows(tmp_path / "rows.xlsx", frame, Cancel())
    cells = [cell for line in openpyxl.load_workbook(tmp_path / "rows.xlsx").active for cell in line]
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert set(AWKWARD) <= {cell.value for cell in cells}

    note = str(write_rows(tmp_path / "rows.csv", frame, Cancel()))
    with (tmp_path / "rows.csv").open(encoding="utf-8-sig", newline="") as stream:
        texts = [cell for line in csv.reader(stream) for cell in line]
    assert not [text for text in texts if text[:1] in "=@"]
    assert set(AWKWARD) - set(texts) == {"=1+1", "@home"}
    assert f"""start of {sum(text.startswith("'") for text in texts)} cells""" in note


def test_what_excel_cannot_hold_is_refused_and_a_cancel_leaves_no_file(tmp_path):
    with pytest.raises(fv.DataError, match="1,048,575 rows"):
        write_rows(tmp_path / "rows.xlsx", pd.DataFrame({"x": np.zeros(1_048_576)}), Cancel())
    with pytest.raises(fv.DataError, match="row 2 has more"):
        write_rows(tmp_path / "rows.xlsx", pd.DataFrame({"x": pd.Categorical(["a", "b" * 40_000])}), Cancel())
    (cancel := Cancel()).set()
    with pytest.raises(Cancelled):
        write_rows(tmp_path / "rows.csv", pd.DataFrame({"x": [1]}), cancel)
    assert not list(tmp_path.iterdir())


def test_dot_has_every_node_and_edge_with_literal_labels(tmp_path):
    tree = (run := awkward_run()).model.trees[0]
    write_trees(path := tmp_path / "tree.dot", run, {0: "Tree"}, Cancel())
    text = path.read_text(encoding="utf-8")
    labels = re.findall(r'^  (\d+(?: -> \d+)?) \[label="((?:[^"\\]|\\.)*)"', text, re.MULTILINE)
    plain = {
        key: re.sub(r"\\(.)", lambda m: "\n" if m[1] == "n" else m[1], label).replace("&amp;", "&")
        for key, label in labels
    }
    assert len(plain) == 2 * tree.n_nodes - 1
    assert plain["0"] == '=a "b" &amp; \\n\n36 rows, of which 32 wrong'
    assert {label for key, label in plain.items() if "->" in key} == set(AWKWARD)


def test_rules_label_rows_and_weights_and_name_every_branch():
    table = pd.DataFrame({"fruit": ["apple"] * 5 + ["fig"] * 3, "y": list("aaaabbbb"), "w": [2.5] * 8})
    stump = fv.DecisionTreeClassifier(max_depth=1)
    assert TreeRules(run_on(table, stump, weight="w"), 0, Cancel()).text().splitlines() == [
        "fruit is apple (or any other): a (5 rows, weight 12.5, of which 2.5 wrong)",
        "fruit is fig: b (3 rows, weight 7.5)",
    ]
    assert TreeRules(run_on(table, stump), 0, Cancel()).text().endswith("fig: b (3 rows)")
    forest = run_on(mixed_table(0, True), fv.RandomForestClassifier(1, random_state=0))
    counts = np.array(
        re.findall(r"\((\d+) rows?, or (\d+) with repeats", TreeRules(forest, 0, Cancel()).text()), int
    )
    draws = forest.history.replay(forest.dataset.training).sample(forest.model, 0).draws
    assert counts.sum(axis=0).tolist() == [np.count_nonzero(draws), draws.sum()]


def test_a_tree_1499_deep_is_exported(tmp_path):
    table = pd.DataFrame({"x": np.arange(1500), "y": np.arange(1500) % 2})
    run = run_on(table, fv.DecisionTreeClassifier(), held_out=0)
    for name, mark in (("tree.txt", ": "), ("tree.dot", "gray92")):
        write_trees(tmp_path / name, run, {0: "Tree"}, Cancel())
        assert (tmp_path / name).read_text(encoding="utf-8").count(mark) == 1500


def test_another_file_is_read_the_way_the_first_was(tmp_path):
    lines = [
        f"{code},{size},{grade},{'ab'[code == '7']}"
        for code in ("007", "7", "12")
        for size in (1, 2, -999)
        for grade in (1.5, 2.0)
    ]
    (first := tmp_path / "first.csv").write_text("\n".join(["code,size,grade,y", *lines]))
    source = from_file(first, missing=["-999"]).with_kind("grade", Kind.CATEGORY)
    run = run_for(source, Settings("tree"))
    (second := tmp_path / "second.csv").write_text(
        "y,extra,grade,size,code\nb,0,2.00,-999,7\nb,0,1.5,1,12\n,0,2,1,7\nc,0,2,1,99\n"
    )
    applied = apply_to(run, read_rows(run, Origin(second, {})), Cancel())
    frame = applied.scored_table.frame
    assert frame["prediction"].tolist() == ["b", "a", "b", "a"]
    assert frame["size"].isna().tolist() == [True, False, False, False]
    assert (applied.n_scored, applied.score[0], applied.guess_score[0]) == (3, pytest.approx(2 / 3), 1)
    assert [notice.split()[0] for notice in map(str, applied.notices) if "row" in notice] == [
        "“code”",
        "1",
    ]

    second.write_text("size,grade\n1,2\n")
    with pytest.raises(fv.DataError, match=r"second\.csv lacks .*“code”"):
        read_rows(run, Origin(second, {}))

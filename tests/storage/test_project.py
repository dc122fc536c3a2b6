import errno
import io
import json
import os
import random
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import forestviz as fv
from forestviz.analysis.fit.dataset import prepare
from forestviz.analysis.fit.recipe import PastRun, Recipe
from forestviz.analysis.fit.run import run_fit
from forestviz.analysis.rowset import RowSet
from forestviz.analysis.selection import Selection
from forestviz.analysis.surface.grid_prediction import Axis, predict_grid
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.analysis.view import Expansion, Listing, View
from forestviz.learn.settings import Settings
from forestviz.storage.loading import load
from forestviz.storage.project import VERSION, Project, save_project
from forestviz.table.reading import Pasted
from forestviz.table.schema import Kind
from forestviz.table.source import Source
from forestviz.text.facts import stored_text
from forestviz.text.messages.selections import confusion_cell
from forestviz.workers import Cancel
from tests.analysis.replays import audit_at
from tests.tables import LEARNERS, mixed_table, run_on

FIXTURES = Path(__file__).parent / "fixtures"


def project_for(name, seed=0):
    run = run_on(mixed_table(seed, "number" not in name), LEARNERS[name])
    return Project(run.recipe, run)


@pytest.fixture
def saved(tmp_path):
    project = project_for("tree-c45")
    past_run = PastRun(1, project.recipe, project.run.curves, 0.1)
    save_project(
        path := tmp_path / "work.forestviz", replace(project, pinned=project.run, past_runs=(past_run,))
    )
    return path


def rewritten(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(members)
    with zipfile.ZipFile(other := path.with_name("other.forestviz"), "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return other


def as_npy(array):
    np.save(stream := io.BytesIO(), array, allow_pickle=True)
    return stream.getvalue()


@pytest.mark.parametrize("name", LEARNERS)
def test_a_project_comes_back_whole(tmp_path, name):
    view = View(
        "data", Selection(0, (1, 0), 7, "row"), Expansion(3, (((0,), True),)), listing=Listing("test", "x")
    )
    project = replace(
        project_for(name), view=view, rows=RowSet(np.array([3, 9]), confusion_cell("a", "b", "test"))
    )
    save_project(path := tmp_path / "work.forestviz", project)
    opened = fv.open_project(path)

    before, after = project.run, opened.run
    pd.testing.assert_frame_equal(opened.table, project.table)
    assert opened.recipe[1:] == project.recipe[1:]
    assert vars(opened.view) == vars(view)
    assert (opened.rows.rows.tolist(), str(opened.rows.name)) == ([3, 9], "a predicted as b (test)")
    assert type(after.model) is type(before.model)
    assert [tree.to_text() for tree in after.model.trees] == [tree.to_text() for tree in before.model.trees]
    assert [bool(tree.grown) for tree in after.model.trees] == [
        bool(tree.grown) for tree in before.model.trees
    ]
    np.testing.assert_array_equal(after.dataset.table_rows, before.dataset.table_rows)
    np.testing.assert_array_equal(after.predictions(Cancel()), before.model.predict(before.dataset.values))
    np.testing.assert_equal(vars(after.curves), vars(before.curves))


def test_every_kind_of_column_and_setting_survives(tmp_path):
    table = pd.DataFrame(
        {
            "": [1.5, np.inf, np.nan, 2],
            "../up": pd.array([1, None, 3, 4], "Int64"),
            "large": [2**62 + 1, 2, 3, 4],
            "when": pd.to_datetime(
                ["2020-01-01 10:00+02:00", None, "1700-05-05 00:00+02:00", "2021-01-01 00:00+02:00"]
            ),
            "flag": [True, False, True, None],
            "码": ["007", "7", None, "=1+1\n\"'"],
            "y": ["a", "b", "a", "b"],
        }
    )
    source = Source.of("odd", table).with_kind("large", Kind.CATEGORY)
    settings = Settings(
        max_features=1.0, min_samples_leaf=np.int64(1), class_weight=(("a", 2.0),), random_state=2**70
    )
    save_project(path := tmp_path / "odd.forestviz", Project(Recipe(source, source.usual_task(), settings)))
    opened = fv.open_project(path).recipe
    pd.testing.assert_frame_equal(opened.source.frame, source.frame)
    assert opened.settings == settings != replace(settings, max_features=1)
    assert opened.source.with_kind("large", Kind.NUMBER).frame["large"][0] == 2**62 + 1


def test_a_tree_1499_deep_is_saved(tmp_path):
    table = pd.DataFrame({"x": np.arange(1500), "y": np.arange(1500) % 2})
    run = run_on(table, fv.DecisionTreeClassifier(), held_out=0)
    save_project(path := tmp_path / "deep.forestviz", Project(run.recipe, run))
    opened = fv.open_project(path)
    assert opened.run.model.trees[0].depth == 1499
    assert (opened.predict(table)["error"] == "right").all()


def test_there_is_a_fixture_for_each_format():
    assert {path.parent.name for path in FIXTURES.glob("*/*.forestviz")} == {
        f"format-{n + 1}" for n in range(VERSION)
    }


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*/*.forestviz")), ids=lambda path: path.stem)
def test_a_project_of_any_released_format_predicts_as_it_did(path):
    project, expected = fv.open_project(path), np.load(path.with_suffix(".npy"))
    run = project.run
    np.testing.assert_allclose(run.predictions(Cancel()), expected, rtol=1e-12)
    if path.stem == "tree-c45-light":  # Today's C4.5 reads its weights otherwise: see below.
        return
    if path.stem == "imported-poisson":  # XGBoost's weights are sums of hessians.
        assert run.recovered.knows_samples
        return
    # What each tree learned from is replayed from its seed, so that must not have changed either.
    for index, tree in enumerate(run.model.trees):
        routed = RoutedTree(run, index, False, Cancel())
        weights = [routed.summary(int(node)).weight for node in routed.order]
        np.testing.assert_allclose(weights, tree.weight(routed.order), atol=1e-9)
    assert project.view.selection.path == (1,)


def test_format_5_has_formulas_a_logarithm_and_the_highest_rows_held_out():
    project = fv.open_project(path := FIXTURES / "format-5/formulas-logarithm.forestviz")
    assert project.recipe.task.highest and project.run.model.combiner.logarithm.shift > 0
    raw = project.table.drop(columns=["speed", "weekday", "lost"]).iloc[project.run.dataset.table_rows]
    np.testing.assert_allclose(project.estimator.predict(raw), np.load(path.with_suffix(".npy"))[:, 0])


def test_format_5_has_the_tab_of_the_improve_pane():
    assert fv.open_project(FIXTURES / "format-5/improve-tab.forestviz").view.improve_tab == "sweep"


def test_format_5_keeps_constraints():
    project = fv.open_project(FIXTURES / "format-5/constrained.forestviz")
    assert project.estimator.monotonic_cst == {"age": -1, "area": 1}


def test_format_5_has_an_imported_model_beside_ours():
    project = fv.open_project(FIXTURES / "format-5/beside-imported.forestviz")
    pinned = project.pinned
    assert (pinned.provenance.method.library, pinned.provenance.parameters["num_leaves"]) == ("LightGBM", 4)
    assert pinned.curves.roles == ("test", "table") and pinned.recovered is None
    assert project.run.settings.max_leaf_nodes == 4


def test_format_5_has_costs_and_their_threshold():
    project = fv.open_project(FIXTURES / "format-5/costs.forestviz")
    assert project.decision.costs == (("default", 5.0),)
    assert (project.run.decision.costs, project.run.decision.basis) == ((5, 1), "out of bag")
    rows = project.predict(project.table)
    assert ((rows["prediction"] == "default") == (rows["p(default)"] >= 0.167)).all()


@pytest.mark.parametrize(
    "damage",
    [{"thresholds": [0.5]}, {"positive": 2}, {"costs": [0, 1]}, {"thresholds": [-1, 2]}, {"basis": "x"}],
)
def test_a_damaged_decision_is_refused(tmp_path, damage):
    def change(members):
        document = json.loads(members["project.json"])
        document["run"]["decision"] |= damage
        members["project.json"] = json.dumps(document)

    path = Path(shutil.copy(FIXTURES / "format-5/costs.forestviz", tmp_path))
    with pytest.raises(fv.DataError, match="decision"):
        fv.open_project(rewritten(path, change))


def test_format_2_has_the_pinned_model_the_runs_and_the_rows_left_out():
    project = fv.open_project(FIXTURES / "format-2/forest-pinned.forestviz")
    assert project.pinned.model.is_single_tree
    assert [each.recipe for each in project.past_runs] == [project.pinned.recipe, project.run.recipe]
    assert np.flatnonzero(project.run.dataset.positions < 0).tolist() == [3, 40]


def test_notes_and_reasons_are_saved_without_their_english(tmp_path):
    text = "# made up\n" + mixed_table(3, False).to_csv(index=False)
    edits = [fv.Edit(0, (), "absent"), fv.Edit(1, (7,)), fv.Edit(500, ())]
    estimator = fv.GradientBoostingRegressor(
        200, learning_rate=0.8, n_iter_no_change=2, random_state=0, edits=edits
    )
    dataset = load(Pasted(text), "y", settings := estimator.to_settings(), Cancel())
    *_, run = run_fit(dataset, settings, Cancel())
    save_project(path := tmp_path / "work.forestviz", Project(run.recipe, run))

    reasons = [reason for each in run.dormant_edits for reason in each.reasons]
    assert dataset.source.notes and run.note and len(reasons) == 4
    with zipfile.ZipFile(path) as archive:
        document = json.dumps(json.loads(archive.read("project.json")), ensure_ascii=False)
    for sentence in map(str, [*dataset.source.notes, *reasons, run.note]):
        assert " ".join(sentence.split()[:3]) not in document
    opened = fv.open_project(path).run
    assert (opened.history.note, opened.dormant_edits) == (run.history.note, run.dormant_edits)
    assert opened.dataset.source.notes == dataset.source.notes


def test_the_sentences_of_an_earlier_format_open_as_they_were_stored(tmp_path):
    def with_sentences(members):
        document = json.loads(members["project.json"])
        document["table"]["notes"] = ["A {note}."]
        document["run"] |= {"note": "It stopped.", "dormant": [[{"tree": 0, "path": [7]}, "No such node."]]}
        members["project.json"] = json.dumps(document)

    earlier = shutil.copy(min(FIXTURES.glob("format-3/*.forestviz")), tmp_path)
    run = fv.open_project(rewritten(Path(earlier), with_sentences)).run
    assert (run.note, list(map(str, run.dataset.source.notes))) == ("It stopped.", ["A {note}."])
    assert run.history.refused_edits == ((fv.Edit(0, (7,)), stored_text("No such node.")),)


def test_an_older_project_keeps_its_methods_and_its_test_rows():
    project = fv.open_project(FIXTURES / "format-2/forest-weighted-copies.forestviz")
    run, settings = project.run, project.recipe.settings
    assert (run.recipe, project.view.score) == (project.recipe, "log_loss")
    assert (settings.many_values, settings.draw_by_weight, settings.group_copies) == (
        "textbook",
        False,
        False,
    )
    *_, again = run_fit(prepare(*project.recipe[:2]), settings, Cancel())
    np.testing.assert_array_equal(again.dataset.table_rows, run.dataset.table_rows)
    np.testing.assert_allclose(again.predictions(Cancel()), run.predictions(Cancel()))
    np.testing.assert_allclose(again.curves.score["out of bag"][:2], run.curves.score["out of bag"][:2])


def test_the_audit_says_when_a_saved_tree_would_not_grow_again():
    run = fv.open_project(FIXTURES / "format-2/tree-c45-light.forestviz").run
    audit = audit_at(RoutedTree(run, 0, False, Cancel()).replay(), 0)
    assert audit.sentence.startswith(
        "This version of forestviz would not grow the saved tree in the same way. Its best split is a ≤"
    )
    assert audit.used is None

    run = fv.open_project(FIXTURES / "format-2/forest-weighted-copies.forestviz").run
    run = replace(run, history=replace(run.history, settings=replace(run.settings, many_values="corrected")))
    n_outdated = 0
    for index, tree in enumerate(run.model.trees):
        replay = RoutedTree(run, index, False, Cancel()).replay()
        for node in np.flatnonzero(tree.structure().sizes > 1).tolist():
            audit = audit_at(replay, node)
            assert audit.used.split == tree.split(node)
            assert audit.used.verdict == ("as saved" if audit.is_outdated else "chosen")
            assert sum(each.verdict == "chosen" for each in audit.candidates) == (not audit.is_outdated)
            n_outdated += audit.is_outdated
    assert n_outdated > 3


def test_a_project_is_json_and_arrays_only(saved):
    with zipfile.ZipFile(saved) as archive:
        first, *others = archive.namelist()
        assert json.loads(archive.read(first))["version"] == VERSION
        assert all(np.load(archive.open(name), allow_pickle=False).dtype.kind in "biufM" for name in others)


def test_a_foreign_newer_or_cut_off_file_is_named_as_such(saved, tmp_path):
    def refusal(path):
        with pytest.raises(fv.DataError) as caught:
            fv.open_project(path)
        return str(caught.value)

    def newer(members):
        members["project.json"] = json.dumps({"format": "forestviz project", "version": VERSION + 1})

    assert "newer forestviz" in refusal(rewritten(saved, newer))
    assert "not a forestviz project" in refusal(rewritten(saved, lambda members: members.pop("project.json")))
    assert "not a forestviz project" in refusal(rewritten(saved, lambda m: m.update({"project.json": "{}"})))
    assert "damaged" in refusal(rewritten(saved, lambda members: members.pop("table/1.npy")))
    pickled = {"table/0.npy": as_npy(np.array([print] * 240, object))}
    assert "damaged" in refusal(rewritten(saved, lambda members: members.update(pickled)))
    for data, cause in ((b"", "not a"), (b"x,y\n1,2\n", "not a"), (saved.read_bytes()[:-900], "incomplete")):
        (tmp_path / "bad.forestviz").write_bytes(data)
        assert cause in refusal(tmp_path / "bad.forestviz")
    assert "no file" in refusal(tmp_path / "absent.forestviz")


def test_a_project_too_large_to_unpack_is_refused_unread(saved, monkeypatch):
    monkeypatch.setattr("forestviz.storage.project.MOST_BYTES", 1000)
    with pytest.raises(fv.DataError, match="does not fit in memory"):
        fv.open_project(saved)


def test_a_flipped_byte_is_caught_or_harmless(saved):
    whole, choose, n_caught = saved.read_bytes(), random.Random(0), 0
    expected = fv.open_project(saved).run.predictions(Cancel())
    for _ in range(150):
        data = bytearray(whole)
        data[choose.randrange(len(data))] ^= 1 << choose.randrange(8)
        saved.write_bytes(data)
        try:
            np.testing.assert_array_equal(fv.open_project(saved).run.predictions(Cancel()), expected)
        except fv.DataError:
            n_caught += 1
    assert n_caught > 50


@pytest.mark.parametrize("name", ["tree-c45", "forest-cart", "adaboost-id3", "gradient-classes"])
def test_trees_that_point_outside_themselves_never_reach_a_kernel(tmp_path, name):
    save_project(path := tmp_path / "work.forestviz", project_for(name))
    choose, n_caught = random.Random(1), 0

    def corrupt(members):
        array = np.load(
            io.BytesIO(members[key := choose.choice([each for each in members if "trees/" in each])])
        )
        if len(array):
            array[choose.randrange(len(array))] = np.array(
                choose.choice([-7, -1, 0, 1, 2, 3, 9, 30000])
            ).astype(array.dtype)
        members[key] = as_npy(array)

    for _ in range(80):
        try:
            run = fv.open_project(rewritten(path, corrupt)).run
        except fv.DataError:
            n_caught += 1
            continue
        cells = np.linspace(0, 3, 4)
        with np.errstate(all="ignore"):
            assert len(run.predictions(Cancel())) == len(run.dataset.targets)
            predict_grid(run.model, run.dataset.values[:2], Axis(0, cells), Axis(2, cells), Cancel())
        assert all(tree.n_nodes <= tree.n_ids for tree in run.model.trees)
    assert n_caught > 15


def test_a_full_disk_leaves_the_earlier_file_whole(saved):
    resource = pytest.importorskip("resource")
    before, limits, larger = (
        saved.read_bytes(),
        resource.getrlimit(resource.RLIMIT_FSIZE),
        project_for("forest-cart"),
    )
    resource.setrlimit(resource.RLIMIT_FSIZE, (3000, limits[1]))  # The system then refuses to write more.
    try:
        with pytest.raises(fv.DataError, match="earlier file was not changed"):
            save_project(saved, larger)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


def test_a_disk_that_turns_out_full_only_at_the_end_does_too(saved, monkeypatch):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = saved.read_bytes()
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(fv.DataError, match=os.strerror(errno.ENOSPC)):
        save_project(saved, project_for("forest-cart"))
    assert saved.read_bytes() == before


_STALLED_SAVE = """
import sys, time
from pathlib import Path
from forestviz.storage import project
from forestviz.storage.project import archive

def stall(member, header):
    print("writing", flush=True)
    time.sleep(600)

opened = project.open_project(sys.argv[1])
archive.npy.write_array_header_1_0 = stall
project.save_project(Path(sys.argv[1]), opened)
"""


def test_a_kill_during_a_save_leaves_the_earlier_file_whole(saved):
    before = saved.read_bytes()
    with subprocess.Popen([sys.executable, "-c", _STALLED_SAVE, saved], stdout=subprocess.PIPE) as process:
        assert process.stdout.readline().strip() == b"writing"
        process.kill()
    assert saved.read_bytes() == before


@pytest.mark.skipif(os.name == "nt", reason="Modes and links differ there.")
def test_saving_keeps_a_file_private_and_a_link_a_link(saved):
    saved.chmod(0o600)
    (link := saved.with_name("link.forestviz")).symlink_to(saved)
    save_project(link, project_for("forest-cart"))
    assert link.is_symlink()
    assert saved.stat().st_mode & 0o777 == 0o600
    assert len(fv.open_project(saved).run.model.trees) == 7

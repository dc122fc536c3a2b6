"""Which files are models, which are refused, and that reading needs none of the libraries."""

import json
import pickle
import struct
import subprocess
import sys
from pathlib import Path

import joblib
import numpy as np
import pytest
from lightgbm import LGBMRegressor
from sklearn.tree import DecisionTreeRegressor
from xgboost import XGBRegressor

import forestviz
from forestviz.errors import DataError
from forestviz.importers.reading import is_model_file, read_model
from tests.importers.peers import GAPPY, TARGETS


@pytest.fixture(scope="module")
def models():
    peers = XGBRegressor(n_estimators=3, n_jobs=1), LGBMRegressor(n_estimators=3, n_jobs=1, verbose=-1)
    return [each.fit(GAPPY, TARGETS["number"]) for each in peers]


def test_files_are_read_without_their_libraries(models, tmp_path):
    xgboost, lightgbm = models
    xgboost.save_model(tmp_path / "a.json")
    xgboost.save_model(tmp_path / "b.ubj")
    lightgbm.booster_.save_model(tmp_path / "c.txt")
    paths = sorted(tmp_path.iterdir())
    script = """
import sys
sys.modules.update(xgboost=None, lightgbm=None, sklearn=None, skops=None)
import numpy as np
from forestviz.importers.reading import is_model_file, read_model
for path in filter(is_model_file, sys.argv[1:]):
    print(read_model(path).model.predict(np.ones((1, 4))).item())
"""
    root = Path(forestviz.__file__).parents[1]
    printed = subprocess.check_output([sys.executable, "-c", script, *paths], cwd=root, text=True)
    expected = [model.predict(GAPPY[:1].fillna(0) * 0 + 1)[0] for model in (xgboost, xgboost, lightgbm)]
    np.testing.assert_allclose(list(map(float, printed.split())), expected, rtol=1e-6)


class LeavesAMark:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize("compression", [0, "zlib", "gzip", "bz2", "xz", "lzma"])
def test_a_pickle_is_never_opened(compression, tmp_path):
    joblib.dump(LeavesAMark(tmp_path / "mark"), path := tmp_path / "model", compress=compression)
    with pytest.raises(DataError, match=r"is a pickle(?s:.*)joblib\.load"):
        read_model(path)
    assert is_model_file(path) and not (tmp_path / "mark").exists()


def test_the_line_for_a_pickle_opens_it(tmp_path):
    tree = DecisionTreeRegressor(max_depth=2).fit(GAPPY, TARGETS["number"])
    (path := tmp_path / "Ann's model.pkl").write_bytes(pickle.dumps(tree, protocol=0))
    with pytest.raises(DataError) as refusal:
        read_model(path)
    exec(str(refusal.value).splitlines()[-1], names := {})
    np.testing.assert_allclose(names["model"].predict(GAPPY), tree.predict(GAPPY))


def test_xgboosts_other_files_are_named(models, tmp_path):
    booster = models[0].get_booster()
    booster.dump_model(tmp_path / "dump.txt")
    booster.dump_model(tmp_path / "dump.json", dump_format="json")
    (tmp_path / "config.json").write_text(booster.save_config())
    names = b"".join(struct.pack("<Q", len(name)) + name for name in (b"reg:squarederror", b"gbtree"))
    (tmp_path / "old.model").write_bytes(b"binf" + struct.pack("<fI128x", 0.5, 4) + names)
    expected = {"dump.txt": "dump", "dump.json": "dump", "config.json": "settings", "old.model": "old binary"}
    for name, words in expected.items():
        assert is_model_file(tmp_path / name)
        with pytest.raises(DataError, match=f"{words}.*save_model"):
            read_model(tmp_path / name)


def test_tables_and_projects_are_no_models(tmp_path):
    table = GAPPY.head().set_axis(["tree", "version=", "learner", "x^"], axis=1)
    table.to_csv(tmp_path / "a.txt", index=False)
    table.to_csv(tmp_path / "b.csv.gz")
    table.to_parquet(tmp_path / "c.parquet")
    table.to_excel(tmp_path / "d.xlsx")
    table.to_json(tmp_path / "e.json", orient="records")
    (tmp_path / "f.csv").write_text("x^2,y\n1,2\n")
    (tmp_path / "empty").touch()
    projects = list(Path(__file__).parents[1].rglob("*.forestviz"))
    assert projects
    for path in [*tmp_path.iterdir(), *projects]:
        assert not is_model_file(path)
        with pytest.raises(DataError, match="not a model file"):
            read_model(path)
    for path in (tmp_path, tmp_path / "absent.json"):
        assert not is_model_file(path)
        with pytest.raises(DataError, match="cannot be opened"):
            read_model(str(path))


def test_json_that_was_laid_out_again_or_holds_nan(models, tmp_path):
    document = json.loads(models[0].get_booster().save_raw("json"))
    document["learner"]["gradient_booster"]["model"]["trees"][0]["base_weights"][0] = np.nan
    (path := tmp_path / "model.json").write_text(json.dumps(document, indent=2), "utf-8-sig")
    np.testing.assert_allclose(
        read_model(path).model.predict(GAPPY.to_numpy().copy())[:, 0], models[0].predict(GAPPY), 1e-5
    )

"""A damaged file gives a DataError, or else a model that is safe to use.

FORESTVIZ_FUZZ_STEPS=20000 tries many more files of each format.
"""

import json
import os
import re
from contextlib import suppress
from functools import cache
from io import BytesIO
from random import Random
from zipfile import ZipFile

import numpy as np
import pytest
from lightgbm import LGBMClassifier
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from skops import io
from xgboost import XGBClassifier

from forestviz.analysis.explain.contributions import scaled_shap
from forestviz.errors import DataError
from forestviz.importers.reading import read_model
from forestviz.workers import Cancel
from tests.importers.peers import CODES, GAPPY, MIXED, TARGETS, assert_sound

STEPS = int(os.environ.get("FORESTVIZ_FUZZ_STEPS", 100))
ODD_WORDS = (
    b'-1 0 1 2 3 7 -9 64 0.5 2147483648 99999999999 1e39 1e308 1e999 NaN null true [] [[1]] {} ""'.split()
)
NUMBER = re.compile(rb"-?\d[\d.]*([eE][-+]?\d+)?")
FORMATS = ["xgboost.json", "coded.json", "xgboost.ubj", "lightgbm.txt", "lightgbm.json"]
FORMATS += ["forest.skops", "histogram.skops"]


@cache
def whole_files():
    y, small = TARGETS["three"], {"n_estimators": 2, "max_depth": 2, "n_jobs": 1}
    xgboost = XGBClassifier(**small, enable_categorical=True).fit(MIXED, y).get_booster()
    coded = XGBClassifier(**small, enable_categorical=True, feature_types=list("qcqcqq"))
    lightgbm = LGBMClassifier(**small, verbose=-1, min_data_per_group=3).fit(MIXED[["colour", "count"]], y)
    return {
        "xgboost.json": bytes(xgboost.save_raw("json")),
        "coded.json": bytes(coded.fit(CODES.to_numpy(), TARGETS["two"]).get_booster().save_raw("json")),
        "xgboost.ubj": bytes(xgboost.save_raw("ubj")),
        "lightgbm.txt": lightgbm.booster_.model_to_string().encode(),
        "lightgbm.json": json.dumps(lightgbm.booster_.dump_model()).encode(),
        "forest.skops": io.dumps(RandomForestClassifier(**small, random_state=0).fit(GAPPY, y)),
        "histogram.skops": io.dumps(HistGradientBoostingClassifier(max_iter=1, max_depth=2).fit(MIXED, y)),
    }


def mutated(contents, random):
    at = random.randrange(len(contents))
    match random.randrange(7):
        case 0:
            return contents[:at] + contents[at + random.randrange(1, 30) :]
        case 1 | 2:
            byte = random.choice([0, 1, 2, 127, 255, random.randrange(256)])
            return contents[:at] + bytes([byte]) + contents[at + 1 :]
        case _ if number := NUMBER.search(contents, at):
            return contents[: number.start()] + random.choice(ODD_WORDS) + contents[number.end() :]
    return contents[:at]


def with_mutated_member(contents, random):
    """The archive itself stays whole, or its checksums would catch everything."""
    with ZipFile(BytesIO(contents)) as old, ZipFile(buffer := BytesIO(), "w") as new:
        chosen = random.choice([*old.namelist(), *["schema.json"] * 10])
        for name in old.namelist():
            new.writestr(name, mutated(old.read(name), random) if name == chosen else old.read(name))
    return buffer.getvalue()


def use(imported):
    model = imported.model
    assert_sound(model)
    json.dumps([imported.provenance.parameters, imported.provenance.bin_edges], allow_nan=False)
    values = np.array([[np.nan], [-1], [0], [1]]) + np.zeros(len(model.schema))
    assert np.isfinite(model.predict(values)).all()
    assert np.isfinite(scaled_shap(model, values, Cancel(), 1).values).all()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("name", FORMATS)
def test_fuzz(name, tmp_path):
    path, random, is_archive = tmp_path / name, Random(name), name.endswith(".skops")
    n_steps, n_read = STEPS // 10 if is_archive else STEPS, 0
    path.write_bytes(whole_files()[name])
    use(read_model(path))
    for _ in range(n_steps):
        path.write_bytes((with_mutated_member if is_archive else mutated)(whole_files()[name], random))
        with suppress(DataError):
            use(read_model(path))
            n_read += 1
    assert n_read < n_steps


@pytest.mark.parametrize("name", FORMATS)
def test_a_file_that_is_cut_short(name, tmp_path):
    contents = whole_files()[name]
    for size in np.linspace(40, len(contents) - 3, 12, dtype=int):
        (tmp_path / name).write_bytes(contents[:size])
        with pytest.raises(DataError, match=f"{name}” is damaged"):
            read_model(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("xgboost.json", rb'"left_children":\[1,3', b'"left_children":[1,0', "another branch leads"),
        ("xgboost.json", rb'"right_children":\[2', b'"right_children":[1', "another branch leads"),
        ("xgboost.json", rb'"right_children":\[2', b'"right_children":[-1', "does not exist"),
        ("xgboost.json", rb'"left_children":\[1', b'"left_children":[70', "does not exist"),
        ("xgboost.json", rb'"split_indices":\[\d', b'"split_indices":[6', "columns of the model"),
        ("xgboost.json", rb'"sum_hessian":\[', b'"sum_hessian":[-', "not a possible number"),
        ("xgboost.json", rb'"num_class":"3"', b'"num_class":"3000000000"', "do not agree"),
        ("xgboost.json", rb'"attributes":', b'"attributes":' + b"[" * 100_000, "wrong form"),
        (
            "coded.json",
            rb'"num_feature":"6","num_t',
            b'"num_feature":"6000000000","num_t',
            "1,000,000 columns",
        ),
        ("coded.json", rb'"categories":\[\d+', b'"categories":[4000000000', "codes are too high"),
        ("xgboost.ubj", rb"trees\[#L\0", b"trees[#L\x7f", "wrong form"),
        ("lightgbm.txt", rb"left_child=-?\d", b"left_child=0", "another branch leads"),
        ("lightgbm.txt", rb"left_child=-?\d", b"left_child=-70", "does not exist"),
        ("lightgbm.txt", rb"leaf_value=\S+", b"leaf_value=nan", "not a possible number"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_damage_is_named(name, old, new, words, tmp_path):
    (tmp_path / name).write_bytes(re.sub(old, new, whole_files()[name], count=1))
    with pytest.raises(DataError, match=words):
        read_model(tmp_path / name)


def test_one_high_code_does_not_fill_the_memory(tmp_path):
    document = json.loads(whole_files()["coded.json"])
    forest = document["learner"]["gradient_booster"]["model"]
    tree = next(each for each in forest["trees"] if each["categories"])
    tree["categories"][-1] = 100_000
    tree["default_left"] = [0] * len(tree["default_left"])
    forest.update(trees=[tree] * 300, tree_info=[0] * 300)
    (tmp_path / "model.json").write_text(json.dumps(document))
    with pytest.raises(DataError, match="codes are too high"):
        read_model(tmp_path / "model.json")

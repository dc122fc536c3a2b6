import numpy as np
import pandas as pd
import pytest

import forestviz as fv
from forestviz.table.roles import Trait
from forestviz.table.samples import SAMPLES
from forestviz.table.source import Source

AGES = list(range(18, 90))


@pytest.mark.parametrize(
    ("others", "codes"),
    [
        (range(600, 2000, 7), [-200]),
        (np.arange(-30, 40, 0.5), [-99]),
        (range(0, 900_000, 1000), [-999]),
        (AGES, [-1]),
        (range(100), [-9]),
        (AGES, [9999]),
        (AGES, [-9999, -999]),
        (AGES, [999.9]),
        ([1, 2, 3, 4, 5], [99, 98]),
        ([0, 1], [-200]),
        (range(990, 1030), [0]),
    ],
)
def test_a_repeated_value_far_from_the_others_is_a_sentinel(others, codes):
    assert Trait.of(pd.Series([*others, *codes * 5])).sentinels == tuple(codes)


@pytest.mark.parametrize(
    "values",
    [
        [0] * 500 + [0.3 + each / 10 for each in range(40)],
        [*range(15_000, 500_000, 1000), *[500_001] * 30],
        [*range(0, 42_000, 500), *[99_999] * 30],
        [*range(100), 99, 99],
        [-1, 0, 1] * 20,
        [-100, 0, 100] * 20,
        [*range(-1, 30)] * 3,
        [1, 10, 100, 1000] * 20,
        [*AGES, -999],
        [-999] * 5,
        [np.nan],
    ],
)
def test_zeros_caps_and_lone_outliers_are_not_sentinels(values):
    assert Trait.of(pd.Series(values)).sentinels == ()


@pytest.mark.parametrize(
    ("cells", "merged"),
    [
        (["yes", "Yes", "Yes", "YES ", "no"], ["Yes", "Yes", "Yes", "Yes", "no"]),
        ([">50K", ">50K.", "<=50K.", "<=50K"], [">50K", ">50K", "<=50K", "<=50K"]),
        (["Y", "y", "Y", "N"], ["Y", "Y", "Y", "N"]),
    ],
)
def test_spellings_of_one_class_are_merged(cells, merged):
    source = Source.of("", pd.DataFrame({"x": 1, "y": cells})).with_classes_merged("y")
    assert source.frame["y"].tolist() == merged
    assert source.with_replacements({"y": {}}).with_classes_merged("y").frame["y"].tolist() == cells


@pytest.mark.parametrize("cells", ["1.5 15 .5 5", "A+ A- A", "<50 >50", "a A b B y Y", "AA Aa aa", ". .."])
def test_classes_that_really_differ_stay_apart(cells):
    source = Source.of("", pd.DataFrame({"x": 1, "y": cells.split()}))
    assert source.with_classes_merged("y") is source


@pytest.mark.parametrize(
    ("names", "target"),
    [
        ("class a b", "class"),
        ("a Survived Pclass b", "Survived"),
        ("label a b", "label"),
        ("a b TARGET c", "TARGET"),
        ("class a survived", "survived"),
        ("class survived a", "survived"),
        ("label a class", "class"),
        ("y x1 x2", "y"),
        ("x y z", "z"),
        ("a b class hwy", "hwy"),
        ("Pclass workclass income", "income"),
    ],
)
def test_a_column_that_is_named_like_a_target_is_the_target(names, target):
    table = pd.DataFrame(dict.fromkeys(names.split(), (0, 1, 1, 0)))
    assert Source.of("", table).usual_task().target == target


def test_a_column_of_names_is_not_the_target():
    names = [f"car {number % 30}" for number in range(40)]
    table = pd.DataFrame({"label": names, "mpg": np.arange(40) / 3, "name": names})
    assert Source.of("", table).usual_task().target == "mpg"


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)
def test_the_samples_keep_their_targets_and_have_no_sentinels(sample):
    source = Source.of("", fv.read_table(sample.path))
    assert source.usual_task().target == source.frame.columns[-1]
    assert not any(trait.sentinels for trait in source.traits.values())


@pytest.mark.parametrize(
    ("targets", "classify"),
    [
        ([20, 30, 26, 34, 50, 62, 80, 74, 84, 100], False),
        ([20, 30, 26, 34, 50, 62, 80, 74, 84, 84], False),
        ([0, 1, 2, 0, 1], True),
        ([3, 7], True),
    ],
)
def test_whole_numbers_in_a_tiny_table_are_classes_only_if_they_repeat(targets, classify):
    table = pd.DataFrame({"x": np.arange(len(targets)) / 2, "y": targets})
    assert Source.of("", table).usual_task("y").classify == classify

"""The quick way through a large file must give exactly what the ordinary way does."""

import random

import numpy as np
import pandas as pd
import pytest

from forestviz.errors import DataError
from forestviz.table.reading import Pasted, bulk, load_table, parsing
from forestviz.table.reading.records import Text

CELLS = {
    "whole": lambda r: str(r.randint(-(10 ** r.randint(0, 15)), 10**5)),
    "huge": lambda r: str(r.randint(0, 10**18)),
    "decimal": lambda r: f"{r.gauss(0, 100):.{r.randint(0, 6)}f}",
    "float": lambda r: repr(r.gauss(0, 1) * 10.0 ** r.randint(-30, 30)),
    "word": lambda r: r.choice(["red", "NA", "北京", " pad ", '"a,b"', '"say ""hi"""', '5"', '""', "?", "-"]),
    "code": lambda r: r.choice(["007", "7", "12"]),
    "quoted": lambda r: f'"{r.randint(0, 9)}"',
    "day": lambda r: f"2024-03-{r.randint(1, 28):02}",
    "id": lambda r: f"k{r.random()}",
    "blank": lambda r: "",
}
SLIPS = [
    "",
    "",
    "NA",
    "?",
    "12o",
    "+5",
    "5.",
    ".5",
    "-",
    "1e",
    "inf",
    " 5",
    "1e999",
    "-0",
    '"two\nlines"',
    "1,2",
]


def outcome(text):
    try:
        loaded = load_table(Pasted(text))
    except DataError as error:
        return str(error), None
    return (sorted(loaded.notes), loaded.decided), loaded.frame


@pytest.mark.parametrize("seed", range(150))
def test_both_ways_agree(monkeypatch, seed):
    choose = random.Random(seed)
    kinds, end = choose.choices(list(CELLS), k=choose.randint(2, 4)), choose.choice(["\n", "\r\n"])
    rows = [[CELLS[kind](choose) for kind in kinds] for _ in range(40)]
    for _ in range(choose.choice([0, 0, 1, 3])):
        choose.choice(rows)[choose.randrange(len(kinds))] = choose.choice(SLIPS)
    rows += choose.choice([[], [], [[""] * len(kinds)], [["Total", *["5"] * (len(kinds) - 1)]]])
    mark = choose.choice(",,,\t")
    text = end.join(
        mark.join(row) for row in [[f"c{at}" for at in range(len(kinds))], *rows]
    ) + end * choose.randint(0, 2)
    expected, expected_frame = outcome(text)
    monkeypatch.setattr(parsing, "BULK_BYTES", 0)
    monkeypatch.setattr(bulk, "_STRETCH_BYTES", 200)
    found, frame = outcome(text)
    assert found == expected
    if frame is not None:
        pd.testing.assert_frame_equal(frame, expected_frame, check_exact=True)


def test_numbers_are_rounded_exactly_as_python_rounds_them():
    choose, texts = random.Random(0), []
    for _ in range(30_000):
        value = choose.gauss(0, 1) * 10.0 ** choose.randint(-9, 12)
        texts += [repr(value), f"{value:.{choose.randint(1, 18)}e}", f"{value:.{choose.randint(1, 19)}f}"]
    texts += ["900719925474.0993", "0.500000000000000055"]
    texts += [f"{2**45 + step}.00390625" for step in range(100)]  # Exactly between two floats.
    column, _ = bulk.read_in_bulk(Text("\n".join(f"{text},x" for text in texts).encode(), ","), 0, 2)
    expected = np.array([float(text) for text in texts])
    assert column.to_numpy().tobytes() == expected.tobytes()

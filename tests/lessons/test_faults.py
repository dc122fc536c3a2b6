import random
import re
import shutil

import pytest

import forestviz as fv
from forestviz.analysis.lessons.format import read_lesson
from forestviz.analysis.lessons.step_setup import set_up_step
from forestviz.resources import shipped_lessons
from forestviz.workers import Cancel


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ('text = "a"', "names no table"),
        ('table = "iris"\ntext = "{eror}"', "no figure {eror}"),
        ('table = "iris"\ntext = "a"\npanels = []', "no key “panels”"),
        ('table = "iris"\ntext = "a"\nmodel = {depth = 3}', "Step 1 .* no setting “depth”"),
        ('table = "iris"\ntext = "a"\nmodel = {max_depth = -3}', "Maximum depth"),
        ('table = {shape = "star"}\ntext = "a"', "no shape “star”"),
        ('table = "absent.csv"\ntext = "a"', "absent.csv"),
        ("text = ", "line 3"),
    ],
)
def test_a_faulty_lesson_says_what_is_wrong(tmp_path, step, cause):
    (path := tmp_path / "bad.toml").write_text(f'title = "T"\n[[step]]\n{step}\n')
    with pytest.raises(fv.DataError, match=cause):
        set_up_step(path, 0, Cancel())


def test_a_garbled_lesson_is_staged_or_refused(tmp_path):
    choose, n_refused = random.Random(0), 0
    values = [
        "0",
        "-1",
        "99999",
        "0.5",
        "true",
        '"x"',
        "[]",
        '["x", "x"]',
        "[7, 7]",
        "{}",
        "{ learner = 3 }",
        '{ learner = ["a"] }',
    ]
    shutil.copytree(shipped_lessons()[0].parent, tmp_path, dirs_exist_ok=True)
    for _ in range(150):
        lines = choose.choice(shipped_lessons()).read_text(encoding="utf-8").splitlines()
        at = choose.choice([at for at, line in enumerate(lines) if re.match(r"(?!text)\w+ = ", line)])
        lines[at] = f"{lines[at].split(' = ')[0]} = {choose.choice(values)}"
        (path := tmp_path / "garbled.toml").write_text("\n".join(lines), encoding="utf-8")
        try:
            set_up_step(read_lesson(path), max("\n".join(lines[:at]).count("[[step]]") - 1, 0), Cancel())
        except fv.DataError:
            n_refused += 1
    assert 80 < n_refused < 150

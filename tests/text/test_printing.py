"""Printing to a pipe with a legacy code page, as on Windows."""

import io
import pickle
import re
import sys
from pathlib import Path

import pytest

from forestviz.cli import main
from forestviz.text.printing import PrintableText, accept_any_text

ROOT = Path(__file__).parents[2]


def piped(work, encoding, stream="stdout"):
    pipe = io.TextIOWrapper(io.BytesIO(), encoding, errors="surrogateescape", write_through=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, stream, pipe)
        work()
    return pipe.buffer.getvalue().decode(encoding)


@pytest.mark.parametrize(("encoding", "sign"), [("cp1252", " <= "), ("gbk", " ≤ "), ("utf-8", " ≤ ")])
def test_the_example_of_the_readme_prints_in_any_encoding(encoding, sign, monkeypatch):
    monkeypatch.chdir(ROOT)
    example = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL)
    assert sign in piped(lambda: exec(example[1], {}), encoding)


def test_only_printing_changes_the_text():
    exact = "größe ≤ −2: 树"

    def use():
        text = PrintableText(exact)
        assert text == f"{text}" == pickle.loads(pickle.dumps(text)) == exact
        print(text, end="")

    assert piped(use, "cp1252") == "größe <= -2: \\u6811"


def test_a_program_without_a_console_gets_the_exact_text(monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    assert str(PrintableText("x ≤ 2")) == "x ≤ 2"


def test_a_stream_that_captures_the_output_can_still_be_read():
    captured = io.TextIOWrapper(io.BytesIO(b"caf\xe9"), "utf-8", errors="replace")
    accept_any_text(captured)
    assert captured.read() == "caf\ufffd"


def test_the_commands_print_in_any_encoding(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text("x,y ≥ 5\n" + "1,a\n2,b\n" * 10, encoding="utf-8")
    train = ["train", "t.csv", "--learner", "tree", "-o", "t.forestviz", "--target"]
    assert "“y >= 5”" in piped(lambda: main([*train, "y ≥ 5"]), "cp1252")
    assert '"z <= 5"' in piped(lambda: main([*train, "z ≤ 5"]), "ascii", "stderr")

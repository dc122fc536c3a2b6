import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_python_examples_run(page, qapp, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    code = "\n".join(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL))
    exec(code, {})
    printed = capsys.readouterr().out
    assert "|   " in printed
    assert all(promised in printed for promised in re.findall(r"print\(.*\)  # (.*)", code))


def test_the_table_of_settings_is_current():
    page = runpy.run_path(ROOT / "docs/refresh.py")["settings_page"]()
    assert page == (ROOT / "docs/settings.md").read_text(encoding="utf-8"), "Run python docs/refresh.py"

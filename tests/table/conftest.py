import pytest

from forestviz.table.reading import load_table


@pytest.fixture
def load(tmp_path):
    def load(content, name="table.csv", **overrides):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load_table(tmp_path / name, **overrides)

    return load

import pytest

from forestviz.cli import main


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs in `tmp_path`, and gives the exit code, what was printed, and the lines of standard error."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        code = main(list(map(str, arguments)))
        printed, errors = capsys.readouterr()
        return code, printed, errors.splitlines()

    return run


@pytest.fixture
def small_pieces(monkeypatch):
    """A few hundred rows then make a long file, of which the excerpt holds little."""

    def shrink(n_bytes=2000):
        monkeypatch.setattr("forestviz.table.reading.delimited_pieces.PIECE_BYTES", n_bytes)
        monkeypatch.setattr("forestviz.table.reading.delimited_pieces._LONGEST_CELL", 200)
        monkeypatch.setattr("forestviz.table.reading.survey.PIECE_CELLS", n_bytes // 4)
        monkeypatch.setattr("forestviz.table.reading.excerpt._MOST_ROWS", 8)

    return shrink

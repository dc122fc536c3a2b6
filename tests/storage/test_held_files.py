"""Files that another program has open, which Windows neither reads nor replaces."""

import errno
import os
import sys
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest

import forestviz as fv
from forestviz.storage.atomic import check_writable, write_bytes

ADVICE = "It is probably open in another program, such as Excel. Close it there and try again."


def refusal(*names):
    first, *second = map(str, names)
    return PermissionError(errno.EACCES, "Access is denied", first, None, *second)


def pretend(system, monkeypatch):
    monkeypatch.setattr("forestviz.text.messages.files.sys", SimpleNamespace(platform=system))


@pytest.fixture
def held(tmp_path, monkeypatch):
    """On Windows the file is really held. Elsewhere, the errors of Windows are imitated."""
    path = tmp_path / "sales.csv"
    path.write_text("x,y\n1,a\n2,b\n")
    with ExitStack() as stack:
        if sys.platform == "win32":
            import _winapi

            handle = _winapi.CreateFile(str(path), _winapi.GENERIC_READ, 0, 0, _winapi.OPEN_EXISTING, 0, 0)
            stack.callback(_winapi.CloseHandle, handle)
        else:
            pretend("win32", monkeypatch)
            refuse_access_to(path, monkeypatch)
        yield path


def refuse_access_to(path, monkeypatch):
    usual_open = Path.open

    def open_others(self, *arguments, **keywords):
        if self == path:
            raise refusal(self)
        return usual_open(self, *arguments, **keywords)

    def replace(self, target):
        raise refusal(self, target)

    monkeypatch.setattr(Path, "open", open_others)
    monkeypatch.setattr(Path, "replace", replace)


@pytest.mark.parametrize("read", ["read_table", "open_project", "load_model"])
def test_reading_says_the_likely_cause(held, read):
    with pytest.raises(fv.DataError, match=f"sales.csv” cannot be opened: .*{ADVICE}"):
        getattr(fv, read)(held)


@pytest.mark.parametrize("write", [check_writable, lambda path: write_bytes(path, b"new")])
def test_writing_says_the_likely_cause_and_leaves_no_draft(held, write):
    with pytest.raises(fv.DataError, match=f"The earlier file was not changed. {ADVICE}"):
        write(held)
    assert list(held.parent.iterdir()) == [held]


def test_a_protected_folder_or_file_is_not_blamed_on_excel(tmp_path, monkeypatch):
    (path := tmp_path / "sales.csv").touch()
    pretend("win32", monkeypatch)

    def refuse(self, *_):
        raise refusal(self)

    monkeypatch.setattr(Path, "open", refuse)
    with pytest.raises(fv.DataError, match=r"Access is denied\. The earlier file was not changed\.$"):
        write_bytes(path, b"new")
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(fv.DataError, match=r"read-only\. The earlier file was not changed\.$"):
        write_bytes(path, b"new")


def test_other_systems_do_not_hold_files(held, monkeypatch):
    pretend("linux", monkeypatch)
    with pytest.raises(fv.DataError, match=r"denied\.$"):
        fv.read_table(held)

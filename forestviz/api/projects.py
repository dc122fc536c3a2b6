"""`forestviz.open_project`."""

from os import PathLike

from forestviz.storage.project import Project, ProjectWithoutTable, read_project


def open_project(path: str | PathLike[str]) -> Project | ProjectWithoutTable:
    """A saved project, with its `table`, its `estimator` and `predict`.

    Raises `DataError` if the file is not a project, is damaged, or is from a newer forestviz.
    """
    return read_project(path)

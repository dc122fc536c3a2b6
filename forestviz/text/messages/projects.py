"""Why a project cannot be opened or used, and why a file or a script cannot be written."""

from collections.abc import Sequence

from forestviz.text.language import tr
from forestviz.text.phrases import quoted_list
from forestviz.text.spacing import run_together


def not_a_project(name: str) -> str:
    return tr("“{name}” is not a forestviz project.", name=name)


def damaged(name: str, part: str) -> str:
    return tr("“{name}” is damaged or incomplete ({part}). Open another copy.", name=name, part=part)


def newer_format(name: str, version: int, newest: int) -> str:
    return tr(
        "“{name}” was saved by a newer forestviz (format {version}; "
        "this one reads up to {newest}). Upgrade to open it.",
        name=name,
        version=version,
        newest=newest,
    )


def does_not_fit(name: str, reason: str) -> str:
    """`reason` is a sentence, or empty."""
    sentence = tr("“{name}” does not fit in memory.", name=name)
    return run_together([sentence, reason]).strip()


def over_free_memory(n_bytes: int, free_bytes: int) -> str:
    return tr(
        "It holds {size} GB unpacked, and {free} GB is free.",
        size=f"{n_bytes / 1e9:,.1f}",
        free=f"{free_bytes / 1e9:,.1f}",
    )


def over_size_limit(n_bytes: int, most_bytes: int) -> str:
    return tr(
        "It holds {size} GB unpacked, and the limit is {most} GB.",
        size=f"{n_bytes / 1e9:,.1f}",
        most=most_bytes >> 30,
    )


def unknown_learner(learner: str) -> str:
    return tr(
        "The project needs the learner “{learner}”, which this forestviz does not have.", learner=learner
    )


def saved_before_training() -> str:
    return tr("The project was saved before its model was trained.")


def saved_without_table(name: str) -> str:
    return tr(
        "“{name}” was saved without its table. It holds only the model, which can predict other tables.",
        name=name,
    )


def open_table_first(name: str, columns: Sequence[str]) -> str:
    return tr(
        "“{name}” holds a model and no table. Open a table that has the columns {columns}, "
        "and then open this file again.",
        name=name,
        columns=quoted_list(columns, 6),
    )


def read_only() -> str:
    """A reason for `cannot_be_written`. Like those of the system, it has no full stop."""
    return tr("It is read-only")


def table_too_large_for_script() -> str:
    return tr(
        "This table is not saved in a file in its current form, and is too large to write into a script. "
        "Save the project first, and the script will read the table from there."
    )

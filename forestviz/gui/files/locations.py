"""What is remembered between launches, and dialogs that start where the user last was."""

import re
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_state_path
from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from forestviz.text.language import tr

_MOST_RECENT = 10


def state_folder() -> Path:
    return user_state_path("forestviz")


def remembered() -> QSettings:
    return QSettings(str(state_folder() / "window.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[Path]:
    names = remembered().value("recent", [], list)
    return [Path(name) for name in names] if isinstance(names, list) else []


def set_recent(paths: list[Path]) -> None:
    remembered().setValue("recent", [str(path) for path in dict.fromkeys(paths)][:_MOST_RECENT])


def name_filter(name: str, patterns: str) -> str:
    """In the form that Qt's file dialog parses, which a translation must not change."""
    return f"{name} ({patterns})"


def ask_to_open(parent: QWidget, title: str, kinds: str, then: Callable[[Path], None]) -> None:
    dialog = _dialog(parent, title, then)
    dialog.setNameFilters([kinds, name_filter(tr("All files"), "*")])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def ask_to_save(
    parent: QWidget, title: str, stem: str, kinds: dict[str, str], then: Callable[[Path], None]
) -> None:
    """`kinds` names the formats by suffix. The path given to `then` ends in one of those suffixes."""
    suffixes = {name_filter(name, f"*{suffix}"): suffix for suffix, name in kinds.items()}

    def take(path: Path) -> None:
        if path.suffix.lower() in kinds:
            then(path)
            return
        # The dialog checked only the name as typed, so the completed one must not replace a file unasked.
        completed = path.with_name(path.name + suffixes[dialog.selectedNameFilter()])
        if completed.exists():
            ask_to_save(parent, title, completed.stem, kinds, then)
        else:
            then(completed)

    dialog = _dialog(parent, title, take)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(suffixes))
    dialog.setDefaultSuffix(first := next(iter(kinds)))
    dialog.filterSelected.connect(lambda text: dialog.setDefaultSuffix(suffixes[text]))
    dialog.selectFile(re.sub(r'[\\/:*?"<>|\s]+', " ", stem).strip()[:80] + first)
    dialog.open()


def _dialog(parent: QWidget, title: str, then: Callable[[Path], None]) -> QFileDialog:
    def take(name: str) -> None:
        remembered().setValue("folder", str(Path(name).parent))
        then(Path(name))

    dialog = QFileDialog(parent, title, str(remembered().value("folder", "")))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    # Qt's Chinese catalogue lacks these two.
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, tr("&Look in:"))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, tr("Files of &type:"))
    dialog.fileSelected.connect(take)
    return dialog

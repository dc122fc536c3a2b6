"""The steps that the installer and the uninstaller leave to Python: `python setup_steps.py STEP`."""

import compileall
import shutil
import sys
import winreg
from contextlib import suppress
from pathlib import Path

_PROGRAM = Path(__file__).parent
_COMMAND_FOLDER = str(_PROGRAM / "bin")


def compile_bytecode() -> None:
    compileall.compile_dir(_PROGRAM / "python/Lib", quiet=2, workers=0)


def compile_kernels() -> None:
    from forestviz.analysis.compile_helpers import is_warm, warm_up
    from forestviz.workers import Cancel

    warm_up(Cancel())
    sys.exit(0 if is_warm() else 1)


def delete_kernels() -> None:
    from forestviz.kernels.cache import cache_folder

    kernels = cache_folder()
    shutil.rmtree(kernels, ignore_errors=True)
    with suppress(OSError):
        for folder in kernels.parents[:3]:  # forestviz\forestviz\Cache, as far as they are empty.
            if folder.name in ("Cache", "forestviz"):
                folder.rmdir()


def add_to_path() -> None:
    _edit_path(with_command=True)


def remove_from_path() -> None:
    _edit_path(with_command=False)


def _edit_path(with_command: bool) -> None:
    """NSIS would cut the user's Path at 1,024 letters."""
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        path, kind = "", winreg.REG_EXPAND_SZ
        with suppress(FileNotFoundError):
            path, kind = winreg.QueryValueEx(key, "Path")
        folders = [each for each in path.split(";") if path and each.lower() != _COMMAND_FOLDER.lower()]
        if with_command:
            folders.append(_COMMAND_FOLDER)
        if folders:
            winreg.SetValueEx(key, "Path", 0, kind, ";".join(folders))
        elif path:
            winreg.DeleteValue(key, "Path")


if __name__ == "__main__":
    steps = (compile_bytecode, compile_kernels, delete_kernels, add_to_path, remove_from_path)
    {step.__name__: step for step in steps}[sys.argv[1]]()

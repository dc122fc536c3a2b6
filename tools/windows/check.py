"""Install forestviz under Wine, use it, test it and uninstall it: `python -m tools.windows.check`."""

import argparse
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import mkdtemp

from PIL import ImageGrab

from tools.windows.build import build_installer
from tools.windows.packages import ROOT, install_wheels, require
from tools.windows.wine import Wine, windows_path

TESTS = (
    "tests/cli",
    "tests/storage/test_held_files.py",
    "tests/text/test_printing.py",
    "tests/learn/test_reference.py",
    "tests/learn/test_workers.py",
    "tests/gui/test_command.py",
    "tests/gui/test_files.py",
)
_TEST_PACKAGES = ["odfpy", "openpyxl", "pytest", "pytest-qt", "pytest-xdist", "xlwt"]
_PROJECT = "泰坦尼克 1.forestviz"  # Its letters and its space must get through every launcher.
_PATIENCE_SECONDS, _DRAWING_SECONDS = 300, 30


def expect(holds: object, claim: str) -> None:
    if not holds:
        sys.exit(f"Failed: {claim}")
    print(f"Passed: {claim}", flush=True)


def soon(holds: Callable[[], object]) -> bool:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not holds() and time.monotonic() < deadline:
        time.sleep(1)
    return bool(holds())


class Check:
    def __init__(self, wine: Wine, folder: Path) -> None:
        self.wine, self.folder = wine, folder
        (self.home,) = (path.parents[1] for path in wine.prefix.glob("drive_c/users/*/AppData/Local"))
        self.program = self.home / "AppData/Local/Programs/forestviz"
        self.shortcut = self.home / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/forestviz.lnk"
        self.own_file = self.program / "python/Lib/site-packages/forestviz/data/my table.csv"

    def install(self, installer: Path) -> None:
        self.wine.run(installer, "/S")
        expect(self._kernel_markers(), "The installer compiles the kernels.")
        expect(self.shortcut.exists(), "It adds forestviz to the Start menu.")

    def upgrade(self, installer: Path) -> None:
        self.own_file.write_text("x,y\n")
        (stale := self.program / "python/Lib/__pycache__/stale.pyc").touch()
        self.wine.run(installer, "/S")
        expect(
            not stale.exists() and self._kernel_markers(), "Installing again replaces the earlier install."
        )

    def use_commands(self) -> None:
        self.wine.stop()  # Wine reads the Path when it starts.
        shutil.copy(ROOT / "data/titanic.csv", self.folder)
        jobs = {
            _PROJECT: ["train", "titanic.csv", "--target", "survived", "-o"],
            "scored.xlsx": ["predict", _PROJECT, "titanic.csv", "--reasons", "2", "-o"],
            "model.sql": ["export", _PROJECT, "-o"],
            "model.onnx": ["export", _PROJECT, "-o"],
            "report.html": ["export", _PROJECT, "-o"],
            "report.pdf": ["export", _PROJECT, "--language", "zh", "-o"],
            "screenshot.png": [_PROJECT, "--language", "zh", "--screenshot"],
        }
        for output, arguments in jobs.items():
            self.wine.run("cmd", "/c", "forestviz", *arguments, output, folder=self.folder)
            expect((self.folder / output).stat().st_size, f"The command writes {output}.")

    def compare_trees(self) -> None:
        on_linux = subprocess.check_output([sys.executable, "-m", "tools.windows.grown_trees"], text=True)
        on_windows = self._python(windows_path(Path(__file__).with_name("grown_trees.py")))
        expect(on_windows == on_linux, "It grows the same trees as on Linux.")

    def open_windows(self, installer: Path) -> None:
        self._open(self.shortcut, "penguins", "start-menu.png")
        self.wine.stop()
        self.wine.share_file_types(".forestviz", "forestviz.project")
        self._open(self.folder / _PROJECT, Path(_PROJECT).stem, "project.png")
        is_refused = self.wine.start(installer, "/S").wait() != 0
        expect(is_refused and self.shortcut.exists(), "The installer leaves a running forestviz alone.")
        self.wine.stop()

    def run_tests(self, tests: list[str]) -> None:
        """From a copy without the package, so that they test the installed one."""
        suite, packages = self.folder / "suite", self.folder / "test-packages"
        for name in ("assets", "data", "docs", "tests"):
            shutil.copytree(ROOT / name, suite / name, ignore=shutil.ignore_patterns("__pycache__"))
        for name in ("README.md", "pyproject.toml"):
            shutil.copy(ROOT / name, suite)
        install_wheels(_TEST_PACKAGES, packages)
        script = f"import sys; sys.path.append({windows_path(packages)!r}); import pytest"
        options = ["-q", "--numprocesses=0", "--basetemp=scratch", "--tb=short"]
        print(self._python("-c", f"{script}; sys.exit(pytest.main())", *options, *tests, folder=suite))

    def uninstall(self) -> None:
        self.wine.run(self.program / "uninstall.exe", "/S")  # It goes on in a copy of itself.
        expect(soon(lambda: not self._registry_entries()), "The uninstaller takes it out of the registry.")
        left = [path for path in self.program.rglob("*") if path.is_file()]
        expect(left == [self.own_file], "It deletes every file of the program, and leaves the user's own.")
        expect(
            not self.shortcut.exists() and not self._kernel_markers(), "It deletes the shortcut and kernels."
        )

    def _python(self, *arguments: str, folder: Path | None = None) -> str:
        return self.wine.run(self.program / "python/python.exe", *arguments, folder=folder)

    def _open(self, file: Path, title: str, picture: str) -> None:
        """As a double click does."""
        self.wine.start("start", "/unix", file)
        expect(soon(lambda: title in self.wine.window_list()), f"{file.name} opens the window.")
        time.sleep(_DRAWING_SECONDS)
        ImageGrab.grab(xdisplay=self.wine.variables["DISPLAY"]).save(self.folder / picture)

    def _kernel_markers(self) -> list[Path]:
        return list(self.home.glob("AppData/Local/forestviz/**/kernels-*/complete"))

    def _registry_entries(self) -> list[str]:
        keys = ("Environment", r"Software\Classes", r"Software\Microsoft\Windows\CurrentVersion\Uninstall")
        listings = (self.wine.run("reg", "query", rf"HKCU\{key}", "/s", check=False) for key in keys)
        return [line for listing in listings for line in listing.splitlines() if "forestviz" in line]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.windows.check", description="Try it under Wine.")
    parser.add_argument("tests", nargs="*", default=TESTS, help="the tests to run (default: a slice)")
    parser.add_argument("--installer", type=Path, metavar="EXE", help="default: one is built")
    options = parser.parse_args()
    require("uv", "xwininfo")
    folder = Path(mkdtemp(prefix="forestviz-wine-"))
    print(f"Wine and the pictures will be in {folder}", flush=True)
    wine = Wine(folder)
    installer = (options.installer or build_installer(folder)).resolve()
    with wine.display():
        wine.create()
        check = Check(wine, folder)
        check.install(installer)
        check.upgrade(installer)
        check.use_commands()
        check.compare_trees()
        check.open_windows(installer)
        check.run_tests(options.tests)
        check.uninstall()


if __name__ == "__main__":
    main()

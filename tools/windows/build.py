"""Build the Windows installer: `python -m tools.windows.build`."""

import argparse
import io
import shutil
import subprocess
import tomllib
import zipfile
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from tools.windows.packages import PYTHON_VERSION, ROOT, install_conda_package, install_wheels, require

_HERE = Path(__file__).parent
_PYTHON_DLL = f"python{PYTHON_VERSION.replace('.', '')}.dll"
_ICON_SIZES = (16, 24, 32, 48, 64, 256)

# Of conda's folder. The C runtime is left out, since it is a part of Windows 10.
_PYTHON_PARTS = ("Lib", "DLLs", "LICENSE*", "python*.exe", "python*.dll", "zlib.dll", "vc*.dll", "msvcp*.dll")
_PYTHON_LIBRARIES = ("ffi-*.dll", "lib*.dll", "sqlite3.dll", "zlib.dll")
_UNUSED_OF_PYTHON = (
    *("DLLs/_test*", "DLLs/_tkinter.pyd", "Lib/**/__pycache__", "Lib/ensurepip", "Lib/idlelib"),
    *("Lib/test", "Lib/tkinter", "Lib/turtledemo"),
)
_UNUSED_OF_WHEELS = (
    *("bin", "*/**/tests", "**/*.lib", "forestviz-*/direct_url.json", "onnx/backend/test", "pyarrow/include"),
    *("PySide6/*.exe", "PySide6/*.pyi", "PySide6/*Designer*", "PySide6/*Qml*", "PySide6/*Quick*"),
    *("PySide6/Qt6Labs*", "PySide6/metatypes", "PySide6/opengl32sw.dll", "PySide6/qml"),
    *("PySide6/plugins/designer", "PySide6/plugins/qml*"),
)


def project_version() -> str:
    return tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]


def build_installer(folder: Path) -> Path:
    require("makensis", "micromamba", "uv")
    folder.mkdir(parents=True, exist_ok=True)
    installer = folder.resolve() / f"forestviz-{project_version()}-setup.exe"
    with TemporaryDirectory() as name:
        scratch = Path(name)
        files, removals = scratch / "files", scratch / "removals.nsh"
        shutil.copytree(_HERE / "installed", files, ignore=shutil.ignore_patterns("__pycache__"))
        _add_python(files / "python", scratch / "conda")
        _add_forestviz(files / "python/Lib/site-packages")
        _add_command(files / "bin/forestviz.exe", scratch / "distlib")
        write_icon(files / "forestviz.ico")
        removals.write_text("\n".join(removal_lines(files)), encoding="utf-8-sig")
        definitions = {
            "VERSION": project_version(),
            "FILES": files,
            "REMOVALS": removals,
            "PYTHON_DLL": _PYTHON_DLL,
            "INSTALLER": installer,
        }
        options = [f"-D{key}={value}" for key, value in definitions.items()]
        script = _HERE / "installer.nsi"
        subprocess.run(["makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8", *options, script], check=True)
    return installer


def _add_python(python: Path, conda: Path) -> None:
    install_conda_package(f"python={PYTHON_VERSION}", conda)
    python.mkdir()
    for part in _matches(conda, _PYTHON_PARTS):
        shutil.move(part, python)
    for library in _matches(conda / "Library/bin", _PYTHON_LIBRARIES):
        shutil.move(library, python / "DLLs")  # Windows looks beside the module that needs it.
    _delete(python, _UNUSED_OF_PYTHON)
    # With this file, Python ignores PYTHONPATH and the packages of any other Python on the computer.
    (python / _PYTHON_DLL).with_suffix("._pth").write_text("DLLs\nLib\nLib\\site-packages\n")


def _add_forestviz(packages: Path) -> None:
    # uv would reuse an earlier wheel for as long as pyproject.toml stays the same.
    install_wheels(["--reinstall-package", "forestviz", str(ROOT)], packages)
    _delete(packages, _UNUSED_OF_WHEELS)


def _add_command(command: Path, distlib: Path) -> None:
    """As pip makes one: distlib's launcher, then the Python to start, then a zipped script."""
    install_wheels(["distlib"], distlib)
    script = io.BytesIO()
    with zipfile.ZipFile(script, "w") as archive:
        archive.writestr("__main__.py", "import forestviz.__main__\n")
    launcher = (distlib / "distlib/t64.exe").read_bytes()
    command.parent.mkdir()
    command.write_bytes(launcher + b"#!<launcher_dir>\\..\\python\\python.exe\r\n" + script.getvalue())


def write_icon(path: Path) -> None:
    reader = QImageReader(str(ROOT / "assets/icon.svg"))
    reader.setScaledSize(QSize(max(_ICON_SIZES), max(_ICON_SIZES)))
    Image.fromqimage(reader.read()).save(path, sizes=[(size, size) for size in _ICON_SIZES])


def removal_lines(files: Path) -> Iterator[str]:
    """The uninstaller names every file, so that it leaves any that the user has put among them."""
    for path in sorted(files.rglob("*"), reverse=True):  # A folder comes after its contents.
        name = str(PureWindowsPath(path.relative_to(files))).replace("$", "$$")
        if path.is_dir():
            yield f'RMDir /r "$INSTDIR\\{name}\\__pycache__"'
            yield f'RMDir "$INSTDIR\\{name}"'
        else:
            yield f'Delete "$INSTDIR\\{name}"'


def _matches(folder: Path, patterns: tuple[str, ...]) -> list[Path]:
    return [path for pattern in patterns for path in folder.glob(pattern)]


def _delete(folder: Path, patterns: tuple[str, ...]) -> None:
    for path in _matches(folder, patterns):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.windows.build", description="Build the installer.")
    parser.add_argument("--output", type=Path, default=ROOT / "dist", metavar="FOLDER", help="default: dist")
    options = parser.parse_args()
    print(build_installer(options.output))


if __name__ == "__main__":
    main()

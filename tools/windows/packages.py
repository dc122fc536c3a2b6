"""Fetch Windows packages on Linux: Python and libraries from conda-forge, and wheels from PyPI."""

import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
PYTHON_VERSION = "3.12"


def require(*programs: str) -> None:
    if missing := [each for each in programs if shutil.which(each) is None]:
        sys.exit(f"These programs are needed: {', '.join(missing)}. See docs/install.md.")


def install_conda_package(package: str, folder: Path) -> None:
    source = ["--platform", "win-64", "--channel", "conda-forge", "--override-channels"]
    command = ["micromamba", "create", "--yes", "--quiet", "--always-copy", *source]
    subprocess.run([*command, "--prefix", folder, package], check=True)


def install_wheels(requirements: list[str], folder: Path) -> None:
    """Unlike pip, uv also picks the dependencies that only Windows has."""
    platform = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON_VERSION]
    command = ["uv", "pip", "install", "--quiet", "--link-mode", "copy", *platform]
    subprocess.run([*command, "--target", folder, *requirements], check=True)

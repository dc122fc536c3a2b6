"""A Wine prefix that can run forestviz. What Wine 8 lacks is added to its Windows, never to the program."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tools.windows.packages import install_conda_package, require

_LINKER, _ASSEMBLER = "x86_64-w64-mingw32-ld", "x86_64-w64-mingw32-as"
_ICU_VERSION = 78
_COLOUR_FUNCTIONS = (
    "CloseColorProfile",
    "GetColorProfileFromHandle",
    "OpenColorProfileW",
    "WcsCreateIccProfile",
)
# Without the debugger a crash exits instead of hanging. Python does without _wmi, which crashes Wine 8.
_DISABLED = "mscoree,mshtml,winemenubuilder.exe,winedbg.exe,_wmi.pyd"
_REPLACED = "ucrtbase,mscms"


def windows_path(path: Path) -> str:
    return "Z:" + str(path.resolve()).replace("/", "\\")


class Wine:
    def __init__(self, folder: Path) -> None:
        require("wine", "wineserver", "micromamba", _LINKER, _ASSEMBLER)
        self.prefix = folder.resolve() / "prefix"
        self._system = self.prefix / "drive_c/windows/system32"
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith(("QT_", "PYTHON"))
        }
        self.variables = inherited | {
            "LC_ALL": "C.UTF-8",
            "WINEPREFIX": str(self.prefix),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": f"{_DISABLED}=;{_REPLACED}=n,b",
        }

    def run(self, *command: str | Path, folder: Path | None = None, check: bool = True) -> str:
        """Returns what it printed, once it and the programs that it started have ended."""
        with self.start(*command, folder=folder, output=subprocess.PIPE) as process:
            printed = process.communicate()[0].decode(errors="replace").replace("\r\n", "\n")
        if check and process.returncode:
            raise SystemExit(f"{printed}\n{command[0]} ended with exit code {process.returncode}.")
        return printed

    def start(
        self, *command: str | Path, folder: Path | None = None, output: int = subprocess.DEVNULL
    ) -> subprocess.Popen[bytes]:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": subprocess.STDOUT}
        return subprocess.Popen(["wine", *command], cwd=folder, env=self.variables, **streams)

    def stop(self) -> None:
        """Ends the programs of this prefix alone."""
        subprocess.run(["wineserver", "--kill"], env=self.variables)
        subprocess.run(["wineserver", "--wait"], env=self.variables)

    @contextmanager
    def display(self) -> Iterator[None]:
        require("Xvfb")
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1440x900x24", "-noreset"]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as server:
            self.variables["DISPLAY"] = f":{server.stdout.readline().strip()}"
            try:
                yield
            finally:
                self.stop()
                server.terminate()

    def share_file_types(self, *keys: str) -> None:
        """Windows looks for a file's program among the user's classes too, but Wine 8 does not."""
        for key in keys:
            classes = rf"Software\Classes\{key}"
            self.start("reg", "copy", rf"HKCU\{classes}", rf"HKLM\{classes}", "/s", "/f").wait()

    def window_list(self) -> str:
        """It holds the title of each window on the display."""
        command = ["xwininfo", "-root", "-tree"]
        return subprocess.run(command, env=self.variables, capture_output=True, errors="replace").stdout

    def create(self) -> None:
        self.prefix.mkdir(parents=True)
        self.run("wineboot", "--init")
        self.run("winecfg", "-v", "win10")
        self.stop()
        for link in self.prefix.glob("drive_c/users/*/*"):
            if link.is_symlink():  # Wine links Documents and the like to the real home folder.
                link.unlink()
                link.mkdir()
        with TemporaryDirectory() as scratch:
            self._add_libraries(Path(scratch))
        self._add_fonts()

    def _add_libraries(self, scratch: Path) -> None:
        conda = scratch / "conda"
        install_conda_package(f"icu={_ICU_VERSION}", conda)
        shutil.copy(conda / "ucrtbase.dll", self._system)  # numpy needs its complex functions.

        # Qt needs ICU's converters, which Windows exports without the version in their names.
        icu = f"icuuc{_ICU_VERSION}"
        for name in (icu, f"icudt{_ICU_VERSION}"):
            shutil.copy(conda / f"Library/bin/{name}.dll", self._system)
        contents = (self._system / f"{icu}.dll").read_text(encoding="latin-1")
        converters = set(re.findall(rf"\0(ucnv_\w+)_{_ICU_VERSION}(?=\0)", contents, re.ASCII))
        self._link("icuuc", {name: f"{icu}.{name}_{_ICU_VERSION}" for name in converters}, scratch)

        # python-calamine asks for random bytes, and Qt for the screen's colour profile.
        self._link("bcryptprimitives", {"ProcessPrng": "advapi32.SystemFunction036"}, scratch)
        self._link("mscms", dict.fromkeys(_COLOUR_FUNCTIONS, "return_zero"), scratch)

    def _link(self, library: str, exports: dict[str, str], scratch: Path) -> None:
        """Each export stands for a function of another library, or for `return_zero`."""
        code, definitions = scratch / "code.o", scratch / "exports.def"
        source = ".globl return_zero\nreturn_zero: xor %eax, %eax\nret\n"
        subprocess.run([_ASSEMBLER, "-o", code], input=source, text=True, check=True)
        definitions.write_text("EXPORTS\n" + "".join(f"{name} = {to}\n" for name, to in exports.items()))
        output = self._system / f"{library}.dll"
        subprocess.run([_LINKER, "--shared", "--entry=0", "-o", output, code, definitions], check=True)

    def _add_fonts(self) -> None:
        """Windows has fonts for Chinese and for signs, where Wine's folder is empty."""
        for pattern in ("NotoSansCJK-Regular.ttc", "DejaVuSans.ttf"):
            for font in Path("/usr/share/fonts").rglob(pattern):
                shutil.copy(font, self.prefix / "drive_c/windows/Fonts")

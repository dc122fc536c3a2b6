"""Where compiled kernels are kept."""

import hashlib
import os
import re
import shutil
import sys
import time
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

_FOLDER_NAME = re.compile(r"kernels-([0-9a-f]{8}-)?[0-9a-f]{16}")
_KEPT_SECONDS = 30 * 24 * 3600


@cache
def cache_folder() -> Path:
    """A folder named after all kernel sources, since numba notices edits only in a function's own file."""
    sources = Path(__file__).parent
    installation = hashlib.sha256(f"{sys.prefix} {sources}".encode()).hexdigest()[:8]
    digest = hashlib.sha256(f"{sys.version} {version('numba')}".encode())
    for source in sorted(sources.glob("*.py")):
        digest.update(source.read_bytes())
    root = os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("forestviz")
    folder = Path(root) / f"kernels-{installation}-{digest.hexdigest()[:16]}"
    with suppress(OSError):
        if folder.exists():
            os.utime(folder)
        else:
            delete_earlier_caches(folder)
    return folder


def delete_earlier_caches(folder: Path) -> None:
    """All of this installation's. That of another installation goes once it has not been used for a month."""
    installation = folder.name.rpartition("-")[0]
    for other in folder.parent.iterdir():
        if other != folder and _FOLDER_NAME.fullmatch(other.name):
            is_idle = time.time() - other.stat().st_mtime > _KEPT_SECONDS
            if is_idle or other.name.startswith(f"{installation}-"):
                shutil.rmtree(other, ignore_errors=True)

"""Where compiled kernels are kept."""

import hashlib
import os
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path


@cache
def cache_folder() -> Path:
    """A folder named after all kernel sources, since numba notices edits only in a function's own file."""
    digest = hashlib.sha256(f"{sys.version} {version('numba')} {Path(__file__).parent}".encode())
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    root = os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("forestviz")
    return Path(root) / f"kernels-{digest.hexdigest()[:16]}"

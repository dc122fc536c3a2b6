import gc
import os

import pytest

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["FORESTVIZ_LANGUAGE"] = "en"  # Whatever the system's is, and in the processes that tests start.
for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
    os.environ[variable] = "1"  # Their idle threads spin, and would take a core from the other tests.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each new process would compile the package again.


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers():
    """Tests of the window often wait for a timer, and one more process uses that time."""
    return (yield) + 1


def pytest_collection_finish():
    """The libraries and the tests themselves stay to the end, so the collector need not visit them."""
    gc.freeze()


def pytest_configure(config):
    """The kernels are compiled once, before the processes that share out the tests start."""
    from forestviz.analysis.compile_helpers import is_warm, warm_up
    from forestviz.workers import Cancel

    if not hasattr(config, "workerinput") and not is_warm():
        warm_up(Cancel())

import os

os.environ["QT_QPA_PLATFORM"] = "offscreen"


def pytest_configure(config):
    """The kernels are compiled once, before the processes that share out the tests start."""
    from forestviz.analysis.warmup import is_warm, warm_up
    from forestviz.workers import Cancel

    if not hasattr(config, "workerinput") and not is_warm():
        warm_up(Cancel())

"""The helpers that compile kernels at the first launch, and the cache that they fill."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from forestviz.analysis import compile_helpers, warmup
from forestviz.kernels import jit
from forestviz.kernels.cache import delete_earlier_caches
from forestviz.workers import Cancelled


def wait_until(is_so):
    deadline = time.monotonic() + 60
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def helpers(tmp_path, monkeypatch):
    """Each step compiles one function, and ends when a file of its name appears."""
    start_python = compile_helpers.start_python

    def start_step(script):
        step = script.split("'")[1]
        is_told = f"os.path.exists({str(tmp_path / step)!r})"
        return start_python(f"import os, time; os.write(1, b'.')\nwhile not {is_told}: time.sleep(0.01)")

    monkeypatch.setattr(compile_helpers, "start_python", start_step)
    monkeypatch.setattr(compile_helpers, "cache_folder", lambda: tmp_path)
    helpers = compile_helpers.CompileHelpers()
    yield helpers
    helpers.stop()


def test_the_compiling_process_runs_no_file_of_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "random.py").write_text("open('ran', 'w').close()")
    monkeypatch.chdir(tmp_path)
    with compile_helpers.start_python("import random") as process:
        assert process.wait() == 0
    assert not (tmp_path / "ran").exists()


def test_the_helpers_know_every_step():
    assert compile_helpers.STEP_SIZES.keys() == warmup.STEPS.keys()


def test_a_builder_that_is_asked_for_starts_before_its_turn(helpers, tmp_path):
    assert helpers.progress() is None
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(jit.BEFORE_COMPILING[-1], "_grow.BoostingParams", lambda: False)
        wait_until(helpers.progress)
        assert not waiting.done()
        (tmp_path / "BoostingParams").touch()
        waiting.result(60)
    assert helpers.progress() is None
    assert not compile_helpers.is_warm()
    for step in warmup.STEPS:
        (tmp_path / step).touch()
    wait_until(lambda: not helpers.is_running)
    assert compile_helpers.is_warm()
    assert [jit.announce_compiling] == jit.BEFORE_COMPILING


def test_work_goes_on_as_soon_as_its_own_kernel_is_there_or_can_be_cancelled(helpers, tmp_path):
    with ThreadPoolExecutor(2) as pool:
        first, second = (
            pool.submit(jit.BEFORE_COMPILING[-1], name, (tmp_path / name).exists) for name in ("one", "two")
        )
        wait_until(helpers.progress)
        (tmp_path / "one").touch()
        first.result(60)
        helpers.release()
        with pytest.raises(Cancelled):
            second.result(60)
    assert helpers.is_running


def test_a_first_fit_from_python_says_that_it_is_compiling(tmp_path):
    script = """
import os
from forestviz.analysis.warmup import use_builder
from forestviz.kernels import compiler
from forestviz.kernels.structs import PlainParams
compiler.KernelCompiler.define_pipelines = lambda _: os._exit(0)
use_builder(PlainParams)
"""
    settings = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "PYTHONIOENCODING": "utf-8"}
    result = subprocess.run([sys.executable, "-c", script], env=settings, capture_output=True, check=True)
    assert result.stderr.startswith(b"Compiling the tree builder.")


def test_earlier_caches_are_deleted_but_not_one_that_another_installation_uses(tmp_path):
    digest, other_digest = "1" * 16, "2" * 16
    own, earlier = f"kernels-aaaaaaaa-{digest}", f"kernels-aaaaaaaa-{other_digest}"
    in_use, idle = f"kernels-bbbbbbbb-{digest}", [f"kernels-cccccccc-{digest}", f"kernels-{digest}", "notes"]
    for name in (own, earlier, in_use, *idle):
        (tmp_path / name).mkdir()
    for name in idle:
        os.utime(tmp_path / name, (0, 0))
    delete_earlier_caches(tmp_path / own)
    assert {each.name for each in tmp_path.iterdir()} == {own, in_use, "notes"}

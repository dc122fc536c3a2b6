import ctypes
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from forestviz.workers import at_this_priority, in_order, lower_priority, one_ahead, side_by_side


def test_results_keep_the_order_of_their_items_whichever_thread_takes_them():
    both = threading.Barrier(2, timeout=20)  # Passed only by two threads at once.

    def square(number):
        both.wait()
        return number * number

    assert side_by_side(square, range(6), 2) == [0, 1, 4, 9, 16, 25]


def test_an_error_on_another_thread_reaches_the_caller():
    both, caller = threading.Barrier(2, timeout=20), threading.current_thread()

    def fail_elsewhere(item):
        both.wait()
        if threading.current_thread() is not caller:
            raise KeyError(item)

    with pytest.raises(KeyError):
        side_by_side(fail_elsewhere, range(2), 2)


def test_work_may_share_out_work_of_its_own():
    assert side_by_side(lambda n: sum(side_by_side(abs, range(n), 4)), range(5), 4) == [0, 0, 1, 3, 6]


def in_new_thread(work, is_low):
    with ThreadPoolExecutor(1, initializer=lower_priority if is_low else None) as pool:
        return pool.submit(work).result()


def from_helpers(ask):
    """What `ask` gives in the threads of each kind of pool."""
    both = threading.Barrier(2, timeout=20)

    def ask_in_both(_):
        both.wait()
        return ask()

    return {
        *in_order(ask_in_both, range(2), 2),
        *side_by_side(ask_in_both, range(2), 2),
        *one_ahead(ask() for _ in range(2)),
        in_new_thread(at_this_priority(ask), is_low=False),
    }


def priority():
    if sys.platform == "win32":
        return ctypes.windll.kernel32.GetThreadPriority(ctypes.c_void_p(-2))
    return -os.getpriority(os.PRIO_PROCESS, 0)


@pytest.mark.skipif(sys.platform == "darwin", reason="It has classes of service instead.")
def test_helpers_have_the_priority_of_the_thread_that_they_help():
    usual, low = priority(), in_new_thread(priority, is_low=True)
    assert low < usual or usual == -19
    assert in_new_thread(lambda: from_helpers(priority), is_low=True) == {low}
    assert in_new_thread(lambda: from_helpers(priority), is_low=False) == {usual}
    assert priority() == usual


@pytest.mark.parametrize(("system", "low"), [("win32", -1), ("darwin", 0x11)])
def test_each_helper_lowers_its_own_priority_where_none_is_inherited(system, low, monkeypatch):
    thread = threading.local()
    library = SimpleNamespace(
        SetThreadPriority=lambda _, level: setattr(thread, "level", level),
        pthread_set_qos_class_self_np=lambda level, _: setattr(thread, "level", level),
    )
    libraries = SimpleNamespace(
        windll=SimpleNamespace(kernel32=library), CDLL=lambda _: library, c_void_p=int
    )
    monkeypatch.setattr("forestviz.workers.ctypes", libraries)
    monkeypatch.setattr("forestviz.workers.sys", SimpleNamespace(platform=system))

    def levels():
        return from_helpers(lambda: getattr(thread, "level", 0))

    assert in_new_thread(levels, is_low=True) == {low}
    assert in_new_thread(levels, is_low=False) == {0}

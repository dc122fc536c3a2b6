import threading

import pytest

from forestviz.workers import side_by_side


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

"""`forestviz.explore`. It makes sure that Qt can be loaded before it loads the window."""

from typing import TYPE_CHECKING, Any

from forestviz.gui.display import check_display
from forestviz.gui.shell.event_loop import start_event_loop

if TYPE_CHECKING:
    from forestviz.gui.shell.window import Window


def explore(
    table: Any = None,
    target: str | None = None,
    model: Any = None,
    block: bool = False,
    *,
    test: Any = None,
    sample_weight: Any = None,
) -> "Window":
    """Open the window on a DataFrame, a table's file or a project, and return it.

    A fitted `model`, ours or any that `load_model` takes, is shown as it is. An unfitted forestviz estimator
    gives its settings. `test` holds the test rows. `sample_weight` is a column's name, or a weight for each
    row of `table`. With `block=True` the call returns once the window is closed. Otherwise Qt's event loop is
    started in IPython and Jupyter, and a script must run it.
    """
    check_display()
    from forestviz.gui import app

    window = app.open_window(table, target, model, test, sample_weight)
    if block:
        app.wait_for_close(window)
    else:
        start_event_loop()
    return window

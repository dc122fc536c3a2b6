"""The state flows one way: intents go to `control/`, and everything else only reads."""

import ast
import re
from dataclasses import fields, replace
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest
from PySide6.QtCore import QObject

import forestviz as fv
from forestviz.gui.control.controller import Controller
from forestviz.gui.store import Store
from forestviz.gui.store.state import State
from forestviz.table.samples import SAMPLES

GUI = Path(fv.__file__).parent / "gui"
PARTS = {each.name for each in fields(State)}


def store_changes(source):
    """The lines that change a store."""
    lines = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Attribute):
            is_on_store = "store" in ast.unparse(node.value).rpartition(".")[2].lower()
            is_assigned = node.attr == "state" and isinstance(node.ctx, ast.Store)
            if is_assigned or (is_on_store and node.attr in ("update", "report", "derive_with")):
                lines.append(node.lineno)
        elif isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "update":
            lines += [node.lineno for keyword in node.keywords if keyword.arg in (None, *PARTS)]
    return lines


def test_only_control_changes_the_store():
    sources = {path.relative_to(GUI): path.read_text(encoding="utf-8") for path in GUI.rglob("*.py")}
    changing = {path.parts[0] for path, source in sources.items() if store_changes(source)}
    assert changing == {"control", "store"}


@pytest.mark.parametrize(
    "line",
    [
        "self._store.update(view=view)",
        "button.clicked.connect(partial(controller.store.update, view=view))",
        "self._outer.update(status=status)",
        "inner.update(**parts)",
        "self._store.report(error)",
        "self._store.state = state",
    ],
)
def test_each_way_to_change_a_store_is_noticed(line):
    assert store_changes(line)
    assert not store_changes("self.canvas.update(); page = self._store.state.view.page")


def learner_comparisons(source):
    """The lines that compare a learner's name, or look something up by it."""

    def is_name(node):
        return ast.unparse(node).rpartition(".")[2] == "learner" or ast.unparse(node).endswith("traits.name")

    lines = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Compare):
            sides = [node.left, *node.comparators]
            is_in_registry = ast.unparse(sides[-1]) in ("TRAITS", "list(TRAITS)")
            operands = (
                [] if is_in_registry else [each for side in sides for each in getattr(side, "elts", [side])]
            )
        elif isinstance(node, ast.Subscript) and isinstance(node.value, ast.Dict):
            operands = [node.slice]
        elif isinstance(node, ast.Call) and getattr(node.func, "attr", "") in ("get", "index"):
            operands = node.args[:1]
        else:
            continue
        lines += [node.lineno for each in operands if is_name(each)]
    return lines


def test_no_code_compares_a_learners_name():
    found = {path: learner_comparisons(path.read_text(encoding="utf-8")) for path in GUI.parent.rglob("*.py")}
    assert {path: lines for path, lines in found.items() if lines} == {}
    for line in (
        's.learner == "tree"',
        '"tree" in (a.learner, b.learner)',
        "TITLES.get(run.settings.learner)",
    ):
        assert learner_comparisons(line)


def test_only_the_model_and_the_kernels_know_how_a_tree_is_laid_out():
    users = {
        path.relative_to(GUI.parent).parts[0]
        for path in GUI.parent.rglob("*.py")
        if re.search(
            r"\._routes\b|\._outputs\b|\bkind_of\(route|\.routing\[", path.read_text(encoding="utf-8")
        )
    }
    assert users == {"model", "kernels"}


def circle_among(sources):
    """Imports inside functions and those for type checkers count too."""
    imports = {module: set() for module in sources}
    for module, source in sources.items():
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                imports[module] |= {each.name for each in node.names}
            elif isinstance(node, ast.ImportFrom):
                imports[module] |= {node.module, *(f"{node.module}.{each.name}" for each in node.names)}
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        return error.args[1]
    return []


def test_no_imports_run_in_a_circle():
    sources = {}
    for path in GUI.parent.rglob("*.py"):
        module = ".".join(path.relative_to(GUI.parents[1]).with_suffix("").parts)
        sources[module.removesuffix(".__init__")] = path.read_text(encoding="utf-8")
    assert circle_among(sources) == []
    assert circle_among({"a": "import b", "b": "if TYPE_CHECKING:\n    from a import A"})


@pytest.mark.parametrize("listens_first", [True, False])
def test_a_listener_sees_only_derived_states_whenever_it_connected(qtbot, listens_first):
    owner = QObject()
    store = Store(owner)
    seen = []

    def listen():
        seen.append((store.state, controller.history.can_step(-1)))

    def settle():
        qtbot.waitUntil(lambda: not store.busy, timeout=60_000)

    if listens_first:
        store.changed.connect(listen)
    controller = Controller(store)
    if not listens_first:
        store.changed.connect(listen)
    first = fv.RandomForestClassifier(6, random_state=0).to_settings()
    try:
        controller.opening.open(SAMPLES[0].path, "species", first)
        settle()
        controller.timeline.go_to_step(3)
        controller.timeline.leave()
        controller.pinning.pin()
        controller.settings.change("max_depth", 2)
        settle()
        controller.table.change_target("island")
        settle()
    finally:
        store.close()

    trained = [(state, can_undo) for state, can_undo in seen if state.results.full_run is not None]
    assert any(state.view.n_rounds == 3 for state, _ in trained)
    assert any(state.results.pinned is not None for state, _ in trained)
    assert trained[-1][0].results.dataset.task.target == "island"
    for state, can_undo in trained:
        full_run = state.results.full_run
        assert list(state.shown.run.model.trees) == list(full_run.model.trees[: state.view.n_rounds])
        assert can_undo == (state.request.settings != first)
        if state.results.pinned is not None:
            assert state.results.pinned.dataset.task.target == state.results.dataset.task.target


def test_the_store_says_when_every_listener_has_heard_of_a_change(qapp):
    owner = QObject()
    store = Store(owner)
    heard = []

    def turn_again():
        if store.state.view.page == "data":
            store.update(view=replace(store.state.view, page="forest"))

    store.notified.connect(lambda: heard.append("all"))
    store.changed.connect(lambda: heard.append(store.state.view.page))
    store.changed.connect(turn_again)
    store.update(view=replace(store.state.view, page="data"))
    assert heard == ["data", "forest", "all"]

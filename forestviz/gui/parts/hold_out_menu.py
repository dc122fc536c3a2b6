"""The menu of ways to hold rows out for testing."""

from itertools import islice

from forestviz.gui.control.controller import Controller
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.controls import MenuButton
from forestviz.table.roles import Task, Trait
from forestviz.table.schema import Kind
from forestviz.text.language import tr

_MOST_CHOICES = 40


class HoldOutMenu(MenuButton):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Which rows are held out for testing: any, whole groups, or the latest"), 145)
        self._store = controller.store
        self._watch = Watch()
        self.chosen.connect(lambda name: controller.table.change_task(held_by=name))
        self._store.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        dataset, task = self._store.state.results.dataset, self._store.state.request.task
        if self.parentWidget() is not None:  # Until then it would be shown as a window.
            self.setVisible(self._store.state.imported_run is None)
        if dataset is None or task is None:
            self.show_options({None: tr("Held out at random")}, None)
        elif self._watch("choices", dataset.source, task.target, task.held_by, task.test_rows is None):
            traits, held_by = dataset.source.traits, task.held_by
            names = (name for name, trait in traits.items() if name != task.target and _can_hold(trait))
            options: dict[str | None, str] = {
                None: tr("At random, with each class keeping its share") if task.classify else tr("At random")
            }
            for name in traits.keys() & {*islice(names, _MOST_CHOICES), held_by or ""}:
                options[name] = (
                    tr("The latest by {name}", name=name)
                    if traits[name].kind.is_calendar
                    else tr("Whole groups of {name}", name=name)
                )
            self.show_options(
                {name: options[name] for name in (None, *traits) if name in options}, held_by, _label(task)
            )


def _label(task: Task) -> str:
    if task.held_by is not None:
        return tr("Held out by {name}", name=task.held_by)
    return tr("Held out at random") if task.test_rows is None else tr("Fixed test rows")


def _can_hold(trait: Trait) -> bool:
    return trait.n_distinct > 1 and (trait.kind is not Kind.NUMBER or trait.is_whole)

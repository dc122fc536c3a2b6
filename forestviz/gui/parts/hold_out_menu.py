"""The menu of ways to hold rows out for testing."""

from forestviz.gui.control.controller import Controller
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.controls import MenuButton
from forestviz.table.roles import Task, Trait
from forestviz.table.schema import Kind
from forestviz.text.language import tr

Way = tuple[str | None, bool]  # A task's `held_by` and `highest`.

_AT_RANDOM: Way = (None, False)
_MOST_CHOICES = 40  # Of each sort.


class HoldOutMenu(MenuButton):
    def __init__(self, controller: Controller) -> None:
        super().__init__(
            tr("Which rows are held out for testing: any, whole groups, the latest or the highest"), 145
        )
        self._store = controller.store
        self._watch = Watch()
        self.chosen.connect(lambda way: controller.table.change_task(held_by=way[0], highest=way[1]))
        self._store.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        dataset, task = self._store.state.results.dataset, self._store.state.request.task
        if self.parentWidget() is not None:  # Until then it would be shown as a window.
            self.setVisible(self._store.state.imported_run is None)
        if dataset is None or task is None:
            self.show_options({_AT_RANDOM: tr("Held out at random")}, _AT_RANDOM)
        elif self._watch(
            "choices",
            dataset.source,
            task.target,
            way := (task.held_by, task.highest),
            task.test_rows is None,
        ):
            self.show_options(_options(dataset.source.traits, task), way, _label(task))


def _options(traits: dict[str, Trait], task: Task) -> dict[Way, str]:
    options = {
        _AT_RANDOM: tr("At random, with each class keeping its share") if task.classify else tr("At random")
    }
    for highest in (False, True):
        names = [name for name, trait in traits.items() if name != task.target and _can_hold(trait, highest)]
        if task.held_by is not None and task.highest == highest:
            names[_MOST_CHOICES:] = [task.held_by]
        else:
            del names[_MOST_CHOICES:]
        options |= {(name, highest): _way_text(name, traits[name].kind, highest) for name in names}
    return options


def _way_text(name: str, kind: Kind, highest: bool) -> str:
    if kind.is_calendar or (highest and kind is Kind.TIME):
        return tr("The latest by {name}", name=name)
    return tr("The highest by {name}", name=name) if highest else tr("Whole groups of {name}", name=name)


def _label(task: Task) -> str:
    if task.held_by is not None:
        return tr("Held out by {name}", name=task.held_by)
    return tr("Held out at random") if task.test_rows is None else tr("Fixed test rows")


def _can_hold(trait: Trait, highest: bool) -> bool:
    if highest:
        return trait.n_distinct > 1 and trait.kind in (Kind.NUMBER, Kind.TIME, Kind.ORDERED)
    return trait.n_distinct > 1 and (trait.kind is not Kind.NUMBER or trait.is_whole)

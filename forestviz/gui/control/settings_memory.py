"""Each learner keeps its own settings for each task."""

from dataclasses import replace

from forestviz.gui.store import Store
from forestviz.learn.settings import Settings
from forestviz.table.roles import Task


class SettingsMemory:
    def __init__(self, store: Store, before: "SettingsMemory | None" = None) -> None:
        self._store = store
        self._remembered: dict[tuple[str, bool], Settings] = before._remembered if before else {}

    def settings_for(self, task: Task, learner: str = "") -> Settings:
        """Edits and constraints go wherever the user does, as does the choice to learn a logarithm."""
        current = self._store.state.request.settings
        self._remembered[current.learner, current.classify] = for_any_target(current)
        key = (learner or current.learner, task.classify)
        log_target = current.log_target and not task.classify
        settings = replace(
            self._remembered.get(key) or Settings.defaults(*key), log_target=log_target, edits=current.edits
        )
        if current.monotonic_cst:  # Only CART keeps them.
            return replace(settings, monotonic_cst=current.monotonic_cst, algorithm="cart")
        return settings

    def settings_for_new_table(self, task: Task, learner: str = "") -> Settings:
        return replace(self.settings_for(task, learner), edits=(), monotonic_cst=None)


def for_any_target(settings: Settings) -> Settings:
    """A logarithm, constraints and Python's weights for named classes all belong to one target."""
    settings = replace(settings, log_target=False, monotonic_cst=None)
    return replace(settings, class_weight=None) if isinstance(settings.class_weight, tuple) else settings

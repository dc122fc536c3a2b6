"""Each learner keeps its own settings for each task."""

from dataclasses import replace

from forestviz.gui.store import Store
from forestviz.learn.settings import Settings
from forestviz.table.roles import Task


class SettingsMemory:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._remembered: dict[tuple[str, bool], Settings] = {}

    def settings_for(self, task: Task, learner: str = "") -> Settings:
        """The edits go wherever the user does, and so does the choice to learn a number's logarithm."""
        current = self._store.state.request.settings
        self._remembered[current.learner, current.classify] = for_any_target(current)
        key = (learner or current.learner, task.classify)
        log_target = current.log_target and not task.classify
        return replace(
            self._remembered.get(key) or Settings.defaults(*key), log_target=log_target, edits=current.edits
        )


def for_any_target(settings: Settings) -> Settings:
    """Weights for named classes, which only Python can set, belong to one target. So does a logarithm."""
    settings = replace(settings, log_target=False)
    return replace(settings, class_weight=None) if isinstance(settings.class_weight, tuple) else settings

"""The background jobs that load tables and train models, and what the status bar says of them."""

from dataclasses import replace

from forestviz.gui.store import Store


class ModelJobs:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.loading = store.new_runner("model")
        self.training = store.new_runner("model")
        self.loading.rested.connect(self._end_loading)
        self.training.rested.connect(self._end_activity)

    def show_activity(self, activity: str) -> None:
        self._store.update(
            status=replace(self._store.state.status, activity=activity, progress=None, error="")
        )

    def cancel(self) -> None:
        self.loading.cancel()
        self.training.cancel()

    def _end_loading(self) -> None:
        """If the request failed or was cancelled, the controls go back to what is open."""
        state = self._store.state
        if (dataset := state.results.dataset) is not None:
            self._store.update(request=replace(state.request, task=dataset.task))
        self._end_activity()

    def _end_activity(self) -> None:
        if not (self.loading.busy or self.training.busy):
            self._store.update(status=replace(self._store.state.status, activity="", progress=None))

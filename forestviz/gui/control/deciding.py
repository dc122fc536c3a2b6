"""Intents that set costs and thresholds, and what gives the current and the pinned model their decisions."""

from dataclasses import replace
from functools import partial

from forestviz.analysis.evaluation.decision_choice import NO_CHOICE, DecisionChoice, decide, fulfils
from forestviz.analysis.fit.decided_run import decided
from forestviz.analysis.fit.run import Run
from forestviz.gui.store import Store
from forestviz.gui.store.state import State
from forestviz.gui.store.watch import Watch
from forestviz.workers import Cancel


class Deciding:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._watch = Watch()
        self._runners = {place: store.new_runner("pane") for place in ("full_run", "pinned")}

    def set_cost(self, label: str, cost: float) -> None:
        """A threshold that was set by hand gives way to the cheapest."""
        choice = self._current
        costs = dict(choice.costs) | {label: cost}
        self.choose(replace(choice, costs=tuple(sorted(costs.items())), thresholds=()))

    def set_threshold(self, label: str, threshold: float) -> None:
        self.choose(replace(self._current, thresholds=((label, threshold),)))

    def use_cheapest(self) -> None:
        """Without costs, every mistake costs 1."""
        choice, run = self._current, self._store.state.results.full_run
        ones = () if run is None else tuple((name, 1.0) for name in run.model.classes)
        self.choose(replace(choice, costs=choice.costs or ones, thresholds=()))

    def clear(self) -> None:
        self.choose(NO_CHOICE)

    def choose(self, choice: DecisionChoice) -> None:
        self._store.update(request=replace(self._store.state.request, decision=choice))

    @property
    def _current(self) -> DecisionChoice:
        state = self._store.state
        run = state.results.full_run
        return NO_CHOICE if run is None else state.request.decision.for_target(run.dataset.task.target)

    def derive(self, state: State) -> State:
        results = state.results
        run, pinned = (self._with_decision(state, place) for place in self._runners)
        evaluated = results.evaluated
        if evaluated is not None and run is not None and evaluated.dataset is run.dataset:
            evaluated = evaluated.deciding(run.decision)
        if (run, pinned, evaluated) == (results.full_run, results.pinned, results.evaluated):
            return state
        return replace(state, results=replace(results, full_run=run, pinned=pinned, evaluated=evaluated))

    def _with_decision(self, state: State, place: str) -> Run | None:
        """It changes at once if the run's probabilities are known. Whatever takes longer goes to a job."""
        run: Run | None = getattr(state.results, place)
        if run is not None and (run.finished or not state.status.activity):
            asked = state.request.decision.asked_for(run.dataset)
            if run.has_predictions and run.decision != asked and not fulfils(run.decision, asked):
                run = decided(run, asked, Cancel())
            if not fulfils(run.decision, asked):
                if self._watch(place, run.undecided, asked):
                    self._runners[place].submit(partial(decide, run, asked), partial(self._take, place))
                return run
        self._watch(place)
        self._runners[place].cancel()
        return run

    def _take(self, place: str, run: Run) -> None:
        results = self._store.state.results
        self._store.update(
            results=replace(results, pinned=run) if place == "pinned" else replace(results, full_run=run)
        )

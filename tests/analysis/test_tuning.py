from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from forestviz.analysis.evaluation.folds import folds_of
from forestviz.analysis.fit.dataset import prepare
from forestviz.analysis.scoring.scores import BRIER, MSE
from forestviz.analysis.tuning.budget import fit_until
from forestviz.analysis.tuning.choice import difference_error, simplest_of_best
from forestviz.analysis.tuning.proposals import Proposals
from forestviz.analysis.tuning.search import search
from forestviz.analysis.tuning.trial import Trial, TrialRows, run_trial
from forestviz.learn.fit import fit
from forestviz.learn.settings import Settings
from forestviz.table.source import Source
from forestviz.workers import Cancel, Cancelled
from tests.clocks import ticking
from tests.tables import mixed_table

FOREST = replace(Settings.defaults("forest", False), n_estimators=10, n_jobs=1)
BOOSTING = replace(Settings.defaults("gradient", False), n_jobs=1)


def dataset_of(table, **task):
    source = Source.of("table", table)
    return prepare(source, replace(source.usual_task("y"), **task))


@pytest.fixture(scope="module")
def dataset():
    return dataset_of(mixed_table(0, False))


def searched(dataset, current=FOREST, score=MSE, seconds=500):
    return list(search(dataset, current, score, seconds, Cancel(), clock=ticking()))


def held_out_misses(dataset, settings):
    values, targets = dataset.values, dataset.targets
    return np.concatenate(
        [
            fit(fold.within(dataset).training, settings).model.predict(values[fold.held])[:, 0]
            - targets[fold.held]
            for fold in folds_of(dataset, 3).folds
        ]
    )


def trial_of(dataset, settings, seconds=np.inf, stops_early=False):
    rows = TrialRows.of(dataset, folds_of(dataset, 3).folds)
    return run_trial(rows, settings, MSE, seconds, stops_early, ticking(), Cancel())


def test_boosting_stops_early_and_reports_the_score_of_the_rounds_that_it_keeps(dataset):
    trial = trial_of(dataset, replace(BOOSTING, n_estimators=2000), stops_early=True)
    assert trial.settings.n_estimators < 200 and not trial.is_cut_short
    assert trial.value == pytest.approx(np.mean(held_out_misses(dataset, trial.settings) ** 2))


def test_a_trial_that_runs_out_of_time_says_what_it_judged(dataset):
    trial = trial_of(dataset, BOOSTING, seconds=7)
    assert trial.is_cut_short and trial.settings.n_estimators == 7
    assert trial.value == pytest.approx(np.mean(held_out_misses(dataset, trial.settings) ** 2))


def test_the_error_of_a_difference_is_that_of_the_paired_rows(dataset):
    pair = [replace(BOOSTING, n_estimators=n_rounds) for n_rounds in (15, 20)]
    first, second = (held_out_misses(dataset, settings) ** 2 for settings in pair)
    expected = np.std(first - second, ddof=1) / np.sqrt(len(first))
    assert difference_error(*(trial_of(dataset, each) for each in pair)) == pytest.approx(expected, rel=0.35)
    assert expected < np.std(first) / np.sqrt(len(first)) / 3


def test_the_simplest_of_the_equals_wins_unless_it_is_worse_than_the_current_model():
    def trial(loss, n_leaves, noise):
        return Trial(FOREST, loss, loss, loss + np.array([-noise, noise]), n_leaves, 1, False)

    best, equal, worse = trial(1.0, 900, 0), trial(1.1, 50, 0.2), trial(1.1, 5, 0.05)
    assert simplest_of_best([trial(2.0, 500, 0), best, equal, worse]) is equal
    assert simplest_of_best([trial(1.05, 500, 0), best, equal, worse]) is best


def test_a_search_beats_a_poor_model_in_time_and_never_reads_the_test_rows(dataset):
    poor = replace(FOREST, max_depth=1)
    clock = ticking()
    steps = list(search(dataset, poor, MSE, 500, Cancel(), clock=clock))
    found = steps[-1]
    assert clock() + found.best.seconds < 500 * 1.2
    assert found.current.settings == poor and found.best.value < 0.8 * found.current.value
    assert all(step.best.value <= step.current.value for step in steps)
    assert len({trial.settings.learner for trial in found.trials}) >= 3

    values, targets = dataset.values.copy(), dataset.targets.copy()
    values[dataset.n_training :] = targets[dataset.n_training :] = np.nan
    blind = searched(replace(dataset, values=values, targets=targets), poor)[-1]
    assert [trial.value for trial in blind.trials] == [trial.value for trial in found.trials]


def test_a_rule_that_one_small_tree_can_tell_gets_a_small_tree():
    table = pd.DataFrame(np.random.default_rng(0).integers(0, 6, (200, 4))).add_prefix("x")
    found = searched(dataset_of(table.assign(y=(table.x0 > 2) * 2.5), classify=False))[-1]
    assert found.best.settings.traits.is_single and found.best.n_leaves == 2


def test_groups_are_not_learned_by_heart():
    random = np.random.default_rng(0)
    groups = np.repeat(np.arange(40), 5)
    x, y = (random.normal(size=40)[groups] + random.normal(0, 0.001, 200) for _ in range(2))
    table = pd.DataFrame({"x": x, "group": groups.astype(str), "y": y})
    leaked, honest = (
        searched(dataset_of(table, held_by=held_by, ignored=frozenset({"group"})), seconds=150)[-1].best.value
        for held_by in (None, "group")
    )
    assert honest > 3 * leaked


def test_every_trial_keeps_the_class_weights():
    current = replace(Settings.defaults("tree", True), class_weight="balanced", n_jobs=1)
    trials = searched(dataset_of(mixed_table(0, True)), current, BRIER, 150)[-1].trials
    assert len(trials) > 2 and {trial.settings.class_weight for trial in trials} == {"balanced"}


def test_spare_time_lowers_the_learning_rate_or_finishes_a_trial(dataset):
    cut = trial_of(dataset, BOOSTING, seconds=10)
    assert Proposals(FOREST).slower([cut], cut.seconds) is None
    assert Proposals(FOREST).slower([cut], 2 * cut.seconds) == replace(cut.settings, n_estimators=20)
    assert Proposals(FOREST).slower([cut], 10 * cut.seconds).learning_rate < BOOSTING.learning_rate


def test_cancel_ends_a_search(dataset):
    steps = search(dataset, FOREST, MSE, 1e6, cancel := Cancel(), clock=ticking())
    next(steps)
    cancel.set()
    with pytest.raises(Cancelled):
        next(steps)


def test_a_final_fit_that_is_late_is_the_model_that_its_settings_name(dataset):
    model, history = fit_until(11, ticking(), dataset.training, BOOSTING)
    assert model.n_rounds == history.settings.n_estimators == 12
    again = fit(dataset.training, history.settings).model
    np.testing.assert_array_equal(model.predict(dataset.values), again.predict(dataset.values))

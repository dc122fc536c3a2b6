"""A search for a better model, in words."""

from forestviz.analysis.tuning.search import Search
from forestviz.learn.settings import Settings
from forestviz.text.descriptions.notes import joined
from forestviz.text.descriptions.settings import settings_text
from forestviz.text.language import tr, trn
from forestviz.text.messages.roles import rows_of_role


def search_invitation(role: str, has_test_rows: bool, is_imported: bool) -> str:
    return joined(
        tr(
            "The search tries learners and settings on the {rows}. Among the best models, it keeps the "
            "simplest.",
            rows=rows_of_role(role),
        ),
        tr("The test rows are not used.") if has_test_rows else "",
        tr("It trains one of forestviz's own models beside the imported one.") if is_imported else "",
    )


def short_settings_text(settings: Settings) -> str:
    learner, count = settings.traits.title, settings.n_estimators
    if settings.traits.is_single:
        return settings_text(settings)
    if settings.is_boosted:
        return trn("{learner}, {count} round", "{learner}, {count} rounds", count, learner=learner)
    return trn("{learner}, {count} tree", "{learner}, {count} trees", count, learner=learner)


def search_summary(found: Search, is_running: bool) -> str:
    n_others = len(found.trials) - 1
    has_found_nothing = found.best is found.current and n_others and not is_running
    return joined(
        tr("No other model was clearly better.") if has_found_nothing else "",
        tr("Cross-validated {score}, on the same folds.", score=found.score.noun),
        trn("{count} other model was tried.", "{count} other models were tried.", n_others),
        *found.cautions,
    )

"""The headings and sentences of the report."""

from datetime import date

from forestviz.analysis.evaluation import Scores
from forestviz.analysis.fit.run import Run
from forestviz.analysis.scoring.scores import Score
from forestviz.text.descriptions.metrics import guess_name
from forestviz.text.descriptions.models import edit_text, model_title, tree_name
from forestviz.text.language import tr, trn
from forestviz.text.messages.roles import role_rows


def title(run: Run) -> str:
    return tr("Predicting {target}", target=run.dataset.task.target)


def made_on(day: date) -> str:
    return tr("Made with forestviz on {date}.", date=day.isoformat())


def subtitle(run: Run) -> str:
    dataset = run.dataset
    held_by = dataset.task.held_by
    names = {
        "model": model_title(run),
        "table": dataset.source.name,
        "training_rows": role_rows(dataset.role, dataset.n_training),
        "test_rows": role_rows("test", dataset.n_test),
        "column": held_by,
    }
    if not dataset.n_test:
        return tr("{model} on {table}, with {training_rows}.", **names)
    if held_by is None:
        return tr("{model} on {table}, with {training_rows} and {test_rows}.", **names)
    if dataset.task.highest:
        return tr(
            "{model} on {table}, with {training_rows} and {test_rows}, which are the highest by {column}.",
            **names,
        )
    if dataset.source.traits[held_by].kind.is_calendar:
        return tr(
            "{model} on {table}, with {training_rows} and {test_rows}, which are the latest by {column}.",
            **names,
        )
    return tr(
        "{model} on {table}, with {training_rows} and {test_rows}, which are whole groups of {column}.",
        **names,
    )


def score_titles(run: Run, score: Score) -> list[str]:
    return [tr("Rows"), score.name, guess_name(run, score)]


def headlines_note(scores: Scores) -> str:
    rows = role_rows(scores.evaluated.role, len(scores.evaluated.rows))
    return tr("These scores are on {rows}. Under each is its 95% interval.", rows=rows)


def column_titles() -> list[str]:
    return [tr("Name"), tr("Kind"), tr("Role"), tr("Missing"), tr("Importance")]


def setting_titles() -> list[str]:
    return [tr("Setting"), tr("Value"), tr("In Python")]


def notices(run: Run) -> list[str]:
    """About the rows, the fit and the edits."""
    texts = [str(notice) for notice in (*run.dataset.notices, run.note) if notice]
    if not run.finished:
        texts.append(tr("Training was cancelled early."))
    edits = () if run.settings is None else run.settings.edits
    return texts + [tr("Edited by hand: {edit}.", edit=edit_text(run.model, edit)) for edit in edits]


def rules_title(run: Run, tree: int) -> str:
    return tr("{tree} as rules", tree=tree_name(run.model, tree))


def columns_note(n_rows: int) -> str:
    return trn(
        "Missing values are counted in the table's {count} row.",
        "Missing values are counted in all {count} rows of the table.",
        n_rows,
    )


def other_columns(count: int) -> str:
    return trn("And {count} other column.", "And {count} other columns.", count)

"""The model's score beside that of always guessing, the choice of score, and the Train button."""

from PySide6.QtWidgets import QCheckBox, QPushButton, QWidget

from forestviz.analysis.fit.run import Run
from forestviz.analysis.scoring.choice import chosen_score, headline_score, ranking_score
from forestviz.analysis.scoring.scores import scores_for
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.parts.stale_overlay import StaleOverlay
from forestviz.gui.store.state import State
from forestviz.gui.widgets.boxes import boxed, column, row
from forestviz.gui.widgets.controls import MenuButton
from forestviz.gui.widgets.shortening_line import ShorteningLine
from forestviz.gui.widgets.text import Line, Paragraph, text_width, tip
from forestviz.text.descriptions.decision import rule_text
from forestviz.text.descriptions.metrics import guess_name, rarity_note, role_score_title, table_text
from forestviz.text.descriptions.notes import joined
from forestviz.text.language import tr

_LONG_FIGURE = 8  # Characters.
_LONG_TITLE = 155  # Pixels. The guess has the rest of the line.


class ScorePanel(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._store = controller.store
        self.chooser = MenuButton(tr("The score that the model is judged by"), 170)
        self.chooser.setObjectName("headline")
        self.chooser.menu().setToolTipsVisible(True)
        self.chooser.show_options({"": tr("Automatic")}, "", tr("Test error"))
        self.error = Line("–", 22, bold=True)
        self.guess_name = ShorteningLine(tr("Always guessing"), theme.MUTED)
        self.guess = Line("–", 22, colour=theme.MUTED)
        self.note = Paragraph("notice", 11)
        self.train = QPushButton(tr("Train"))
        self.on_change = QCheckBox(tr("Automatic"))
        self.train.setObjectName("primary")
        self.on_change.setToolTip(
            tip(tr("Train whenever a setting changes. This turns itself off when training is slow."))
        )
        figures = row(
            column(row(self.chooser, None, spacing=0), self.error, spacing=0),
            column(self.guess_name, self.guess, spacing=0),
        )
        buttons = row(self.train, self.on_change, spacing=12)
        for box in (figures, buttons):
            box.setStretch(0, 1)
            box.setStretch(1, 1)
        self.chooser.setFixedHeight(self.guess_name.sizeHint().height())
        results = boxed(column(self.note, figures))
        self.stale_overlay = StaleOverlay(results, self._store)
        self._buttons = boxed(buttons)
        self.setLayout(column(results, self._buttons, margins=(15, 10, 15, 12)))
        self.chooser.chosen.connect(controller.view.choose_score)
        self.train.clicked.connect(controller.training.train)
        self.on_change.clicked.connect(controller.training.train_on_change)
        self._store.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        state = self._store.state
        self._buttons.setVisible(state.layout.controls is None or not state.view.train_on_change)
        self.train.setEnabled(state.results.dataset is not None)
        is_imported = state.imported_run is not None
        self.train.setText(tr("Train a model beside it") if is_imported else tr("Train"))
        self.on_change.setVisible(not is_imported)
        self.on_change.setChecked(state.view.train_on_change)
        self.chooser.setEnabled(state.shown.run is not None)
        if state.shown.run is not None:
            self._offer_scores(state, state.shown.run)
            self._show_figures(state, state.shown.run)

    def _offer_scores(self, state: State, run: Run) -> None:
        classify = bool(run.dataset.classes)
        scores = scores_for(classify, run.decision)
        chosen = chosen_score(classify, state.view.score, run.decision)
        options = {"": tr("Automatic")} | {score.key: score.name for score in scores}
        title = role_score_title(run.curves.fairest_role, state.score_for(run))
        self.chooser.show_options(options, "" if chosen is None else chosen.key, title)
        # Without a button's spare room, its text lines up with the figure below.
        self.chooser.setFixedWidth(text_width(self.chooser.text(), theme.font(12)) + 1)
        meanings = [_automatic_meaning(run), *(score.meaning for score in scores)]
        for action, meaning in zip(self.chooser.menu().actions(), meanings, strict=True):
            action.setToolTip(tip(meaning))

    def _show_figures(self, state: State, run: Run) -> None:
        score, role = state.score_for(run), run.curves.fairest_role
        texts = table_text(score, run.curves.score[role]), table_text(score, run.guess_score[role])
        is_crowded = max(map(len, texts)) >= _LONG_FIGURE or self.chooser.width() > _LONG_TITLE
        for line, text in zip((self.error, self.guess), texts, strict=True):
            line.set_size(14 if is_crowded else 22)
            line.set_text(text)
        name = guess_name(run, score)
        names_class = score.classify and not score.sees_probabilities
        short = tr("Cheapest class") if run.decision.costs else tr("Most common class")
        self.guess_name.show_name(name, short if names_class else name)
        better = tr("Higher is better.") if score.higher_is_better else tr("Lower is better.")
        self.error.setToolTip(tip(joined(score.meaning, better, rule_text(run.decision, run.model.classes))))
        self.guess.setToolTip(
            tip(tr("{guess}: the {score} of a guess that uses no column", guess=name, score=score.noun))
        )
        self.note.set_text(run.note)


def _automatic_meaning(run: Run) -> str:
    headline, ranking = headline_score(run.dataset, "", run.decision), ranking_score(run.dataset, "")
    if headline is ranking:
        return tr("The {score} is used everywhere.", score=headline.noun)
    uses = tr(
        "The {headline} is shown here. Importance, Sweep and Learners use the {ranking}.",
        headline=headline.noun,
        ranking=ranking.noun,
    )
    return joined(rarity_note(run.dataset), uses)

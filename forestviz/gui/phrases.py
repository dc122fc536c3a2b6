"""Wording that several views share."""

import math

import numpy as np

from forestviz.analysis.comparison import Change
from forestviz.analysis.curves import ROLES
from forestviz.analysis.evaluation import Scores
from forestviz.analysis.flow import Flow
from forestviz.analysis.problem import Problem
from forestviz.analysis.recipe import Recipe
from forestviz.analysis.run import Run
from forestviz.analysis.scenes import Painting, Range
from forestviz.gui.colours import Palette
from forestviz.gui.state import WEIGHTED, State
from forestviz.kernels.records import Array
from forestviz.learn.edits import BEYOND_ALL, Edit
from forestviz.learn.gradient import Boosted
from forestviz.learn.metrics import ERROR, LOG_LOSS
from forestviz.learn.model import Model
from forestviz.learn.settings import DECLARED, LEARNERS, Settings
from forestviz.table.schema import Column
from forestviz.table.wording import count_text, list_text, number_text, plural, value_text

SCALE_NAMES = {"signed": "residual", "reality": "share of gain that is real"}
METRIC_NAMES = {True: ("Error rate", "Log loss"), False: ("MSE", "RMSE")}


class Metric:
    """The measure of error on show."""

    def __init__(self, classify: bool, other: bool) -> None:
        self.name, self.is_rate = METRIC_NAMES[classify][other], classify and not other
        self._column, self._is_root = LOG_LOSS if classify and other else ERROR, other and not classify
        self.noun = "error" if self.is_rate else self.name.lower() if classify else self.name

    def of(self, losses: Array) -> Array:
        return np.sqrt(losses[..., ERROR]) if self._is_root else losses[..., self._column]

    def text(self, value: float | Array) -> str:
        value = float(value)
        return "–" if math.isnan(value) else f"{value:.1%}" if self.is_rate else short_number(value)


def short_number(value: float) -> str:
    """Three digits, in as few characters as will do."""
    value = float(f"{value:.3g}") if abs(value) >= 9_999.5 else value
    if value and not 1e-3 <= abs(value) < 1e15:
        return f"{value:.3g}" if abs(value) >= 1 else f"{value:.2e}".replace("e-0", "e-").replace(".00e", "e")
    for least, size, suffix in ((1e12, 1e12, "T"), (1e9, 1e9, "G"), (1e6, 1e6, "M"), (1e4, 1e3, "k")):
        if abs(value) >= least:
            return number_text(value / size, 3) + suffix
    return number_text(value, 3)


def gain_text(gain: float) -> str:
    """Gains on classes have three decimals. Those on numbers can be of any size."""
    if math.isnan(gain):
        return "–"
    text = f"{abs(gain):.3f}" if gain == 0 or 5e-4 <= abs(gain) < 10 else short_number(abs(gain))
    return "−" * bool(gain < 0) + text


def extra_digits(span: Range) -> int:
    """How many leading digits the numbers of a range have in common."""
    return int(math.log10(max(max(map(abs, span)) / (span[1] - span[0]), 1)))


def target_number(problem: Problem, value: float, digits: int = 4) -> str:
    return number_text(value, min(digits + extra_digits(problem.target_range), 17))


def miss_text(miss: float) -> str:
    """From the prediction less the truth."""
    return f"{signed(miss)[1:]} too {'high' if miss > 0 else 'low'}" if miss else "exactly right"


def signed(value: float) -> str:
    return ("+" if value > 0 else "−" if value < 0 else "") + number_text(abs(value), 3)


def largest(amounts: Array, most: int) -> list[int]:
    """The classes that have most, from the first down, without those that have nothing."""
    return [int(label) for label in np.argsort(-amounts, kind="stable")[:most] if amounts[label] > 0]


def class_lines(classes: tuple[str, ...], weights: Array) -> list[str]:
    """For a tooltip."""
    return [f"  {classes[label]}: {count_text(weights[label])}" for label in largest(weights, 8)]


def metric_of(state: State) -> Metric:
    return Metric(
        state.settings.classify if state.run is None else bool(state.run.problem.classes), state.other_metric
    )


def tree_scores(state: State, run: Run) -> tuple[Array, Metric, str]:
    """A score for each tree, how to print it, and what it is."""
    metric, measure = metric_of(state), state.shown_measure
    if measure == WEIGHTED:
        noun = "weighted error" if run.problem.classes else "weighted loss"
        return np.array(getattr(run.model, "errors", ())), Metric(True, False), f"{noun} on training rows"
    if measure:
        return metric.of(run.curves.own[measure]), metric, f"{measure} {metric.noun}"
    role = run.curves.fairest_role
    if run.model.settings.learner == "tree":
        return metric.of(run.curves.score[role][None]), metric, f"{role} {metric.noun}"
    scores = np.repeat(metric.of(run.curves.whole[role]), run.model.trees_per_round)
    return scores, metric, f"{role} {metric.noun} of the model after this round"


def model_noun(model: Model) -> str:
    return {"tree": "tree", "forest": "forest"}.get(model.settings.learner, "ensemble")


def model_title(model: Model) -> str:
    settings, name = model.settings, LEARNERS[model.settings.learner]
    algorithm = DECLARED["algorithm"].words_for(settings)[settings.algorithm]
    if settings.learner == "tree":
        return f"A single {algorithm} tree"
    noun = "tree" if settings.learner == "gradient" else f"{algorithm} tree"
    return f"{name} of {plural(len(model.trees), noun)}"


def guess_name(run: Run, metric: Metric) -> str:
    """What the model is compared with."""
    classes = run.problem.classes
    if classes and not metric.is_rate:
        return "Class shares"
    return (
        f"Always “{classes[run.guess.argmax()]}”"
        if classes
        else f"Always {target_number(run.problem, run.guess[0], 3)}"
    )


def tree_name(model: Model, index: int, of_total: bool = False) -> str:
    if model.settings.learner == "tree":
        return "Tree"
    total = f" of {len(model.trees) // model.trees_per_round:,}" * of_total
    if isinstance(model, Boosted) and model.trees_per_round > 1:
        label = model.classes[model.class_of(index)]
        return f"Round {index // model.trees_per_round + 1:,}{total}, for {label}"
    return f"Tree {index + 1:,}{total}"


def raw_score_name(model: Model, index: int) -> str:
    """What a gradient boosting tree's output is added to."""
    if not isinstance(model, Boosted) or not model.classes:
        return "the prediction"
    return f"the {'log odds' if model.width == 1 else 'score'} of {model.classes[model.class_of(index)]}"


def without_missing(condition: str) -> str:
    return condition.removesuffix(" or missing").removesuffix(" or some missing")


def edit_text(model: Model, edit: Edit) -> str:
    tree = tree_name(model, edit.tree)
    place = f"depth {len(edit.path)}" if edit.path else "root"
    what = "made a leaf" if edit.column is None else f"split on {edit.column}"
    if edit.cut is not None and edit.column in model.schema.names and edit.cut < BEYOND_ALL:
        column = model.schema[model.schema.position(edit.column)]
        what += "" if column.is_category else f" at {value_text(column, edit.cut)}"
    return f"{tree} › {place}, {what}"


def setting_text(settings: Settings, name: str) -> str:
    value = getattr(settings, name)
    return DECLARED[name].words_for(settings).get(value) or (
        f"{value:.4g}" if isinstance(value, float) else str(value)
    )


def settings_text(settings: Settings) -> str:
    """The learner, and whatever differs from its defaults."""
    usual = settings.reset()
    changes = [
        f"{each.label.lower()} {setting_text(settings, name)}"
        for name, each in settings.offered().items()
        if setting_text(settings, name) != setting_text(usual, name)
    ]
    changes += [plural(len(settings.edits), "edit")] * bool(settings.edits)
    return ": ".join(filter(None, [LEARNERS[settings.learner], ", ".join(changes)]))


def recipe_changes(before: Recipe, after: Recipe) -> str:
    """Such as "Maximum depth 3 → 5"."""
    old, new = before.settings, after.settings
    changes = [f"{LEARNERS[old.learner]} → {LEARNERS[new.learner]}"] * (old.learner != new.learner) or [
        f"{each.label} {setting_text(old, name)} → {setting_text(new, name)}"
        for name, each in new.offered().items()
        if setting_text(old, name) != setting_text(new, name)
    ]
    changes += ["other edits"] * (old.edits != new.edits) + ["other rows or columns"] * (
        before[:2] != after[:2]
    )
    text = list_text(changes, 2) if changes else ""
    return text[:1].upper() + text[1:]


def change_text(change: Change, metric: Metric, tree: int | None = None) -> str:
    """Before and after, on the rows that the model knows least, and for one tree alone."""

    def arrow(before: Array, after: Array) -> str:
        return f"{metric.text(metric.of(before))} → {metric.text(metric.of(after))}"

    old, new = change.before.curves, change.after.curves
    roles = [role for role in reversed(ROLES) if role in old.score and role in new.score][:2]
    parts = [
        f"{role} {metric.noun + ' ' if role == roles[0] else ''}{arrow(old.score[role], new.score[role])}"
        for role in roles
    ]
    if tree is not None and tree < min(len(old.own.get(roles[0], ())), len(new.own.get(roles[0], ()))):
        parts.append(
            f"tree {tree + 1} alone, {roles[0]} {arrow(old.own[roles[0]][tree], new.own[roles[0]][tree])}"
        )
    text = " · ".join(parts)
    return text[0].upper() + text[1:]


def flips_text(change: Change) -> tuple[str, str]:
    """For a button, and for its tooltip."""
    count, classify = len(change.flipped.rows), bool(change.after.model.classes)
    verb = ("flip" if classify else "move") + "s" * (count <= 1)
    short = f"{plural(count, 'row') if count else 'No row'} {verb}"
    better = f"{change.n_better:,} {'to the right class' if classify else 'towards the truth'}"
    return short, f"Select the {change.flipped.name}: {better}, and {change.n_test:,} among the test rows."


def node_answer(flow: Flow, node: int) -> str:
    if flow.tree.classes:
        return flow.tree.classes[flow.tree.nodes["label"][node]]
    if not flow.fits_residuals:
        return target_number(flow.problem, flow.tree.output(node)[0])
    return signed(flow.tree.output(node)[0] if flow.tree.is_leaf(node) else flow.summary(node).mean)


def flow_palette(flow: Flow) -> Palette:
    if flow.fits_residuals:
        return Palette.around_zero(np.array(flow.value_range))
    return Palette(flow.tree.classes, flow.value_range)


def painting_palette(run: Run, painting: Painting) -> Palette:
    if painting.subject == "disagreement":
        low, high = max(float(painting.values.min()), 0.0), float(painting.values.max())
        return Palette(
            span=(low, high) if high - low > 1e-6 * high else (0.0, max(2 * high, 0.5)), meaning="amount"
        )
    if painting.subject == "tree" and run.model.settings.learner == "gradient":
        return Palette.around_zero(run.model.trees[painting.tree].amounts)
    return Palette.of(run.problem)


def row_name(problem: Problem, row: int) -> str:
    return f"Row {problem.table_rows[row] + 1:,} ({'training' if row < problem.n_training else 'test'})"


def describe_row(problem: Problem, row: int, values: dict[Column, float]) -> str:
    """For a tooltip."""
    lines = {each.name: value_text(each, value, 7) for each, value in values.items()}
    lines[problem.question.target] = target_text(problem, problem.targets[row])
    return "\n".join([row_name(problem, row), *(f"{name}: {text}" for name, text in lines.items())])


def points_note(n_rows: int, most: int, n_blank: int) -> tuple[str, str]:
    """Which rows have no point: in short, and in full."""
    reasons = [f"The points are a sample of {most:,} rows. A lasso takes the others too."] * (n_rows > most)
    reasons += [f"Not drawn for lack of a value: {plural(n_blank, 'row')}."] * bool(n_blank)
    short = f"{n_blank:,} with blanks" if n_rows <= most else f"{most:,} sampled"
    return (short if n_blank else f"{most:,} sampled") * bool(reasons), " ".join(reasons)


def missing_text(n_missing: int, n_rows: int) -> str:
    """Never 0% or 100% unless it is so."""
    share = n_missing / n_rows
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def column_tip(problem: Problem, name: str) -> str:
    trait = problem.source.traits[name]
    lines = [name, f"{trait.kind.capitalize()}, {plural(trait.n_distinct, 'different value')}"]
    lines += [f"Missing in {plural(trait.n_missing, 'row')}"] * bool(trait.n_missing)
    lines += [f"Left out at first: it seems to be {trait.flaw_phrase}."] * bool(trait.flaw)
    lines += ["It alone gives away the target. Is it known only afterwards?"] * (name in problem.leaks)
    return "\n".join(lines)


def target_text(problem: Problem, target: float) -> str:
    return problem.classes[int(target)] if problem.classes else target_number(problem, target, 6)


def score_texts(scores: Scores) -> list[tuple[str, str, str]]:
    """Each score's name, value and interval."""

    def text(name: str, value: float) -> str:
        if math.isnan(value):
            return "–"
        spelled = f"{value:.3f}" if name == "R²" and abs(value) < 100 else short_number(value)
        return f"{value:.1%}" if name == "Accuracy" else spelled.replace("-", "−", value < 0)

    return [
        (
            name,
            text(name, each.value),
            f"{text(name, each.low)} to {text(name, each.high)}" * (each.low == each.low),
        )
        for name, each in scores.estimates.items()
    ]

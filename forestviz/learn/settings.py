"""Every hyperparameter, declared once. Validation, estimators, the window's form and the docs read this."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from forestviz.errors import SettingError
from forestviz.learn.domains import PART, SHARE, ClassWeights, Directions, Domain, Span, Words
from forestviz.learn.edits import Edit
from forestviz.learn.traits import TRAITS, Traits
from forestviz.text.language import tr, translatable
from forestviz.text.messages.constraints import needs_cart
from forestviz.text.messages.settings import bad_edits, bad_value

MAX_TREES = 50_000
Test = Callable[["Settings"], bool]


@dataclass(frozen=True)
class Setting:
    """Its texts are declared in English, and read in the current language."""

    english_label: str
    english_term: str
    english_meaning: str
    numbers: tuple[Domain, ...] = ()
    words: Words | Callable[["Settings"], Words] = field(default_factory=dict)
    offered: Test = lambda s: True  # Whether the learner has the setting at all.
    matters: Test = lambda s: True  # Whether it has any effect, given the other settings.
    stops: Sequence[Any] = ()  # The values along its slider.
    percent: bool = False
    basic: Test = lambda s: False  # Whether it shows without "More settings".

    @property
    def label(self) -> str:
        return tr(self.english_label)

    @property
    def term(self) -> str:
        """What textbooks call it."""
        return tr(self.english_term)

    @property
    def meaning(self) -> str:
        return tr(self.english_meaning)

    def words_for(self, settings: "Settings") -> Words:
        words = self.words(settings) if callable(self.words) else self.words
        return {value: tr(word) for value, word in words.items()}


def _declare(default: Any, *texts: Any, **details: Any) -> Any:
    return field(default=default, metadata={"setting": Setting(*texts, **details)})


def _with(trait: str) -> Test:
    return lambda s: bool(getattr(s.traits, trait))


def _can_validate(settings: "Settings") -> bool:
    return settings.traits.is_single or settings.traits.fits_residuals


def _always(settings: "Settings") -> bool:
    return True


_YES_NO: Words = {True: translatable("Yes"), False: translatable("No")}
_PERCENTS = [step / 20 for step in range(1, 21)]
_SMALL = [0.0, 0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0]
_ROWS = [*range(1, 11), 15, 20, 30, 50, 100, 200, 500, 1000]


@dataclass(frozen=True, eq=False)
class Settings:
    learner: str = "forest"
    classify: bool = True

    algorithm: str = _declare(
        "cart",
        translatable("Algorithm"),
        translatable("Tree induction algorithm"),
        translatable("How a tree scores and shapes its splits."),
        words={"id3": translatable("ID3"), "c45": translatable("C4.5"), "cart": translatable("CART")},
        offered=lambda s: s.classify and not s.traits.fits_residuals,
        basic=_always,
    )
    loss: str = _declare(
        "squared_error",
        translatable("Loss"),
        translatable("Loss function"),
        translatable("How the size of an error is measured."),
        offered=lambda s: bool(s.traits.losses(s.classify)),
        words=lambda s: s.traits.losses(s.classify),
        matters=lambda s: not s.classify,
        basic=_always,
    )
    n_estimators: int = _declare(
        100,
        translatable("Trees"),
        translatable("Ensemble size"),
        translatable("How many trees to grow, or rounds to boost."),
        numbers=(Span(1, MAX_TREES, whole=True),),
        offered=lambda s: not s.traits.is_single,
        basic=_always,
        stops=[1, 2, 3, 5, 10, 15, 20, 30, 50, 75, 100, 150, 200, 300, 400, 500, 1000],
    )
    learning_rate: float = _declare(
        0.1,
        translatable("Learning rate"),
        translatable("Shrinkage"),
        translatable("Each round's contribution is multiplied by this."),
        numbers=(Span(0, 1000, open_low=True),),
        offered=_with("is_boosted"),
        basic=_always,
        stops=[0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0],
    )
    max_depth: int | None = _declare(
        None,
        translatable("Maximum depth"),
        translatable("Tree depth"),
        translatable("The largest number of splits between the root and a leaf."),
        numbers=(Span(1, whole=True),),
        words={None: translatable("No limit")},
        basic=_always,
        stops=[*range(1, 13), 15, 20, 30, None],
    )
    max_features: int | float | str | None = _declare(
        None,
        translatable("Columns tried per split"),
        translatable("Random subspace size (mtry)"),
        translatable(
            "How many columns are picked at random for each node to choose from. Give a count, a share, or "
            "the square root or log2 of the number of columns."
        ),
        numbers=(Span(1, whole=True), SHARE),
        words={"log2": translatable("log₂"), "sqrt": translatable("√"), None: translatable("All")},
        percent=True,
    )
    min_samples_leaf: int | float | None = _declare(
        None,
        translatable("Minimum rows per leaf"),
        translatable("Minimum leaf size"),
        translatable(
            "The fewest distinct rows that a leaf may have, as a count or a share. C4.5 counts weight "
            "instead, and needs only two branches to reach it. The default (None) is 2 for release 8 of "
            "C4.5, and 1 otherwise."
        ),
        numbers=(Span(1, whole=True), PART),
        words={None: translatable("Default")},
        stops=_ROWS,
        basic=_always,
        percent=True,
    )
    bootstrap: bool = _declare(
        True,
        translatable("Use bootstrap samples"),
        translatable("Bootstrap sampling"),
        translatable(
            "Each tree learns from its own random sample of the rows, in which a row can appear more than "
            "once."
        ),
        words=_YES_NO,
        offered=_with("is_bagged"),
    )
    max_samples: int | float | None = _declare(
        None,
        translatable("Bootstrap sample size"),
        translatable("Bootstrap sample size"),
        translatable("How many rows are sampled for each tree, as a count or a share of the training rows."),
        numbers=(Span(1, 10**9, whole=True), SHARE),
        words={None: translatable("100%")},
        stops=[*_PERCENTS[:-1], None],
        offered=_with("is_bagged"),
        matters=lambda s: s.bootstrap,
        basic=_always,
        percent=True,
    )
    subsample: float = _declare(
        1.0,
        translatable("Rows used per round"),
        translatable("Stochastic gradient boosting"),
        translatable("The share of the training rows that is sampled for each round, without replacement."),
        numbers=(SHARE,),
        stops=_PERCENTS,
        offered=_with("fits_residuals"),
        percent=True,
    )
    confidence: float | None = _declare(
        0.25,
        translatable("Pruning confidence"),
        translatable("Error-based pruning (J48's -C)"),
        translatable(
            "A lower value makes C4.5 prune more. With no pruning (None), the tree stays as it was grown."
        ),
        numbers=(Span(0, 0.5, open_low=True),),
        words={None: translatable("No pruning")},
        percent=True,
        stops=[0.001, 0.01, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, None],
        offered=lambda s: s.traits.is_single and s.classify,
        matters=lambda s: s.algorithm == "c45",
        basic=_always,
    )
    subtree_raising: bool = _declare(
        True,
        translatable("Raise subtrees"),
        translatable("Subtree raising"),
        translatable("Let C4.5's pruning replace a node by its largest branch."),
        words=_YES_NO,
        offered=lambda s: s.traits.is_single and s.classify,
        matters=lambda s: s.algorithm == "c45" and s.confidence is not None,
    )
    c45_version: str = _declare(
        "release8",
        translatable("Version of C4.5"),
        translatable("C4.5 release 8, or as in textbooks"),
        translatable(
            "“release8” is Quinlan's program, and Weka's J48. “textbook” cuts numbers at midpoints, "
            "subtracts no penalty from their gain, and allows a leaf of one row."
        ),
        words={"release8": translatable("Release 8"), "textbook": translatable("Textbook")},
        offered=lambda s: s.classify and not s.traits.fits_residuals,
        matters=lambda s: s.algorithm == "c45",
        basic=_with("is_single"),
    )
    ccp_alpha: float | str = _declare(
        0.0,
        translatable("Pruning strength"),
        translatable("Cost-complexity pruning"),
        translatable(
            "Cost-complexity pruning removes each branch that lowers the impurity by no more than this for "
            "each leaf that it adds. A larger value gives a smaller tree. For a single tree, “auto” chooses "
            "the value on validation rows."
        ),
        numbers=(Span(0),),
        words=lambda s: {"auto": translatable("Auto")} if s.traits.is_single else {},
        stops=[*_SMALL, "auto"],
        basic=_with("is_single"),
    )
    n_iter_no_change: int | None = _declare(
        None,
        translatable("Early stopping rounds"),
        translatable("Early stopping"),
        translatable(
            "Stop training when the loss on the validation rows has not fallen for this many rounds."
        ),
        numbers=(Span(1, whole=True),),
        words={None: translatable("Never")},
        stops=[1, 2, 3, 5, 10, 20, 50, None],
        offered=_with("fits_residuals"),
    )
    validation_fraction: float = _declare(
        0.2,
        translatable("Rows kept for validation"),
        translatable("Validation set"),
        translatable(
            "The share of the training rows that is kept aside, to decide how far to prune or when to stop."
        ),
        numbers=(PART,),
        stops=_PERCENTS[:10],
        offered=_can_validate,
        matters=lambda s: s.validates,
        basic=_with("is_single"),
        percent=True,
    )
    criterion: str = _declare(
        "gini",
        translatable("Split criterion"),
        translatable("Impurity measure"),
        translatable("The measure of impurity that CART's splits reduce."),
        words={"gini": translatable("Gini"), "entropy": translatable("Entropy")},
        offered=lambda s: s.classify and not s.traits.fits_residuals,
        matters=lambda s: s.algorithm == "cart",
    )
    many_values: str = _declare(
        "corrected",
        translatable("Columns with many values"),
        translatable("Selection bias of high-cardinality categories"),
        translatable(
            "A category column with more than 10 values can have a large gain by chance alone. “corrected” "
            "rejects such a column if its values differ only by chance, and otherwise smooths their means. "
            "“textbook” is plain CART."
        ),
        words={"corrected": translatable("Corrected"), "textbook": translatable("Textbook")},
        matters=lambda s: s.algorithm == "cart",
    )
    voting: str = _declare(
        "average",
        translatable("Combine trees by"),
        translatable("Hard or soft voting"),
        translatable("Count one vote per tree, or average the class shares of their leaves."),
        words={"majority": translatable("Majority"), "average": translatable("Average")},
        offered=lambda s: s.classify and s.is_bagged,
    )
    class_weight: str | tuple[tuple[str, float], ...] | None = _declare(
        None,
        translatable("Class weights"),
        translatable("Cost-sensitive learning"),
        translatable("“balanced” gives each class the same total weight."),
        numbers=(ClassWeights(),),
        words={None: translatable("Unweighted"), "balanced": translatable("Balanced")},
        offered=lambda s: s.classify,
    )
    log_target: bool = _declare(
        False,
        translatable("Learn the target's logarithm"),
        translatable("Log-transformed target"),
        translatable(
            "An error then counts by its ratio to the true value, which suits prices and counts. Predictions "
            "stay in the target's units, and are typical values rather than means."
        ),
        words=_YES_NO,
        offered=lambda s: not s.classify,
    )
    monotonic_cst: tuple[tuple[str, int], ...] | None = _declare(
        None,
        translatable("Constraints"),
        translatable("Monotonic constraints"),
        translatable(
            "For each column, 1 means that the prediction may only rise as the column rises, and -1 that it "
            "may only fall."
        ),
        numbers=(Directions(),),
        words={None: translatable("None")},
        matters=lambda s: bool(s.monotonic_cst),
    )
    draw_by_weight: bool = _declare(
        True,
        translatable("Sample rows by their weight"),
        translatable("Weighted bootstrap"),
        translatable(
            "Rows with more weight are sampled more often. If this is off, all rows have the same chance, "
            "and a sampled row keeps its weight."
        ),
        words=_YES_NO,
        offered=_with("is_bagged"),
        matters=lambda s: s.bootstrap,
    )
    group_copies: bool = _declare(
        True,
        translatable("Keep copies of a row together"),
        translatable("Cluster bootstrap"),
        translatable(
            "Identical rows are sampled, or kept for validation, together. If this is off, a tree can be "
            "scored on a copy of a row that it learned from."
        ),
        words=_YES_NO,
        offered=lambda s: s.is_bagged or _can_validate(s),
        matters=lambda s: s.has_out_of_bag or s.validates,
    )
    max_leaf_nodes: int | None = _declare(
        None,
        translatable("Maximum leaves"),
        translatable("Best-first growth"),
        translatable("The splits that gain most are made first, until a tree has this many leaves."),
        numbers=(Span(2, whole=True),),
        words={None: translatable("No limit")},
        stops=[*range(2, 9), 10, 12, 16, 24, 31, 48, 64, 128, 256, 1024, None],
    )
    min_samples_split: int | float = _declare(
        2,
        translatable("Minimum rows to split"),
        translatable("Minimum node size"),
        translatable(
            "A node is split only if it has at least this many distinct rows. Give a count or a share."
        ),
        numbers=(Span(2, whole=True), SHARE),
        stops=_ROWS[1:],
        percent=True,
    )
    min_weight_fraction_leaf: float = _declare(
        0.0,
        translatable("Minimum weight per leaf"),
        translatable("Minimum leaf weight"),
        translatable("The smallest share of the tree's total weight that a leaf may have."),
        numbers=(Span(0, 0.5),),
        stops=[0.0, *_SMALL[4:-1]],
        percent=True,
    )
    min_impurity_decrease: float = _declare(
        0.0,
        translatable("Minimum gain"),
        translatable("Minimum impurity decrease"),
        translatable(
            "A node is split only if the gain, multiplied by the node's share of the total weight, is at "
            "least this."
        ),
        numbers=(Span(0),),
        stops=_SMALL,
    )
    alpha: float = _declare(
        0.9,
        translatable("Huber quantile"),
        translatable("Huber quantile"),
        translatable(
            "This share of the errors, the smallest ones, is squared. Larger errors count only by their "
            "size, so outliers matter less."
        ),
        numbers=(PART,),
        stops=[*_PERCENTS[9:-1], 0.99],
        percent=True,
        offered=lambda s: s.traits.fits_residuals and not s.classify,
        matters=lambda s: s.loss == "huber",
    )
    l2_regularization: float = _declare(
        0.0,
        translatable("L2 penalty"),
        translatable("L2 regularisation"),
        translatable(
            "This moves each leaf's value towards 0, most of all in leaves with few rows. It is added to the "
            "divisor of the leaf's Newton step."
        ),
        numbers=(Span(0),),
        stops=[0.0, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0],
        offered=_with("fits_residuals"),
        matters=lambda s: s.classify or s.loss == "squared_error",
    )
    max_bins: int | None = _declare(
        255,
        translatable("Bins per column"),
        translatable("Histogram binning"),
        translatable(
            "Each number column is divided into this many bins of equal weight, and is cut only between bins."
        ),
        numbers=(Span(2, whole=True),),
        words={None: translatable("Exact")},
        offered=_with("fits_residuals"),
        stops=[2, 4, 8, 16, 32, 64, 128, 255, 1024, None],
    )
    random_state: int = _declare(
        0,
        translatable("Seed"),
        translatable("Random seed"),
        translatable("The same seed always gives the same model, with any number of threads."),
        numbers=(Span(0, whole=True),),
        stops=range(21),
    )
    n_jobs: int | None = _declare(
        None,
        translatable("Threads"),
        translatable("Parallel jobs"),
        translatable("How many processor cores to use. -1 means all of them, and -2 means all but one."),
        numbers=(Span(1, 1024, whole=True), Span(-1024, -1, whole=True)),
        words={None: translatable("All cores")},
        stops=[*range(1, os.cpu_count() or 1), None],
        offered=lambda s: not s.traits.is_single,
    )

    edits: tuple[Edit, ...] = ()

    @classmethod
    def defaults(cls, learner: str, classify: bool) -> "Settings":
        return cls(learner, classify, **TRAITS[learner].defaults(classify))

    def reset(self) -> "Settings":
        """The learner's defaults, with the same edits, constraints and scale of the target."""
        usual = self.defaults(self.learner, self.classify)
        return replace(usual, edits=self.edits, monotonic_cst=self.monotonic_cst, log_target=self.log_target)

    def _identity(self) -> tuple[object, ...]:
        """Python takes 1 for 1.0, but one is a count and the other the whole share."""
        return tuple((value, isinstance(value, float)) for value in vars(self).values())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Settings) and (self is other or self._identity() == other._identity())

    def __hash__(self) -> int:
        return hash(self._identity())

    @property
    def traits(self) -> Traits:
        return TRAITS[self.learner]

    @property
    def is_bagged(self) -> bool:
        return self.traits.is_bagged

    @property
    def has_out_of_bag(self) -> bool:
        return self.is_bagged and self.bootstrap

    @property
    def is_boosted(self) -> bool:
        return self.traits.is_boosted

    @property
    def validates(self) -> bool:
        return self.ccp_alpha == "auto" or self.n_iter_no_change is not None

    @property
    def directions(self) -> dict[str, int]:
        """By constrained column."""
        return dict(self.monotonic_cst or ())

    def with_directions(self, directions: Mapping[str, int]) -> "Settings":
        """Those of 0 are left out."""
        pairs = sorted((name, direction) for name, direction in directions.items() if direction)
        return replace(self, monotonic_cst=tuple(pairs) or None)

    @property
    def can_constrain(self) -> bool:
        return self.algorithm == "cart"

    @property
    def is_release_8(self) -> bool:
        return self.algorithm == "c45" and self.c45_version == "release8"

    @property
    def least_leaf(self) -> int | float:
        return self.min_samples_leaf or (2 if self.is_release_8 else 1)

    def offered(self) -> dict[str, Setting]:
        without = self.traits.without
        return {name: each for name, each in DECLARED.items() if each.offered(self) and name not in without}

    def is_basic(self, name: str) -> bool:
        return name in self.traits.basic or DECLARED[name].basic(self)

    def checked(self) -> "Settings":
        """These settings, or a SettingError that names the first one out of range."""
        for name, setting in self.offered().items():
            value, words = getattr(self, name), setting.words_for(self)
            is_word = any(_same(value, word) for word in words)
            if not is_word and not any(value in span for span in setting.numbers):
                allowed = [*map(str, setting.numbers), *map(repr, words)]
                raise SettingError(bad_value(setting.label, name, allowed, value))
        if not isinstance(self.edits, tuple) or not all(isinstance(each, Edit) for each in self.edits):
            raise SettingError(bad_edits(self.edits))
        if self.monotonic_cst and not self.can_constrain:
            raise SettingError(needs_cart())
        return self


def _same(value: Any, word: object) -> bool:
    return value is word or (
        (isinstance(value, str | int) or getattr(value, "ndim", 1) == 0) and value == word
    )


DECLARED: dict[str, Setting] = {
    each.name: each.metadata["setting"] for each in fields(Settings) if each.metadata
}

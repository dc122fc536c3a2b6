"""What the symbols of a formula mean."""

import re
from typing import NamedTuple

from forestviz.text.language import tr, translatable
from forestviz.text.phrases import quoted

_AS_TEXT = {
    r"\alpha": "α",
    r"\gamma": "γ",
    r"\delta": "δ",
    r"\varepsilon": "ε",
    r"\eta": "η",
    r"\lambda": "λ",
    r"\rho": "ρ",
    r"\bar{y}": "ȳ",
    r"\bar{r}": "r̄",
    r"\hat{y}": "ŷ",
    r"_\infty": "∞",
    "_i": "ᵢ",
    "_k": "ₖ",
    "_t": "ₜ",
    "_v": "ᵥ",
}
_LATEX = re.compile("|".join(map(re.escape, _AS_TEXT)))


class Symbol(NamedTuple):
    latex: str
    meaning: str

    @property
    def as_text(self) -> str:
        return _LATEX.sub(lambda found: _AS_TEXT[found[0]], self.latex) + after_symbol(self.meaning)


def after_symbol(meaning: str) -> str:
    # Translators: this follows a symbol, such as D.
    return tr(": {meaning}", meaning=meaning)


# Translators: each meaning is shown after its symbol, as in a key.
_SYMBOLS = {
    # A node
    "node": ("D", translatable("the node's rows")),
    "known_rows": ("D", translatable("the node's rows that have a value")),
    "branch": ("D_v", translatable("the rows of one branch")),
    "size": ("|D|", translatable("the number of rows")),
    "all_rows": ("n", translatable("the number of rows, with or without a value")),
    "class_share": ("p_k", translatable("the share of one class")),
    "targets": ("y_i", translatable("one row's value")),
    "mean_target": (r"\bar{y}", translatable("the mean of the values")),
    "residuals": ("r_i", translatable("one row's residual")),
    "mean_residual": (r"\bar{r}", translatable("the mean of the residuals")),
    "weights": ("w_i", translatable("one row's weight")),
    "known_share": (r"\rho", translatable("the share of the rows that have a value")),
    "cuts": ("N", translatable("the number of cuts tried")),
    "clipping": ("b", translatable("the gain lost to a constraint")),
    "smoothing": ("c", translatable("the correction for a column with many values")),
    # A forest
    "chance": ("P", translatable("the chance that a row is drawn")),
    "limit": (r"P_\infty", translatable("the same in a very large table")),
    "n_rows": ("n", translatable("rows in all")),
    "n_draws": ("m", translatable("rows sampled, with repeats")),
    "n_drawn": ("d", translatable("different rows in this tree's sample")),
    "drawn_share": ("s", translatable("their share")),
    "n_trees": ("T", translatable("the number of trees")),
    "tree_weights": (r"\alpha_t, A", translatable("one tree's weight, and the sum of all")),
    "hard_vote": ("v_t", translatable("1 if a tree votes for {label}, and otherwise 0")),
    "tree_share": ("p_t", translatable("the share of {label} in one tree's leaf")),
    "prediction": (r"\hat{y}", translatable("the prediction")),
    "tree_answer": ("h_t", translatable("one tree's answer")),
    "shift": ("s", translatable("a small value of the target, which allows for zeros")),
    # AdaBoost
    "mistakes": ("M", translatable("the rows that the tree gets wrong ({count:,})")),
    "losses": ("L_i", translatable("one row's loss, from 0 to 1")),
    "shares_of_weight": ("w_i", translatable("one row's share of all the weight")),
    "error": (r"\varepsilon", translatable("the weighted error")),
    "tree_weight": (r"\alpha", translatable("the tree's weight")),
    "n_classes": ("K", translatable("the number of classes")),
    "rate": (r"\eta", translatable("the learning rate")),
    "before_and_after": ("w, w'", translatable("the row's weight before and after")),
    "is_mistake": ("m", translatable("1 if the tree is wrong, and otherwise 0")),
    "loss": ("L", translatable("the row's loss, from 0 to 1")),
    "normaliser": ("Z", translatable("keeps the sum of the weights at 1")),
    # Gradient boosting
    "residual": ("r", translatable("the residual")),
    "target": ("y", translatable("the true value")),
    "sum_so_far": ("F", translatable("the prediction before this tree")),
    "is_class": ("y", translatable("1 if the row is {label}, and otherwise 0")),
    "probability": ("p", translatable("the probability of {label}")),
    "score": ("F", translatable("the score before this tree")),
    "huber_limit": (r"\delta", translatable("the largest error that the Huber loss squares")),
    "leaf_value": (r"\gamma", translatable("the value of the row's leaf")),
    "leaf_residuals": ("r_i", translatable("the residuals in it")),
    "leaf_probabilities": ("p_i", translatable("their probabilities of {label}")),
    "leaf_size": ("n", translatable("their number")),
    "l2": (r"\lambda", translatable("the L2 penalty")),
    "loss_function": ("L", translatable("the loss of a row in it")),
    "sums": ("F, F'", translatable("the prediction before and after")),
    "scores": ("F, F'", translatable("the score before and after")),
    "limited_step": ("s", translatable("ηγ, reduced by a constraint or by the limit on one step")),
}


def symbols(*keys: str, label: str = "", count: int = 0) -> tuple[Symbol, ...]:
    """`label` is the class that the formula is about."""
    entries = (_SYMBOLS[key] for key in keys)
    return tuple(Symbol(latex, tr(meaning, label=quoted(label), count=count)) for latex, meaning in entries)

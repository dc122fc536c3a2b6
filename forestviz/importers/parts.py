"""The parts of a model that every reader puts together alike: columns, classes and a sum of trees."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from forestviz.errors import DataError
from forestviz.importers.binary_tree import LARGEST, BinaryTree
from forestviz.importers.damage import require
from forestviz.importers.provenance import Parameter
from forestviz.model.combiners import InverseLink, Sum
from forestviz.model.ensemble import Ensemble
from forestviz.table.schema import Schema, spell
from forestviz.text.messages import model_files as messages
from forestviz.text.messages.columns import repeated_name

_MOST_COLUMNS = 1_000_000
_MOST_CODES = 2_000_000
_MOST_CLASSES = 65_535


def column_names(names: Sequence[Any] | None, n_columns: int) -> list[str]:
    """Without names, the columns are called x0, x1 and so on."""
    if n_columns > _MOST_COLUMNS:
        raise DataError(messages.too_many_columns(_MOST_COLUMNS))
    require(n_columns > 0 and (names is None or len(names) == n_columns), messages.counts_disagree)
    if names is None:
        return [f"x{position}" for position in range(n_columns)]
    name, count = Counter(map(str, names)).most_common(1)[0]
    if count > 1:
        raise DataError(repeated_name(name))
    return list(map(str, names))


def code_counts(trees: Sequence[BinaryTree], n_columns: int) -> list[int]:
    """By column, how many codes there are from 0 to the highest that a split names."""
    counts = np.zeros(n_columns, np.int64)
    for tree in trees:
        nodes, sizes, codes = tree.subsets
        if len(nodes):
            require(tree.feature[nodes] < n_columns, messages.unknown_column)
            np.maximum.at(counts, tree.feature[nodes].repeat(sizes), codes + 1)
    return counts.tolist()


def numbered_categories(counts: Mapping[int, int]) -> dict[int, tuple[str, ...]]:
    """For the columns whose labels are unknown, from how many codes each has."""
    if sum(counts.values()) > _MOST_CODES:
        raise DataError(messages.too_many_categories())
    return {position: tuple(map(str, range(count))) for position, count in counts.items()}


def spelled(labels: Iterable[Any]) -> tuple[str, ...] | None:
    """None if two of them are spelled alike, so that a table could not tell them apart."""
    spellings = tuple(map(spell, labels))
    return spellings if len(set(spellings)) == len(spellings) else None


def labels_of(estimator: Any) -> tuple[Any, ...] | None:
    classes = getattr(estimator, "classes_", None)
    return None if classes is None else tuple(np.asarray(classes).tolist())


def class_names(labels: Sequence[Any]) -> tuple[str, ...]:
    if len(labels) == 1:
        raise DataError(messages.one_class())
    if len(labels) > _MOST_CLASSES:
        raise DataError(messages.too_many_classes(_MOST_CLASSES))
    names = spelled(labels)
    require(names, messages.counts_disagree)
    return names or ()


def checked_weights(weights: Iterable[float], n_trees: int) -> tuple[float, ...]:
    if not n_trees:
        raise DataError(messages.no_trees())
    tree_weights = tuple(map(float, weights))
    require(len(tree_weights) == n_trees, messages.counts_disagree)
    require(all(0 < weight < LARGEST for weight in tree_weights), messages.impossible_number)
    return tree_weights


def link_for(objective: str, usual: InverseLink | None, classify: bool | None) -> InverseLink:
    """`usual` is the objective's link, if it is known. `classify` is None if no estimator says."""
    if usual == "sigmoid" and classify:
        return "logistic"
    if usual == "logistic" and classify is False:
        return "sigmoid"
    if usual is None or (classify and usual not in ("logistic", "softmax")):
        raise DataError(messages.unsupported_objective(objective))
    return usual


def additive_model(
    schema: Schema,
    labels: Sequence[Any] | None,
    base: Iterable[float],
    link: InverseLink,
    trees: Sequence[BinaryTree],
    tree_weights: Iterable[float],
) -> Ensemble:
    """The trees take turns at the totals, of which there is one for each number in `base`."""
    combiner = Sum(tuple(map(float, base)), link)
    n_totals = len(combiner.base)
    weights = checked_weights(tree_weights, len(trees))
    require(all(abs(score) < LARGEST for score in combiner.base), messages.impossible_number)
    n_classes = {"logistic": 2, "softmax": n_totals}.get(link, 0)
    classes = class_names(range(n_classes) if labels is None else labels) if n_classes else ()
    require(len(classes) == n_classes and (n_totals == 1 or link == "softmax"), messages.counts_disagree)
    require(n_totals and len(trees) % n_totals == 0, messages.counts_disagree)
    converted = (tree.converted(schema, total=index % n_totals) for index, tree in enumerate(trees))
    return Ensemble(schema, classes, combiner, tuple(converted), weights)


def plain_parameters(parameters: Mapping[str, Any]) -> dict[str, Parameter]:
    """Those that JSON can hold: single values, and lists of numbers."""
    plain: dict[str, Parameter] = {}
    for name, given in parameters.items():
        value = given.tolist() if isinstance(given, np.generic | np.ndarray) else given
        if value is None or isinstance(value, str) or _is_finite(value):
            plain[str(name)] = value
        elif isinstance(value, list | tuple) and all(map(_is_finite, value)):
            plain[str(name)] = tuple(map(float, value))
    return plain


def parsed_parameters(texts: Mapping[str, Any]) -> dict[str, Parameter]:
    """XGBoost and LightGBM write every value as text. An empty one is left out."""
    return plain_parameters({name: _parsed(text) for name, text in texts.items() if text != ""})


def _parsed(text: Any) -> Any:
    if not isinstance(text, str):
        return text
    for parse in (int, float, _numbers):
        try:
            return parse(text)
        except ValueError:
            continue
    return text


def _numbers(text: str) -> list[float]:
    inside = text[1:-1] if text[0] in "([" else text
    return [float(each) for each in inside.split(",") if each.strip()]


def _is_finite(value: Any) -> bool:
    return abs(value) < 2**63 if isinstance(value, int) else isinstance(value, Real) and math.isfinite(value)


def class_weights(given: Any, labels: Sequence[Any] | None) -> Any:
    """A mapping becomes a list in the order of the classes."""
    if isinstance(given, Mapping) and labels is not None:
        return [given.get(label, 1) for label in labels]
    return given

"""What another library records about how it trained a model. A project saves this beside the trees."""

from dataclasses import dataclass, field
from enum import StrEnum

Parameter = bool | int | float | str | None | tuple[float, ...]


class Method(StrEnum):
    """Whose rules the trees were grown by. Projects store the values."""

    FORESTVIZ = "forestviz"
    DECISION_TREE = "decision tree"  # This and the next five are scikit-learn's.
    RANDOM_FOREST = "random forest"
    EXTRA_TREES = "extra trees"
    ADABOOST = "adaboost"
    GRADIENT_BOOSTING = "gradient boosting"
    HISTOGRAM_BOOSTING = "histogram boosting"
    XGBOOST = "xgboost"
    LIGHTGBM = "lightgbm"

    @property
    def library(self) -> str:
        names = {Method.FORESTVIZ: "forestviz", Method.XGBOOST: "XGBoost", Method.LIGHTGBM: "LightGBM"}
        return names.get(self, "scikit-learn")


@dataclass(frozen=True, eq=False)
class Provenance:
    method: Method
    name: str  # Of the file, or else of the object's class.
    # Under the library's own names. One that the file or the object does not record is absent.
    parameters: dict[str, Parameter] = field(default_factory=dict)
    tree_seeds: tuple[int, ...] = ()  # The `random_state` of each tree of scikit-learn.
    bin_edges: tuple[tuple[float, ...], ...] = ()  # By column, where the library records them.

"""`forestviz.audit`."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from forestviz.analysis.audit import api
from forestviz.api.loading import load_model


def audit(
    model: Any, X: Any, y: Any, tree: int = 0, node: int | Sequence[int] = 0, sample_weight: Any = None
) -> pd.DataFrame:
    return api.audit(load_model(model), X, y, tree, node, sample_weight)


audit.__doc__ = api.audit.__doc__

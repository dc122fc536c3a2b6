"""The classes of a dataset, as a program expects them."""

import numpy as np
import pandas as pd

from forestviz.analysis.fit.dataset import Dataset
from forestviz.kernels.structs import Array
from forestviz.table.schema import Kind, is_plain_number

_TRUTHS = {"False": False, "True": True}


def labels_of(dataset: Dataset) -> Array:
    """The classes as the table had them, in the trees' order. The window knows them only as text."""
    source, target, classes = dataset.source, dataset.task.target, dataset.classes
    if Kind.NUMBER in (source.kind_as_read(target), source.traits[target].kind):
        numbers = pd.to_numeric(pd.Series(classes), errors="coerce")
        if numbers.notna().all():
            dtype = source.as_read.get(target, source.frame[target]).dtype
            return np.asarray(numbers.astype(dtype) if is_plain_number(dtype) else numbers)
    # A file's True is text to `read_table`. A DataFrame's was almost surely a boolean.
    if source.origin is None and set(classes) <= _TRUTHS.keys():
        return np.array([_TRUTHS[name] for name in classes])
    return np.array(classes, object)

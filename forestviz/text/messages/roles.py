"""The roles that rows have in a fit. Each function takes a role's key."""

import numpy as np

from forestviz.text.language import tr, trn


def role_name(role: str) -> str:
    """For a key or a cell."""
    return {
        "training": tr("training"),
        "table": tr("in the table"),
        "validation": tr("validation"),
        "out of bag": tr("out of bag"),
        "test": tr("test"),
        "cross-validated": tr("cross-validated"),
    }[role]


def role_title(role: str) -> str:
    return {
        "training": tr("Training"),
        "table": tr("In the table"),
        "validation": tr("Validation"),
        "out of bag": tr("Out of bag"),
        "test": tr("Test"),
        "cross-validated": tr("Cross-validated"),
    }[role]


def role_rows(role: str, count: float | np.integer) -> str:
    return {
        "training": trn("{count} training row", "{count} training rows", count),
        "table": trn("{count} row", "{count} rows", count),
        "validation": trn("{count} validation row", "{count} validation rows", count),
        "out of bag": trn("{count} out of bag row", "{count} out of bag rows", count),
        "test": trn("{count} test row", "{count} test rows", count),
        "cross-validated": trn("{count} cross-validated row", "{count} cross-validated rows", count),
    }[role]


def rows_of_role(role: str) -> str:
    """Without a count."""
    return {
        "training": tr("training rows"),
        "table": tr("rows of the table"),
        "validation": tr("validation rows"),
        "out of bag": tr("out of bag rows"),
        "test": tr("test rows"),
        "cross-validated": tr("cross-validated rows"),
    }[role]


def rows_of_role_title(role: str) -> str:
    return {
        "training": tr("Training rows"),
        "table": tr("Rows of the table"),
        "validation": tr("Validation rows"),
        "out of bag": tr("Out of bag rows"),
        "test": tr("Test rows"),
        "cross-validated": tr("Cross-validated rows"),
    }[role]

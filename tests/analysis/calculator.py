"""Redo printed arithmetic from its LaTeX alone, as a student with a calculator would."""

import re

import numpy as np

_GROUP = r"\{([^{}]*)\}"
_PLAIN = [
    (r"\\(left|right|Bigl|Bigr)|\{,\}", ""),
    (r"\[", "("),
    (r"\]", ")"),
    (r"([\d.]+) \\times 10\^\{(-?\d+)\}", r"\1E\2"),
    (r"\\mathrm\{sign\}", "sign"),
    (r"\\times", "*"),
]
_NESTED = [
    (rf"e\^{_GROUP}", r"exp(\1)"),
    (rf"\^{_GROUP}", r"**(\1)"),
    (rf"\\log_2 \\frac{_GROUP}{_GROUP}", r"* log2((\1)/(\2))"),
    (rf"\\ln \\frac{_GROUP}{_GROUP}", r"ln((\1)/(\2))"),
    (r"\\log_2 ([\d.]+)", r"log2(\1)"),
    (rf"\\frac{_GROUP}{_GROUP}", r"((\1)/(\2))"),
]
_FUNCTIONS = {"exp": np.exp, "ln": np.log, "log2": np.log2, "sign": np.sign}


def calculate(latex):
    for pattern, replacement in _PLAIN:
        latex = re.sub(pattern, replacement, latex)
    while "{" in latex:
        pattern, replacement = next(each for each in _NESTED if re.search(each[0], latex))
        latex = re.sub(pattern, replacement, latex)
    return float(eval(latex.replace(r"\ln", "ln").replace("^", "**"), dict(_FUNCTIONS)))


def last_digit(latex):
    """What it is worth. A number that is exact may have been printed without its zeros."""
    mantissa, _, power = latex.partition(r" \times 10^")
    unit = 10.0 ** (int(power.strip("{}") or 0) - len(mantissa.partition(".")[2]))
    return min(unit, max(abs(calculate(latex)) / 100, 0.001)) if not power else unit

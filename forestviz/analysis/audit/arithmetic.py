"""A split's score, written out with the node's own numbers."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from forestviz.kernels.structs import TIE, Array
from forestviz.learn.builder import Plan
from forestviz.text.phrases import plural

_MOST_TERMS = 4
_DIGITS = 3  # Of a result.
_MOST_DECIMALS = 6  # More than the impurity has, for a gain that is next to nothing.


def _decimals(size: float) -> int:
    """How many show three digits of a number of that size."""
    return _DIGITS - 1 - math.floor(math.log10(size)) if size else _DIGITS


def _rounded(value: float, decimals: int, is_count: bool = False) -> str:
    value = round(value, decimals) + 0.0
    if decimals > 15 or abs(value) >= 1e15:
        return f"{value:.15g}"
    text = f"{value:.{max(decimals, 0)}f}"
    return text.rstrip("0").rstrip(".") if is_count and "." in text else text


class Working:
    """Each step adds a formula and a line of arithmetic, and returns its result."""

    def __init__(self, plan: Plan, weight: float) -> None:
        self._plan, self._weight = plan, weight * plan.weight_unit
        self.formulas: list[str] = []
        self.lines: list[str] = []
        self._decimals = _DIGITS

    def drop(self, before: float, weights: Array, impurities: Array, drop: Array, any_spread: bool) -> float:
        """The branches hold the rows that have a value. All the numbers are in the plan's units."""
        params, unit = self._plan.params, self._plan.impurity_unit
        gain = float(drop) / float(weights.sum())
        gain = gain * unit if gain > TIE * before else 0.0  # Less is only rounding.
        before, impurities = float(before) * unit, impurities[weights > 0] * unit
        weights = weights[weights > 0] * self._plan.weight_unit
        usual = _DIGITS if params.n_classes else _decimals(before)
        wanted = _decimals(gain) - bool(params.n_classes) if gain else usual
        self._decimals = min(max(usual, wanted), usual + _MOST_DECIMALS)

        name = "entropy" if params.entropy else "Gini" if params.n_classes else "variance"
        formula = f"{name.capitalize()} before − weighted {name} after" + ", where known" * any_spread
        total, n = float(weights.sum()), len(weights)
        if n <= _MOST_TERMS:
            terms = " + ".join(f"{{{n + 2 + i}}}/{{{n + 1}}} × {{{i + 1}}}" for i in range(n))
            self._add(
                formula,
                f"{{0}} − ({terms})",
                lambda *shown: shown[0] - np.dot(np.divide(shown[n + 2 :], shown[n + 1]), shown[1 : n + 1]),
                [before, *impurities],
                [total, *weights],
                gain,
            )
        else:
            self._add(
                f"{formula}, over {n:,} branches", "{} − {}", np.subtract, [before, before - gain], [], gain
            )
        if not any_spread:
            return gain
        counts, shared = [total, self._weight], gain * total / self._weight
        return self._add("× the known share", "{} × {}/{}", lambda a, b, c: a * b / c, [gain], counts, shared)

    def penalise(self, gain: float, penalty: float) -> float:
        n_cuts = round(2 ** (penalty * self._weight))
        return self._add(
            "− log₂(cuts tried) / weight",
            f"{{}} − log₂({n_cuts})/{{}}",
            lambda gain, weight: gain - math.log2(n_cuts) / weight,
            [gain],
            [self._weight],
            gain - penalty,
        )

    def smooth(self, gain: float, penalty: float, smoothing: float, n_values: int) -> float:
        formula = f"− all of it, since its {n_values:,} values differ only by chance"
        if smoothing < math.inf:
            rows = plural(float(f"{smoothing:.2g}"), "average row")
            formula = f"− what is lost by adding {rows} to each of its {n_values:,} values"
        return self._add(formula, "{} − {}", np.subtract, [gain, penalty], [], gain - penalty)

    def split_rows(self, gain: float, split_info: float) -> float:
        formula = "Gain ratio: gain ÷ entropy of the branch sizes"
        self._decimals = max(_DIGITS, min(self._decimals, _decimals(abs(gain / split_info))))
        return self._add(formula, "{} ÷ {}", np.divide, [gain, split_info], [], gain / split_info)

    def _add(
        self,
        formula: str,
        pattern: str,
        work_out: Callable[..., float],
        numbers: Sequence[float],
        counts: Sequence[float],
        result: float,
    ) -> float:
        """The numbers and counts get as many more digits as it takes to give the printed result."""
        answer = _rounded(float(result), self._decimals)
        count_decimals = max(2, _decimals(min(counts, default=1.0)))
        for more in range(18):
            texts = [_rounded(float(each), self._decimals + more) for each in numbers]
            texts += [_rounded(float(each), count_decimals + more, is_count=True) for each in counts]
            with np.errstate(all="ignore"):  # A divisor may have been rounded to 0.
                if abs(work_out(*map(float, texts)) - float(answer)) <= 0.500001 * 10.0**-self._decimals:
                    break
        self.formulas.append(formula)
        self.lines.append(f"{pattern.format(*texts)} = {answer}".replace("-", "−").replace("e−", "e-"))
        return float(result)

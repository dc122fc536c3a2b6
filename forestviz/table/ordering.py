"""The order in which a column's levels are listed: that of months, days, a scale or numbers, or A to Z."""

import math
import re
from collections.abc import Callable, Collection

MOST_LEVELS = 1000  # More are codes or names, and reading each one would slow the loading of a table.

# Each scale runs upwards. A comma parts two steps, and a bar parts two spellings of one step.
_SCALES = (
    "january|jan|一月, february|feb|二月, march|mar|三月, april|apr|四月, may|五月, june|jun|六月, "
    "july|jul|七月, august|aug|八月, september|sept|sep|九月, october|oct|十月, november|nov|十一月, "
    "december|dec|十二月",
    "monday|mon|星期一|周一, tuesday|tues|tue|星期二|周二, wednesday|weds|wed|星期三|周三, "
    "thursday|thurs|thur|thu|星期四|周四, friday|fri|星期五|周五, saturday|sat|星期六|周六, "
    "sunday|sun|星期日|星期天|周日",
    "spring, summer, autumn|fall, winter",
    "morning, noon|midday, afternoon, evening, night",
    "none, very low|vlow|lowest, low|lower|低, lower middle|medium low, "
    "medium|med|mid|middle|moderate|average|中, upper middle|medium high, high|higher|upper|高, "
    "very high|vhigh|highest, extreme|critical|urgent",
    "tiny|very small|extra small, small|小, medium|med|mid|midsize|中, large|big|大, "
    "very large|extra large|huge",
    "xxs, xs, s, m, l, xl, xxl|2xl, xxxl|3xl",
    "short, medium, long|tall",
    "none, minimal, mild|minor|slight|light|weak, moderate|medium, severe|major|serious|heavy|strong, "
    "very severe|critical|extreme",
    "very poor|very bad|terrible, poor|bad|差, below average, fair|average|ok|medium|中, above average, "
    "good|良, very good, excellent|优",
    "strongly disagree, disagree, somewhat disagree, slightly disagree, "
    "neutral|undecided|neither|neither agree nor disagree, slightly agree, somewhat agree, agree, "
    "strongly agree",
    "very dissatisfied|very unsatisfied, dissatisfied|unsatisfied, somewhat dissatisfied, "
    "neutral|neither satisfied nor dissatisfied, somewhat satisfied, satisfied, very satisfied",
    "very unlikely, unlikely, somewhat unlikely, neutral, somewhat likely, likely, very likely",
    "very negative, negative, neutral, positive, very positive",
    "never, rarely|seldom, occasionally, sometimes, often|frequently, very often|usually, always",
    "very easy, easy, medium|moderate, hard|difficult, very hard|very difficult",
    "beginner|novice, intermediate, advanced, expert",
    "first, second, third, fourth, fifth, sixth, seventh, eighth, ninth, tenth",
)
_STEPS = [
    {word: step for step, words in enumerate(scale.split(", ")) for word in words.split("|")}
    for scale in _SCALES
]
# These may stand beside any scale, and are listed after it.
_NON_ANSWERS = frozenset(
    ("other", "unknown", "missing", "na", "n/a", "not applicable", "don't know", "not sure", "no answer")
)
_OPEN_ENDS = {"none": -math.inf, "less": -math.inf, "more": math.inf}
_LEADING_NUMBER = re.compile(
    r"""(?: (?P<below> <=? | ≤ | under | below | less\ than | up\ to )
          | (?P<above> >=? | ≥ | over | above | more\ than ) | [(\[] )? \s* [$€£¥]?
        (?P<number> -? (?: \d+ (?:,\d{3}(?!\d))* (?:\.\d+)? (?:e[-+]?\d+)? | inf\b ) )
        (?P<thousands> (?:[-–]\d{1,3})? k\b )?""",
    re.VERBOSE,
)


def usual_order(levels: Collection[str]) -> list[str]:
    """The levels in their known order, or else in alphabetical order."""
    return (known_order(levels) if len(levels) <= MOST_LEVELS else None) or sorted(levels)


def known_order(levels: Collection[str]) -> list[str] | None:
    """None unless the levels all belong to one scale, or all start with numbers."""
    words = {level: " ".join(level.casefold().replace("_", " ").rstrip(".").split()) for level in levels}
    answers = {word for word in words.values() if word not in _NON_ANSWERS}
    if len(answers) < 2 or (rank := _ranking(answers)) is None:
        return None
    ranked = sorted((rank(word), level) for level, word in words.items() if word in answers)
    return [level for _, level in ranked] + sorted(level for level in levels if words[level] not in answers)


def _ranking(words: set[str]) -> Callable[[str], tuple[float, ...]] | None:
    spaced = {word.replace("-", " ") for word in words}
    for steps in _STEPS:
        if spaced <= steps.keys():
            return lambda word: (steps[word.replace("-", " ")],)
    is_numbered = all(word in _OPEN_ENDS or _LEADING_NUMBER.match(word) for word in words)
    return _numeric_rank if is_numbered else None


def _numeric_rank(word: str) -> tuple[float, ...]:
    """The level "<18" comes before "18-24", and ">18" after it."""
    if (found := _LEADING_NUMBER.match(word)) is None:
        return (_OPEN_ENDS[word],)
    number = float(found["number"].replace(",", "")) * (1000 if found["thousands"] else 1)
    return number, -1 if found["below"] else 1 if found["above"] else 0

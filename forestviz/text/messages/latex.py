"""Why a formula cannot be typeset."""

from forestviz.text.language import tr

_MOST_QUOTED = 40


def _start(latex: str) -> str:
    return latex if len(latex) <= _MOST_QUOTED else f"{latex[:_MOST_QUOTED]}…"


def unreadable(latex: str) -> str:
    return tr(
        "The formula “{formula}” is not valid LaTeX. Look for a missing brace or argument.",
        formula=_start(latex),
    )


def unknown_command(latex: str, command: str) -> str:
    return tr(
        "The formula “{formula}” uses {command}, which cannot be drawn.",
        formula=_start(latex),
        command=_start(command),
    )


def too_long(latex: str, most: int) -> str:
    return tr("The formula “{formula}” has more than {most:,} characters.", formula=_start(latex), most=most)


def too_deep(latex: str) -> str:
    return tr("The formula “{formula}” has too many brackets inside one another.", formula=_start(latex))


def too_large(latex: str) -> str:
    return tr("The formula “{formula}” is too large to draw.", formula=_start(latex))

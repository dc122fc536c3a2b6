"""Several sentences as one text."""

from forestviz.text.facts import Fact
from forestviz.text.spacing import run_together


def joined(*sentences: str | Fact) -> str:
    """Empty sentences are left out."""
    return run_together(str(sentence) for sentence in sentences if sentence)

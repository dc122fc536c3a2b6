"""Several sentences as one text."""

from forestviz.text.facts import Fact


def joined(*sentences: str | Fact) -> str:
    """Empty sentences are left out."""
    return " ".join(str(sentence) for sentence in sentences if sentence)

"""Lets a value of a lower layer show itself in a notebook."""

from importlib import import_module


class DrawnInline:
    def _repr_svg_(self) -> str | None:
        # The one call that runs up the layers. Only a notebook makes it, so nothing here depends on Qt.
        svg: str | None = import_module("forestviz.api.plots").inline_svg(self)
        return svg

"""Lets a listener skip the changes that do not concern it."""


class Watch:
    """Tells a listener whether the things that it draws from differ from last time."""

    def __init__(self) -> None:
        self._seen: dict[str, tuple[object, ...]] = {}

    def __call__(self, topic: str, *inputs: object) -> bool:
        is_new = self._seen.get(topic) != inputs
        self._seen[topic] = inputs
        return is_new

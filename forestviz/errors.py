"""The errors that a user can put right. Their messages are shown as they are."""


class DataError(ValueError):
    """A table cannot be read or used."""


class SettingError(ValueError):
    """A setting is out of its range."""

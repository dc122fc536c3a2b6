"""The words that the program says, without Qt. Each sentence is whole, and passes through gettext."""

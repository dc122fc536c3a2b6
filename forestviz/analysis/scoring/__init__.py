"""The scores that a model can be judged by, and which of them is used when the user has not chosen."""

"""Lessons as files: those that a step needs, a lesson that is being written, and its web page."""

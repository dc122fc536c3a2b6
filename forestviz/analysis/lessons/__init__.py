"""Lessons: their files, the window that each step sets up, and the live figures in their text."""

"""The open lesson: its step's text, its question, and the tree that is built by hand."""

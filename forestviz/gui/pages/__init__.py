"""The pages in the middle of the window. Each only arranges its panes."""

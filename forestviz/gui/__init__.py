"""The window. Views and panels send intents to the controller, and redraw from the one state in the store."""

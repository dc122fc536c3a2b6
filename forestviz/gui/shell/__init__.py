"""The window around the pages and panels: its frame, menus and memory."""

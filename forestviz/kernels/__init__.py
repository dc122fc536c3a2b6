"""The compiled core. Arrays go in and are filled; no kernel allocates, and none holds the GIL."""

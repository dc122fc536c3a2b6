"""Everything that the window draws is computed here first, without Qt."""
